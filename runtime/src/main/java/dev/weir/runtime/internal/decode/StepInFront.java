package dev.weir.runtime.internal.decode;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.Decoder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;

/**
 * A decoder with a step before it. A record with one value keeps its own bytes. One of several
 * values has been through the step, so it gets a mark that lets it decode by itself.
 */
public final class StepInFront<T> implements Decoder<T> {
  /** Dead letters and parked records hold this. It is version 1, and must stay readable. */
  private static final byte[] MARK = "\0weir-part-1\n".getBytes(UTF_8);

  final Decoder<T> decoder;

  private final Decoder<byte[]> step;

  public StepInFront(Decoder<byte[]> step, Decoder<T> decoder) {
    this.step = step;
    this.decoder = decoder;
  }

  @Override
  public List<byte[]> split(byte[] data) {
    if (data.length == 0) {
      return decoder.split(data).isEmpty() ? List.of() : List.of(data);
    }
    byte[] inner;
    try {
      inner = unwrap(data.clone());
    } catch (Exception notNow) {
      // What split throws is a dead letter. The step runs again in decode, where an outage is
      // waited out.
      return List.of(data);
    }
    List<byte[]> parts = decoder.split(inner.clone());
    if (isWhole(parts, inner)) {
      return List.of(data);
    }
    return new AbstractList<>() {
      @Override
      public byte[] get(int index) {
        byte[] part = parts.get(index);
        return ByteBuffer.allocate(MARK.length + part.length).put(MARK).put(part).array();
      }

      @Override
      public int size() {
        return parts.size();
      }
    };
  }

  @Override
  public T decode(byte[] data) throws Exception {
    boolean marked = isMarked(data);
    byte[] inner = unwrap(data);
    if (!marked && !isWhole(decoder.split(inner.clone()), inner)) {
      // Of unknown kind, so that a caller who never splits does not wait for ever.
      throw new IOException(
          "the bytes behind the step are not one value, and were not split. If the step failed earlier, the next delivery splits them");
    }
    return decoder.decode(inner);
  }

  private static boolean isWhole(List<byte[]> parts, byte[] data) {
    return parts.size() == 1 && Arrays.equals(parts.get(0), data);
  }

  private static boolean isMarked(byte[] data) {
    return data.length >= MARK.length && Arrays.equals(data, 0, MARK.length, MARK, 0, MARK.length);
  }

  private byte[] unwrap(byte[] data) throws Exception {
    return isMarked(data) ? Arrays.copyOfRange(data, MARK.length, data.length) : apply(step, data);
  }

  static byte[] apply(Decoder<byte[]> step, byte[] data) throws Exception {
    byte[] inner = step.decode(data);
    if (inner == null) {
      throw new UndecodableException("the step in front of the decoder returned null");
    }
    if (inner.length > Limits.MAX_INFLATED_BYTES) {
      throw new UndecodableException(
          "the step in front of the decoder gave more than "
              + (Limits.MAX_INFLATED_BYTES >> 20)
              + " MiB");
    }
    return inner;
  }
}
