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
      return decoder.decode(onlyValueIn(plain));
    } catch (Exception | AssertionError e) {
      throw Withheld.of(e);
    }
  }

  private byte[] onlyValueIn(byte[] plain) {
    List<byte[]> values;
    try {
      values = decoder.split(plain);
    } catch (UndecodableException e) {
      throw e;
    } catch (Exception e) {
      throw new UndecodableException("the decoder could not split the record", e);
    }
    if (values.size() != 1) {
      throw new UndecodableException(
          "the decrypted bytes hold "
              + values.size()
              + " values, not one. Encrypt each value by itself, or send an array and take a List");
    }
    return values.get(0);
  }
}
