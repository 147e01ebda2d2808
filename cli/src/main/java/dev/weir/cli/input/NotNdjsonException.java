package dev.weir.cli.input;

import dev.weir.cli.input.NdjsonInput.Line;
import java.io.IOException;

/**
 * The first line shows that the input has another form, so that none of its lines is a record. The
 * message names the form and the remedy, and never quotes the input.
 */
public final class NotNdjsonException extends IOException {
  private static final long serialVersionUID = 1L;

  private final boolean array;

  private NotNdjsonException(String message, boolean array) {
    super(message);
    this.array = array;
  }

  /** Returns whether the input is a JSON array over several lines. */
  public boolean isArray() {
    return array;
  }

  static void check(Line first) throws NotNdjsonException {
    byte[] data = first.data();
    if (startsWith(data, 0x1F, 0x8B)) {
      throw new NotNdjsonException("it is gzipped; pass it through gunzip", false);
    }
    if (startsWith(data, 0xFF, 0xFE) || startsWith(data, 0xFE, 0xFF) || hasNul(data)) {
      throw new NotNdjsonException("it is UTF-16 or binary; save it as UTF-8 text", false);
    }
    if (first.isUnfinished()) {
      boolean array = first.startsArray();
      throw new NotNdjsonException(
          "line %s starts a JSON %s that does not end on that line; %s on a line of its own"
              .formatted(
                  first.number(),
                  array ? "array" : "object",
                  array ? "jq -c '.[]' writes each element" : "jq -c . writes each object"),
          array);
    }
  }

  private static boolean startsWith(byte[] data, int first, int second) {
    return data.length >= 2 && data[0] == (byte) first && data[1] == (byte) second;
  }

  private static boolean hasNul(byte[] data) {
    for (byte b : data) {
      if (b == 0) {
        return true;
      }
    }
    return false;
  }
}
