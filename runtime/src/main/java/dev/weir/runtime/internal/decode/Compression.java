package dev.weir.runtime.internal.decode;

import java.util.zip.CRC32;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/**
 * Undoes gzip (RFC 1952) and zlib (RFC 1950). {@code GZIPInputStream} will not do: it takes
 * anything unreadable after a member for the end, which would lose a damaged second member without
 * a word.
 */
public final class Compression {
  private static final int HEADER_BYTES = 10;
  private static final int TRAILER_BYTES = 8;
  private static final int DEFLATE = 8;
  private static final int HAS_HEADER_CRC = 2;
  private static final int HAS_EXTRA = 4;
  private static final int HAS_NAME = 8;
  private static final int HAS_COMMENT = 16;
  private static final int RESERVED_FLAGS = 0xe0;
  private static final int MAX_DEFLATE_RATIO = 1032;
  private static final int OVERFLOW_BYTES = 16 << 10;

  private final byte[] data;
  private final boolean zlib;
  private final byte[] out;
  private byte[] overflow = {};
  private int position;
  private int size;

  private Compression(byte[] data, boolean zlib, byte[] out) {
    this.zlib = zlib;
    this.data = data;
    this.out = out;
  }

  public static boolean startsAt(byte[] data, int offset) {
    return isGzip(data, offset) || isZlib(data, offset);
  }

  static boolean isGzip(byte[] data, int offset) {
    return data.length - offset >= 2 && data[offset] == 0x1f && data[offset + 1] == (byte) 0x8b;
  }

  /** Takes only the usual window size. The others start as numbers and words do. */
  private static boolean isZlib(byte[] data, int offset) {
    return data.length - offset >= 2
        && data[offset] == 0x78
        && (data[offset + 1] & 0x20) == 0
        && (0x7800 | (data[offset + 1] & 0xff)) % 31 == 0;
  }

  /** Returns the inflated bytes, or the same array if it is not compressed. */
  public static byte[] undo(byte[] data) {
    return isGzip(data, 0) ? inflate(data, false) : isZlib(data, 0) ? inflate(data, true) : data;
  }

  static byte[] undoZlib(byte[] data) {
    return inflate(data, true);
  }

  private static byte[] inflate(byte[] data, boolean zlib) {
    // A small claim is usually right, and then one pass does it. Otherwise the first pass only
    // counts, so a bomb is refused without its output ever being held.
    long claimed = zlib ? 0 : claimedSize(data);
    boolean plausible = claimed < Limits.LARGE_BYTES && claimed / MAX_DEFLATE_RATIO <= data.length;
    byte[] out = new byte[plausible ? (int) claimed : 0];
    int size = new Compression(data, zlib, out).inflateMembers();
    if (size != out.length) {
      try {
        out = new byte[size];
      } catch (OutOfMemoryError e) {
        throw Limits.tooLargeForHeap(size, e);
      }
      new Compression(data, zlib, out).inflateMembers();
    }
    return out;
  }

  private static long claimedSize(byte[] data) {
    return data.length < HEADER_BYTES ? 0 : littleEndian(data, data.length - 4, 4);
  }

  /** Fills the output as far as it reaches, and returns the whole inflated size. */
  private int inflateMembers() {
    Inflater inflater = new Inflater(/* nowrap= */ !zlib);
    try {
      do {
        if (!zlib) {
          skipHeader();
        }
        inflateMember(inflater);
        inflater.reset();
      } while (position < data.length);
      return size;
    } catch (DataFormatException e) {
      throw new UndecodableException(name() + " is corrupt", e);
    } finally {
      inflater.end();
    }
  }

  private void skipHeader() {
    if (!isGzip(data, position)) {
      throw new UndecodableException("the gzip data is followed by garbage at byte " + position);
    }
    int start = take(HEADER_BYTES);
    int flags = data[start + 3];
    if (data[start + 2] != DEFLATE || (flags & RESERVED_FLAGS) != 0) {
      throw new UndecodableException("the gzip header at byte " + start + " is corrupt");
    }
    if ((flags & HAS_EXTRA) != 0) {
      take((int) littleEndian(data, take(2), 2));
    }
    if ((flags & HAS_NAME) != 0) {
      skipZeroTerminated();
    }
    if ((flags & HAS_COMMENT) != 0) {
      skipZeroTerminated();
    }
    if ((flags & HAS_HEADER_CRC) != 0) {
      take(2);
    }
  }

  private void skipZeroTerminated() {
    byte last;
    do {
      last = data[take(1)];
    } while (last != 0);
  }

  private void inflateMember(Inflater inflater) throws DataFormatException {
    CRC32 crc = new CRC32();
    inflater.setInput(data, position, data.length - position);
    while (!inflater.finished()) {
      boolean fits = size < out.length;
      if (!fits && overflow.length == 0) {
        overflow = new byte[OVERFLOW_BYTES];
      }
      byte[] target = fits ? out : overflow;
      int offset = fits ? size : 0;
      int count = inflater.inflate(target, offset, target.length - offset);
      if (count == 0 && !inflater.finished()) {
        throw truncated();
      }
      crc.update(target, offset, count);
      size += count;
      if (size > Limits.MAX_INFLATED_BYTES) {
        throw new UndecodableException(
            name() + " inflates to more than " + (Limits.MAX_INFLATED_BYTES >> 20) + " MiB");
      }
    }
    position = data.length - inflater.getRemaining();
    if (zlib) {
      return; // The inflater has checked its trailer.
    }
    int trailer = take(TRAILER_BYTES);
    if (littleEndian(data, trailer, 4) != crc.getValue()
        || littleEndian(data, trailer + 4, 4) != inflater.getBytesWritten()) {
      throw new UndecodableException("the gzip data does not match its checksum");
    }
  }

  /** Moves past some bytes and returns where they start. */
  private int take(int count) {
    if (count > data.length - position) {
      throw truncated();
    }
    position += count;
    return position - count;
  }

  private String name() {
    return zlib ? "the zlib data" : "the gzip data";
  }

  private UndecodableException truncated() {
    return new UndecodableException(name() + " is truncated");
  }

  private static long littleEndian(byte[] data, int offset, int length) {
    long value = 0;
    for (int i = length - 1; i >= 0; i--) {
      value = (value << 8) | (data[offset + i] & 0xff);
    }
    return value;
  }
}
