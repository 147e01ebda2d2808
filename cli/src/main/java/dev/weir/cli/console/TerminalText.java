package dev.weir.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.HexFormat;

/** Makes text from records, exceptions and arguments fit to print: it stays text on a terminal. */
public final class TerminalText {
  private static final int MAX_CODE_POINTS = 500;
  private static final int PREVIEW_TEXT_BYTES = 120;
  private static final int PREVIEW_HEX_BYTES = 24;

  private TerminalText() {}

  /**
   * Spells out controls, line breaks, and invisible characters such as direction marks. The escapes
   * are JSON's and a backslash is left alone, so one line of JSON keeps its meaning.
   */
  public static String escape(String text) {
    StringBuilder safe = new StringBuilder(text.length());
    text.codePoints().forEach(codePoint -> append(codePoint, safe));
    return safe.toString();
  }

  private static void append(int codePoint, StringBuilder safe) {
    if (isPlain(codePoint)) {
      safe.appendCodePoint(codePoint);
      return;
    }
    for (char c : Character.toChars(codePoint)) {
      safe.append(
          switch (c) {
            case '\n' -> "\\n";
            case '\r' -> "\\r";
            case '\t' -> "\\t";
            default -> "\\u" + HexFormat.of().toHexDigits(c);
          });
    }
  }

  private static boolean isPlain(int codePoint) {
    return switch (Character.getType(codePoint)) {
      case Character.CONTROL,
          Character.FORMAT,
          Character.LINE_SEPARATOR,
          Character.PARAGRAPH_SEPARATOR,
          Character.SURROGATE ->
          false;
      default -> true;
    };
  }

  /** Cuts text that would flood the screen. The result is not escaped yet. */
  public static String shorten(String text) {
    return shorten(text, MAX_CODE_POINTS);
  }

  /** Cuts text after this many code points. The result is not escaped yet. */
  public static String shorten(String text, int most) {
    return text.codePointCount(0, text.length()) <= most
        ? text
        : text.substring(0, text.offsetByCodePoints(0, most)) + "...";
  }

  /** Shows the size and the first bytes: as escaped text if they are UTF-8, otherwise in hex. */
  public static String preview(ByteBuffer bytes) {
    int size = bytes.remaining();
    String count = size == 1 ? "1 byte" : size + " bytes";
    if (size == 0) {
      return count;
    }
    boolean whole = size <= PREVIEW_TEXT_BYTES;
    ByteBuffer start = bytes.slice(bytes.position(), Math.min(size, PREVIEW_TEXT_BYTES));
    CharBuffer text = CharBuffer.allocate(PREVIEW_TEXT_BYTES);
    if (!UTF_8.newDecoder().decode(start, text, whole).isError()) {
      return count + ": " + escape(text.flip().toString()) + (whole ? "" : "...");
    }
    byte[] first = new byte[Math.min(size, PREVIEW_HEX_BYTES)];
    bytes.get(bytes.position(), first);
    String hex = HexFormat.ofDelimiter(" ").formatHex(first);
    return count + ", in hex: " + hex + (first.length == size ? "" : " ...");
  }
}
