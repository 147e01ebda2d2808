package dev.weir.runtime.internal.decode;

import dev.weir.Decoder;
import java.util.List;

/** A decoder with a step behind it, which maps or validates each value. */
public final class StepBehind<A, B> implements Decoder<B> {
  /** What turns a decoded value into the payload. */
  public interface Step<A, B> {
    B apply(A value) throws Exception;
  }

  final boolean seesDecryptedText;

  private final Decoder<A> decoder;
  private final Step<A, B> step;

  public StepBehind(Decoder<A> decoder, Step<A, B> step) {
    this.decoder = decoder;
    this.step = step;
    this.seesDecryptedText = Decrypting.isIn(decoder);
  }

  @Override
  public List<byte[]> split(byte[] data) {
    return decoder.split(data);
  }

  @Override
  public B decode(byte[] data) throws Exception {
    A value = decoder.decode(data);
    try {
      return step.apply(value);
    } catch (Exception | AssertionError e) {
      if (seesDecryptedText) {
        throw Withheld.of(e);
      }
      throw e;
    }
  }
}
