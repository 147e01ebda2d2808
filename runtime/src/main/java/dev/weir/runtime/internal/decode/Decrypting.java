package dev.weir.runtime.internal.decode;

import dev.weir.Decoder;
import java.util.List;

/** A decoder with a step before it that decrypts. Nothing that the step gives is ever stored. */
public final class Decrypting<T> implements Decoder<T> {
  private final Decoder<byte[]> step;
  private final Decoder<T> decoder;

  public Decrypting(Decoder<byte[]> step, Decoder<T> decoder) {
    this.step = step;
    this.decoder = decoder;
  }

  /** Returns whether the values that the decoder gives have been decrypted. */
  static boolean isIn(Decoder<?> decoder) {
    return decoder instanceof Decrypting
        || (decoder instanceof StepInFront<?> front && isIn(front.decoder))
        || (decoder instanceof StepBehind<?, ?> behind && behind.seesDecryptedText);
  }

  @Override
  public List<byte[]> split(byte[] data) {
    return data.length == 0 && decoder.split(data).isEmpty() ? List.of() : List.of(data);
  }

  @Override
  public T decode(byte[] data) throws Exception {
    byte[] plain = StepInFront.apply(step, data);
    try {
      return OneValue.decode(decoder, plain, "the decrypted record");
    } catch (Exception | AssertionError e) {
      throw Withheld.of(e);
    }
  }
}
