package dev.weir.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.async.ByteArrayFeeder;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Reads newline-delimited JSON, one line at a time. Line ends (LF, CRLF or CR), a UTF-8 byte order
 * mark at the start of a line, and blank lines are dropped; every other byte is kept.
 */
public final class NdjsonInput implements Closeable {
  /** The longest line by default: the largest record that Kinesis can be set to take. */
  static final int MAX_LINE_BYTES = 10 << 20;

  static final JsonFactory JSON =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder().maxNameLength(MAX_LINE_BYTES).build())
          .build();
  private static final JsonFactory PIECEWISE = new JsonFactory();
  private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

  private final InputStream in;
  private final int maxLineBytes;
  private final byte[] buffer = new byte[1 << 16];
  private int position;
  private int limit;
  private boolean begun;
  private boolean ended;
  private boolean afterCarriageReturn;
  private long number;

  /** Reads lines of up to {@link #MAX_LINE_BYTES}. */
  public NdjsonInput(InputStream in) {
    this(in, MAX_LINE_BYTES);
  }

  /** Reads lines of up to {@code maxLineBytes}, not counting the line end. */
  NdjsonInput(InputStream in, int maxLineBytes) {
    this.in = in;
    this.maxLineBytes = maxLineBytes;
  }

  /**
   * Returns the next line that is not blank, or null at the end. A bad line is returned too, with
   * its {@link Line#problem() problem}.
   *
   * @throws NotNdjsonException in place of the first line, if the input has another form
   */
  public @Nullable Line next() throws IOException {
    Line line = nextLine();
    if (line != null && !begun) {
      begun = true;
      NotNdjsonException.check(line);
    }
    return line;
  }

  private @Nullable Line nextLine() throws IOException {
    while (fill()) {
      ByteArrayOutputStream kept = new ByteArrayOutputStream();
      long length = readLine(kept);
      number++;
      byte[] data = kept.toByteArray();
      int mark = BYTE_ORDER_MARK.length;
      // Files that were joined with cat have a mark in the middle.
      if (data.length >= mark && Arrays.equals(data, 0, mark, BYTE_ORDER_MARK, 0, mark)) {
        data = Arrays.copyOfRange(data, mark, data.length);
        length -= mark;
      }
      if (length > maxLineBytes) {
        return new Line(number, new byte[0], true, "is longer than " + maxLineBytes + " bytes");
      }
      if (!isBlank(data)) {
        return new Line(number, data, false, faultOf(data));
      }
    }
    return null;
  }

  /**
   * Returns whether more than blank lines has arrived. If not, {@link #next} may wait for a slow
   * pipe, and the caller should first pass on what it has.
   */
  public boolean ready() throws IOException {
    for (int i = position; i < limit; i++) {
      if ((buffer[i] & 0xFF) > ' ') {
        return true;
      }
    }
    return !ended && in.available() > 0;
  }

  /** Consumes a line and its end, keeps no more than fits the limit, and returns its length. */
  private long readLine(ByteArrayOutputStream kept) throws IOException {
    long length = 0;
    while (fill()) {
      int start = position;
      while (position < limit && buffer[position] != '\n' && buffer[position] != '\r') {
        position++;
      }
      length += position - start;
      if (length - BYTE_ORDER_MARK.length <= maxLineBytes) {
        kept.write(buffer, start, position - start);
      }
      if (position < limit) {
        afterCarriageReturn = buffer[position++] == '\r';
        break;
      }
    }
    return length;
  }

  /** Makes a byte available, past the LF of a CRLF. Returns false at the end. */
  private boolean fill() throws IOException {
    while (!ended) {
      if (position == limit) {
        int count = in.read(buffer);
        ended = count < 0;
        position = 0;
        limit = Math.max(0, count);
      } else if (afterCarriageReturn) {
        afterCarriageReturn = false;
        position += buffer[position] == '\n' ? 1 : 0;
      } else {
        return true;
      }
    }
    return false;
  }

  private static boolean isBlank(byte[] data) {
    for (byte b : data) {
      if (b != ' ' && b != '\t') {
        return false;
      }
    }
    return true;
  }

  private static @Nullable String faultOf(byte[] data) {
    try (JsonParser json =
        JSON.createParser(UTF_8.newDecoder().decode(ByteBuffer.wrap(data)).toString())) {
      json.nextToken();
      json.skipChildren();
      return json.nextToken() == null ? null : "holds more than one JSON value";
    } catch (CharacterCodingException e) {
      return "is not UTF-8";
    } catch (StreamConstraintsException e) {
      return "has JSON deeper than 1000 levels, or a number longer than 1000 digits";
    } catch (IOException e) {
      return "is not JSON";
    }
  }

  @Override
  public void close() throws IOException {
    in.close();
  }

  /** One line of the input. */
  public static final class Line {
    private final long number;
    private final byte[] data;
    private final boolean tooLong;
    private final @Nullable String fault;

    private Line(long number, byte[] data, boolean tooLong, @Nullable String fault) {
      this.number = number;
      this.data = data;
      this.tooLong = tooLong;
      this.fault = fault;
    }

    /** Returns the number that an editor shows, counted from 1. */
    public long number() {
      return number;
    }

    /** Returns the bytes without the line end, not copied. Empty if the line is too long. */
    public byte[] data() {
      return data;
    }

    /** Returns whether the line is over the limit, so that its bytes were not kept. */
    public boolean tooLong() {
      return tooLong;
    }

    /** Returns whether the line starts as a JSON array does. */
    public boolean startsArray() {
      return new String(data, UTF_8).stripLeading().startsWith("[");
    }

    /**
     * Returns whether the line starts an object or array that the next line could go on with. The
     * lines after it may then be valid JSON, and yet be no records.
     */
    public boolean isUnfinished() {
      if (fault == null) {
        return false;
      }
      byte[] withEnd = (new String(data, UTF_8) + "\n").getBytes(UTF_8);
      try (JsonParser json = PIECEWISE.createNonBlockingByteArrayParser()) {
        ((ByteArrayFeeder) json.getNonBlockingInputFeeder()).feedInput(withEnd, 0, withEnd.length);
        while (json.nextToken() != JsonToken.NOT_AVAILABLE) {
          // Only the depth at the end counts.
        }
        return !json.getParsingContext().inRoot();
      } catch (IOException broken) {
        return false;
      }
    }

    /**
     * Returns null for one JSON value, or else words such as "line 3 is not JSON". They never quote
     * the line.
     */
    public @Nullable String problem() {
      return fault == null ? null : "line " + number + " " + fault;
    }
  }
}
