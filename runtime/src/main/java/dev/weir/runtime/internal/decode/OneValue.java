package dev.weir.runtime.internal.decode;

import dev.weir.Decoder;
import java.util.List;

/** Decodes bytes from inside a record, which cannot be split into records of their own. */
public final class OneValue {
  private OneValue() {}

  /**
   * Returns the value, or refuses bytes that hold several or none.
   *
   * @param what the words for the bytes, in a dead letter
   */
  public static <T> T decode(Decoder<T> decoder, byte[] data, String what) throws Exception {
    List<byte[]> values;
    try {
      values = decoder.split(data);
    } catch (UndecodableException e) {
      throw e.within(what);
    } catch (Exception e) {
      throw new UndecodableException("the decoder could not split " + what, e);
    }
    if (values.size() != 1) {
      throw new UndecodableException(what + " holds " + values.size() + " values, not one");
    }
    try {
      return decoder.decode(values.get(0));
    } catch (UndecodableException e) {
      throw e.within(what);
    }
  }
}
