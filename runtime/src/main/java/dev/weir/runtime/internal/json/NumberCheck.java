package dev.weir.runtime.internal.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * Lets 2.0 be an integer, as Python and JavaScript write it, where Jackson takes 2.5 too or
 * neither. Refuses the numbers that Jackson has no setting to refuse: 200 for a byte, 1e999 for a
 * double.
 */
final class NumberCheck extends DelegatingDeserializer {
  private static final long serialVersionUID = 1L;

  /** As many digits as a number may be written with. An exponent could ask for a billion. */
  private static final int MAX_DIGITS = 1000;

  private final boolean whole;

  NumberCheck(JsonDeserializer<?> plain, boolean whole) {
    super(plain);
    this.whole = whole;
  }

  @Override
  protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> plain) {
    return new NumberCheck(plain, whole);
  }

  @Override
  public @Nullable Object deserialize(JsonParser parser, DeserializationContext context)
      throws IOException {
    JsonToken token = parser.currentToken();
    if (token == JsonToken.START_ARRAY || (whole && token == JsonToken.VALUE_NUMBER_FLOAT)) {
      TokenBuffer mended = context.bufferForInputBuffering(parser);
      copy(parser, mended);
      JsonParser copy = mended.asParserOnFirstToken();
      return inRange(_delegatee.deserialize(copy, context), copy);
    }
    return inRange(_delegatee.deserialize(parser, context), parser);
  }

  private @Nullable Object inRange(@Nullable Object value, JsonParser parser) throws IOException {
    Object number = value instanceof OptionalDouble maybe ? maybe.orElse(0) : value;
    if (whole
        ? value instanceof Byte small && small != parser.getValueAsInt()
        : number instanceof Number fraction && overflowed(fraction.doubleValue(), parser)) {
      throw Misfit.outOfRange(parser, handledType(), "");
    }
    return value;
  }

  /** Text that spells out infinity means it. */
  private static boolean overflowed(double value, JsonParser parser) throws IOException {
    return Double.isInfinite(value) && !parser.getText().contains("Inf");
  }

  private void copy(JsonParser parser, TokenBuffer out) throws IOException {
    if (parser.hasToken(JsonToken.START_ARRAY)) {
      out.writeStartArray();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        copy(parser, out);
      }
      out.writeEndArray();
    } else if (whole && parser.hasToken(JsonToken.VALUE_NUMBER_FLOAT)) {
      BigDecimal number = parser.getDecimalValue().stripTrailingZeros();
      boolean isWhole =
          number.scale() <= 0 && (long) number.precision() - number.scale() <= MAX_DIGITS;
      if (isWhole) {
        out.writeNumber(number.toBigIntegerExact());
      } else {
        out.writeNumber(number);
      }
    } else {
      out.copyCurrentStructure(parser);
      double value = whole ? 0 : parser.getValueAsDouble();
      if (overflowed(handledType() == float[].class ? (float) value : value, parser)) {
        throw Misfit.outOfRange(parser, handledType(), "");
      }
    }
  }
}
