package dev.weir.runtime.internal.decode;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What Glue's schema registry and Spring Cloud Stream put in front of a payload. */
public final class Frames {
  private static final int ZSTD_MAGIC = 0x28B52FFD;
  private static final int GLUE_VERSION = 3;
  private static final int GLUE_ZLIB = 5;
  private static final int GLUE_HEADER = 18;
  private static final byte SPRING_LEGACY = (byte) 0xFF;

  private Frames() {}

  /** Returns the schema version's id from a Glue frame. */
  public static UUID glueSchema(byte[] data) {
    requireGlue(data);
    ByteBuffer id = ByteBuffer.wrap(data, 2, GLUE_HEADER - 2);
    return new UUID(id.getLong(), id.getLong());
  }

  /** Returns the body of a Glue frame, inflated if need be. */
  public static byte[] glueBody(byte[] data) {
    requireGlue(data);
    byte[] body = Arrays.copyOfRange(data, GLUE_HEADER, data.length);
    return data[1] == GLUE_ZLIB ? Compression.undoZlib(body) : body;
  }

  /** Returns the payload behind Spring's embedded headers, or all the bytes if they have none. */
  public static byte[] springPayload(byte[] data) {
    int start = springPayloadStart(data);
    return start < 0 ? data : Arrays.copyOfRange(data, start, data.length);
  }

  /** Returns what to do about bytes that are framed, or null if they do not seem to be. */
  public static @Nullable String adviceFor(byte[] data) {
    if (isGlue(data)) {
      return "the payload is in a Glue schema registry frame; use Decoders.glue";
    }
    if (data.length >= Integer.BYTES && lengthAt(data, 0) == ZSTD_MAGIC) {
      return "the payload is compressed with zstd; undo that in a step of Decoders.before";
    }
    return springPayloadStart(data) < 0
        ? null
        : "the payload is behind Spring Cloud Stream's embedded headers; use Decoders.springCloudStream";
  }

  /** Returns the failure, or one that names the frame that caused it. */
  public static UndecodableException explain(UndecodableException failure, byte[] data) {
    String advice = adviceFor(data);
    return advice == null ? failure : new UndecodableException(advice);
  }

  private static boolean isGlue(byte[] data) {
    return data.length >= GLUE_HEADER
        && data[0] == GLUE_VERSION
        && (data[1] == 0 || data[1] == GLUE_ZLIB);
  }

  private static void requireGlue(byte[] data) {
    if (!isGlue(data)) {
      throw new UndecodableException("the payload is not in a Glue schema registry frame");
    }
  }

  private static int springPayloadStart(byte[] data) {
    return data.length > 1 && data[0] == SPRING_LEGACY
        ? afterLegacyHeaders(data)
        : afterJsonHeaders(data);
  }

  /**
   * FF and a count, then for each header a one-byte length and name, and a four-byte length and
   * value.
   */
  private static int afterLegacyHeaders(byte[] data) {
    long position = 2;
    for (int left = data[1] & 0xff; left > 0; left--) {
      if (position >= data.length) {
        return -1;
      }
      position += 1 + (data[(int) position] & 0xff);
      long length = lengthAt(data, position);
      if (length < 0) {
        return -1;
      }
      position += Integer.BYTES + length;
    }
    return position <= data.length ? (int) position : -1;
  }

  /** A four-byte length and a JSON object of headers, then a four-byte length and the payload. */
  private static int afterJsonHeaders(byte[] data) {
    long headers = lengthAt(data, 0);
    long start = 2L * Integer.BYTES + headers;
    boolean fits =
        headers >= 2
            && start <= data.length
            && data[Integer.BYTES] == '{'
            && lengthAt(data, Integer.BYTES + headers) == data.length - start;
    return fits ? (int) start : -1;
  }

  private static long lengthAt(byte[] data, long position) {
    return position + Integer.BYTES > data.length
        ? -1
        : ByteBuffer.wrap(data).getInt((int) position);
  }
}
