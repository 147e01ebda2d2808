package dev.weir.runtime.internal.decode;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import java.io.IOException;

/** Puts a parser's faults into words that, unlike its own, do not quote the payload. */
public final class JsonFaults {
  private JsonFaults() {}

  static boolean isEndOfInput(IOException e) {
    // Between an object's entries the parser reports the end with its general exception.
    return e instanceof JsonEOFException
        || (e instanceof JsonProcessingException fault
            && String.valueOf(fault.getOriginalMessage()).startsWith("Unexpected end-of-input"));
  }

  public static String describe(IOException e, JsonParser parser) {
    if (e instanceof StreamConstraintsException) {
      StreamReadConstraints limits = parser.streamReadConstraints();
      return parser.getParsingContext().getNestingDepth() > limits.getMaxNestingDepth()
          ? "the JSON is nested more than " + limits.getMaxNestingDepth() + " levels deep"
          : "the JSON has a number, name or text past the parser's length limit" + at(parser);
    }
    return isEndOfInput(e) ? "the JSON is truncated" : "the payload is not valid JSON" + at(parser);
  }

  /** Refuses anything but white space after the value that was just read. */
  public static void requireEnd(JsonParser parser) {
    IOException cause = null;
    try {
      if (parser.nextToken() == null) {
        return;
      }
    } catch (IOException e) {
      cause = e;
    }
    throw new UndecodableException("the JSON value has trailing content" + at(parser), cause);
  }

  public static UndecodableException notText(IOException e) {
    return new UndecodableException("the payload is not valid JSON: it is not Unicode text", e);
  }

  private static String at(JsonParser parser) {
    JsonLocation location = parser.currentLocation();
    return location.getByteOffset() < 0 ? "" : " near byte " + location.getByteOffset();
  }
}
