package dev.weir.runtime.internal.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads a number as a boolean or an enum's constant, only where that is declared to be meant. */
final class Numbered extends DelegatingDeserializer {
  /** Set on the context for DynamoDB's items, whose first mapper wrote booleans as 0 and 1. */
  static final String IN_DYNAMODB = "weir.dynamodb";

  private static final long serialVersionUID = 1L;

  private final boolean declared;

  Numbered(JsonDeserializer<?> plain, boolean declared) {
    super(plain);
    this.declared = declared;
  }

  @Override
  protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> plain) {
    return new Numbered(plain, declared);
  }

  @Override
  public JsonDeserializer<?> createContextual(
      DeserializationContext context, @Nullable BeanProperty property) throws JsonMappingException {
    boolean here = findFormatOverrides(context, property, handledType()).getShape().isNumeric();
    return new Numbered(super.createContextual(context, property).getDelegatee(), declared || here);
  }

  @Override
  public @Nullable Object deserialize(JsonParser parser, DeserializationContext context)
      throws IOException {
    if (parser.hasToken(JsonToken.VALUE_NUMBER_INT)) {
      boolean isEnum = handledType().isEnum();
      Object[] values = isEnum ? handledType().getEnumConstants() : new Object[] {false, true};
      int number = parser.getIntValue();
      if (number >= 0
          && number < values.length
          && (declared || (!isEnum && context.getAttribute(IN_DYNAMODB) != null))) {
        return values[number];
      }
    }
    return _delegatee.deserialize(parser, context);
  }
}
