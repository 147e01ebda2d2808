package dev.weir.jdbc;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What one record claims, ordered as PostgreSQL orders it. {@link ClaimFormat} makes the bytes. */
final class Claim implements Comparable<Claim> {
  final byte[] bytes;

  /** The first bytes, which nearly always decide the order of two business keys. */
  private final long start;

  /** Every claim ends in a digest, so its last bytes will do. */
  private final int hash;

  Claim(byte[] bytes) {
    ByteBuffer buffer = ByteBuffer.wrap(bytes);
    this.bytes = bytes;
    this.start = buffer.getLong(0);
    this.hash = buffer.getInt(bytes.length - Integer.BYTES);
  }

  @Override
  public int compareTo(Claim other) {
    return start != other.start
        ? Long.compareUnsigned(start, other.start)
        : Arrays.compareUnsigned(bytes, other.bytes);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Claim claim && hash == claim.hash && Arrays.equals(bytes, claim.bytes);
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
