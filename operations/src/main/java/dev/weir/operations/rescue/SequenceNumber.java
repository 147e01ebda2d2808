package dev.weir.operations.rescue;

import dev.weir.Position;
import org.jspecify.annotations.Nullable;

/**
 * A sequence number that compares as a number, and goes back to the stream spelled as it came. An
 * emulator may pad its numbers with zeros, and not know them without.
 */
final class SequenceNumber implements Comparable<SequenceNumber> {
  private final String text;
  private final Position position;

  SequenceNumber(String text) {
    this.text = text;
    this.position = new Position(text, 0, 0);
  }

  String text() {
    return text;
  }

  Position position() {
    return position;
  }

  @Override
  public int compareTo(SequenceNumber other) {
    return position.compareTo(other.position);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SequenceNumber number && position.equals(number.position);
  }

  @Override
  public int hashCode() {
    return position.hashCode();
  }
}
