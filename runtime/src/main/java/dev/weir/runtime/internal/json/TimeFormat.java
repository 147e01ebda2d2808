package dev.weir.runtime.internal.json;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import java.io.IOException;
import java.math.BigDecimal;
import java.text.ParsePosition;
import java.text.SimpleDateFormat;
import java.time.Duration;
import java.time.Month;
import java.time.Year;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/**
 * What a field's {@code JsonFormat}, or the mapper, declares about a time.
 *
 * @param saysUnit whether it says how to read a number
 * @param unit the unit that it gives a whole number. Jackson 2.15 would ignore that
 * @param pattern a {@code DateTimeFormatter} or {@code SimpleDateFormat} to check text with
 */
record TimeFormat(
    boolean saysUnit,
    @Nullable ChronoUnit unit,
    boolean countsInAnotherUnit,
    boolean isNumberInt,
    boolean hasPattern,
    @Nullable Object pattern) {
  static final TimeFormat NONE = new TimeFormat(false, null, false, false, false, null);

  static TimeFormat of(JsonFormat.Value format, Class<?> type, DeserializationContext context) {
    Boolean seconds = format.getFeature(JsonFormat.Feature.READ_DATE_TIMESTAMPS_AS_NANOSECONDS);
    boolean byMapper =
        !context.isEnabled(DeserializationFeature.READ_DATE_TIMESTAMPS_AS_NANOSECONDS);
    Locale locale = format.hasLocale() ? format.getLocale() : context.getLocale();
    Object pattern = null;
    if (format.hasPattern() && TemporalAccessor.class.isAssignableFrom(type)) {
      pattern = DateTimeFormatter.ofPattern(format.getPattern(), locale);
    } else if (format.hasPattern() && !type.getName().startsWith("java.time.")) {
      SimpleDateFormat legacy = new SimpleDateFormat(format.getPattern(), locale);
      legacy.setTimeZone(TimeZone.getTimeZone("UTC"));
      legacy.setLenient(false);
      pattern = legacy;
    }
    return new TimeFormat(
        format.getShape().isNumeric() || seconds != null || byMapper,
        seconds == null || format.hasPattern()
            ? null
            : seconds ? ChronoUnit.SECONDS : ChronoUnit.MILLIS,
        format.hasPattern()
            ? type == Duration.class && !format.getPattern().equals("SECONDS")
            : Boolean.FALSE.equals(seconds),
        format.getShape() == JsonFormat.Shape.NUMBER_INT && !byMapper && !format.hasPattern(),
        format.hasPattern(),
        pattern);
  }

  /**
   * Left to themselves, the old formats drop what follows the pattern, and the new ones move 30
   * February.
   */
  void requireMatch(JsonParser parser, String text) throws Misfit {
    ParsePosition end = new ParsePosition(0);
    if (pattern instanceof SimpleDateFormat legacy) {
      // It is not thread-safe, and a zone in the text changes its own.
      if (((SimpleDateFormat) legacy.clone()).parse(text, end) == null
          || end.getIndex() < text.length()) {
        throw new Misfit(
            parser,
            "the text is not a real day in the pattern "
                + legacy.toPattern()
                + ", or goes on after it");
      }
    } else if (pattern instanceof DateTimeFormatter format
        && !isRealDay(format.parseUnresolved(text, end))) {
      throw new Misfit(parser, "the calendar has no such day");
    }
  }

  /** To Jackson any decimal is seconds. It writes nine decimals itself, whatever the unit. */
  void requireItsUnit(JsonParser parser) throws IOException {
    if (countsInAnotherUnit && parser.hasToken(JsonToken.VALUE_NUMBER_FLOAT)) {
      BigDecimal number = parser.getDecimalValue();
      if (number.scale() != 9 && number.signum() != 0 && number.stripTrailingZeros().scale() <= 0) {
        throw new Misfit(
            parser,
            "a decimal would be read as seconds, but the field declares another unit; declare a long");
      }
    }
  }

  private static boolean isRealDay(@Nullable TemporalAccessor fields) {
    if (fields == null
        || !fields.isSupported(ChronoField.DAY_OF_MONTH)
        || !fields.isSupported(ChronoField.MONTH_OF_YEAR)) {
      return true;
    }
    ChronoField year =
        fields.isSupported(ChronoField.YEAR) ? ChronoField.YEAR : ChronoField.YEAR_OF_ERA;
    long month = fields.getLong(ChronoField.MONTH_OF_YEAR);
    // Without a year, 29 February may be real.
    boolean leap = !fields.isSupported(year) || Year.isLeap(fields.getLong(year));
    return month >= 1
        && month <= 12
        && fields.getLong(ChronoField.DAY_OF_MONTH) <= Month.of((int) month).length(leap);
  }
}
