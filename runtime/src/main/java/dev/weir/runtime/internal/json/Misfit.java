package dev.weir.runtime.internal.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonMappingException;

/** JSON that Jackson would bind to a wrong value. The message never quotes it. */
final class Misfit extends JsonMappingException {
  private static final long serialVersionUID = 1L;

  Misfit(JsonParser parser, String message) {
    super(parser, message);
  }

  static Misfit outOfRange(JsonParser parser, Class<?> type, String advice) {
    return new Misfit(parser, "the number is out of range for " + type.getSimpleName() + advice);
  }
}
