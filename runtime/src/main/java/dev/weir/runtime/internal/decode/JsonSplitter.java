package dev.weir.runtime.internal.decode;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/**
 * Finds the JSON values in a record. Text that cannot be split safely stays one part, and decoding
 * then says what is wrong with it; so a broken part, too, splits into just itself.
 */
public final class JsonSplitter {
  private enum Scan {
    VALUES,
    BLANK,
    ENDS_EARLY,
    BROKEN,
    /** The parser is not reading UTF-8 bytes, so it has no offsets to cut at. */
    NO_OFFSETS
  }

  private final JsonFactory json;
  private final byte[] text;
  private final Slices slices;

  private JsonSplitter(JsonFactory json, byte[] text) {
    this.json = json;
    this.text = text;
    this.slices = new Slices(text);
  }

  public static List<byte[]> split(JsonFactory json, byte[] data) {
    byte[] text = textOf(data);
    try {
      Slices slices = new JsonSplitter(json, text).findParts();
      return slices.size() > 1 ? slices.parts(0, 0) : List.of(data);
    } catch (OutOfMemoryError e) {
      throw Limits.tooLargeForHeap(text.length, e);
    }
  }

  /**
   * Returns the bytes inflated, and without the NULs that a C string or a padded buffer ends in.
   */
  public static byte[] textOf(byte[] data) {
    byte[] text = Compression.undo(data);
    int end = beforePadding(text, 0, text.length);
    return end == text.length ? text : Arrays.copyOf(text, end);
  }

  private static int beforePadding(byte[] text, int start, int end) {
    // In UTF-16 and UTF-32 a zero byte is part of a character.
    if (end - start < 2 || text[start] == 0 || text[start + 1] == 0 || text[start] == (byte) 0xFF) {
      return end;
    }
    int cut = end;
    for (int i = end - 1; i > start && (text[i] == 0 || isSpace(text[i])); i--) {
      cut = text[i] == 0 ? i : cut;
    }
    return cut;
  }

  private Slices findParts() {
    Scan whole = addValues(0, text.length);
    // A document that is merely cut short may well end in a line that holds an inner value.
    if ((whole == Scan.ENDS_EARLY || whole == Scan.BROKEN)
        && (isWholeLine(skipSpace(0)) || (whole == Scan.BROKEN && isWholeLine(lastLine())))) {
      addLines();
    }
    return slices;
  }

  /** Adds the values in a range if it holds nothing else, and otherwise adds nothing. */
  private Scan addValues(int start, int paddedEnd) {
    int end = beforePadding(text, start, paddedEnd);
    int before = slices.size();
    try (JsonParser parser = json.createParser(text, start, end - start)) {
      if (parser.currentLocation().getByteOffset() < 0) {
        return Scan.NO_OFFSETS;
      }
      try {
        while (parser.nextToken() != null) {
          int valueStart = start + (int) parser.currentTokenLocation().getByteOffset();
          parser.skipChildren().finishToken();
          int valueEnd = start + (int) parser.currentLocation().getByteOffset();
          slices.add(valueStart, trimEnd(valueStart, Math.min(valueEnd, end)));
        }
        return slices.size() > before ? Scan.VALUES : Scan.BLANK;
      } catch (IOException e) {
        slices.truncate(before);
        return JsonFaults.isEndOfInput(e) ? Scan.ENDS_EARLY : Scan.BROKEN;
      }
    } catch (IOException e) {
      return Scan.NO_OFFSETS;
    }
  }

  private boolean isWholeLine(int start) {
    boolean whole = addValues(start, nextLine(start)) == Scan.VALUES;
    slices.truncate(0);
    return whole;
  }

  private void addLines() {
    for (int start = skipBlankLines(0); start < text.length; ) {
      if (Compression.startsAt(text, start)) {
        // As a part this line would be taken for compressed, which the record as a whole is not.
        slices.truncate(0);
        return;
      }
      int end = nextLine(start);
      Scan line = addValues(start, end);
      if (line != Scan.VALUES && line != Scan.BLANK) {
        end = endOfBlock(start);
        if (end == nextLine(start) || addValues(start, end) != Scan.VALUES) {
          slices.add(start, trimEnd(start, end));
        }
      }
      start = skipBlankLines(end);
    }
  }

  /** Lines that are indented below a broken line are its inside, never records of their own. */
  private int endOfBlock(int start) {
    int indent = skipSpace(start) - start;
    int end = nextLine(start);
    int next = skipBlankLines(end);
    while (next < text.length && skipSpace(next) - next > indent) {
      end = nextLine(next);
      next = skipBlankLines(end);
    }
    return end;
  }

  private int nextLine(int position) {
    for (int i = position; i < text.length; i++) {
      if (text[i] == '\n') {
        return i + 1;
      }
    }
    return text.length;
  }

  private int lastLine() {
    return startOfLine(trimEnd(0, text.length), 0);
  }

  private int skipBlankLines(int lineStart) {
    int content = skipSpace(lineStart);
    return content == text.length ? content : startOfLine(content, lineStart);
  }

  private int startOfLine(int position, int floor) {
    while (position > floor && text[position - 1] != '\n') {
      position--;
    }
    return position;
  }

  private int skipSpace(int position) {
    while (position < text.length && isSpace(text[position])) {
      position++;
    }
    return position;
  }

  private int trimEnd(int start, int end) {
    while (end > start && isSpace(text[end - 1])) {
      end--;
    }
    return end;
  }

  private static boolean isSpace(byte b) {
    return b == ' ' || b == '\n' || b == '\r' || b == '\t';
  }
}
