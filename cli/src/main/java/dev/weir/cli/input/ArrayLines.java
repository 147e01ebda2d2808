package dev.weir.cli.input;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Turns JSON arrays, however they are laid out, into a line for each element. It holds one. */
public final class ArrayLines extends InputStream {
  private final JsonParser parser;
  private ByteArrayInputStream line = new ByteArrayInputStream(new byte[0]);

  public ArrayLines(InputStream arrays) throws IOException {
    // Given the bytes, this factory would replace those that are not UTF-8.
    parser = NdjsonInput.JSON.createParser(new UnicodeReader(arrays));
  }

  @Override
  public int read() throws IOException {
    return fill() ? line.read() : -1;
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    return fill() ? line.read(bytes, offset, length) : -1;
  }

  private boolean fill() throws IOException {
    try {
      while (line.available() == 0) {
        boolean betweenArrays = parser.getParsingContext().inRoot();
        JsonToken token = parser.nextToken();
        if (token == null) {
          return false;
        }
        if (betweenArrays && token != JsonToken.START_ARRAY) {
          throw new IOException("it is not a JSON array" + at(parser.currentTokenLocation()));
        }
        if (!betweenArrays && token != JsonToken.END_ARRAY) {
          line = new ByteArrayInputStream(element());
        }
      }
      return true;
    } catch (CharacterCodingException e) {
      throw new IOException("it is not UTF-8 text: it has another encoding, or is compressed", e);
    } catch (JsonProcessingException e) {
      // Jackson's message would quote the input.
      throw new IOException("its JSON breaks" + at(parser.currentLocation()), e);
    }
  }

  private byte[] element() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator json = NdjsonInput.JSON.createGenerator(bytes)) {
      do {
        if (parser.currentToken().isNumeric()) {
          // As text, so that no digit changes.
          json.writeNumber(parser.getText());
        } else {
          json.copyCurrentEvent(parser);
        }
        if (bytes.size() > NdjsonInput.MAX_LINE_BYTES) {
          throw new IOException(
              ("an element is longer than " + NdjsonInput.MAX_LINE_BYTES + " bytes")
                  + at(parser.currentLocation()));
        }
      } while (!json.getOutputContext().inRoot() && parser.nextToken() != null);
    }
    bytes.write('\n');
    return bytes.toByteArray();
  }

  private static String at(JsonLocation place) {
    return " at line " + place.getLineNr() + ", column " + place.getColumnNr();
  }
}
