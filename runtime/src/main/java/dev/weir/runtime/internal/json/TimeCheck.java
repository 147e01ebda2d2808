package dev.weir.runtime.internal.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.util.Date;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the times that producers write, and refuses those that Jackson would misread. */
final class TimeCheck extends DelegatingDeserializer {
  private static final long serialVersionUID = 1L;
  private static final int MAX_YEAR = 9999;
  private static final long YEAR_2286_SECONDS = 10_000_000_000L;
  private static final long YEAR_10000_SECONDS = 253_402_300_800L;
  private static final int DATE_LENGTH = "2024-03-10".length();

  /** Compiled only if a time is not plain ISO 8601. */
  private static final class Forms {
    static final Pattern DIGITS = Pattern.compile("\\s*-?\\d{1,30}(\\.\\d{1,30})?\\s*");
    static final Pattern FRACTION = Pattern.compile(":\\d\\d(\\.\\d{1,9})");
    static final Pattern WHOLE = Pattern.compile("\\s*-?\\d{1,18}\\s*");
    static final Pattern LOOSE =
        Pattern.compile(
            "(\\d{4}-\\d\\d-\\d\\d)[ Tt]([\\d:.]{5,18}) ?(?:(Z|z|UTC)|([+-]\\d\\d):?(\\d\\d)?)?");
  }

  private final boolean legacy;
  private final boolean isMoment;

  private final transient TimeFormat format;

  TimeCheck(JsonDeserializer<?> plain, TimeFormat format) {
    super(plain);
    Class<?> type = handledType();
    this.legacy = !type.getName().startsWith("java.time.");
    this.isMoment =
        legacy
            || type == Instant.class
            || type == OffsetDateTime.class
            || type == ZonedDateTime.class;
    this.format = format;
  }

  @Override
  protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> plain) {
    return new TimeCheck(plain, format);
  }

  @Override
  public JsonDeserializer<?> createContextual(
      DeserializationContext context, @Nullable BeanProperty property) throws JsonMappingException {
    return new TimeCheck(
        super.createContextual(context, property).getDelegatee(),
        TimeFormat.of(
            findFormatOverrides(context, property, handledType()), handledType(), context));
  }

  @Override
  public @Nullable Object deserialize(JsonParser parser, DeserializationContext context)
      throws IOException {
    boolean isDuration = handledType() == Duration.class;
    boolean counts =
        isDuration
            ? format.unit() != null
            : isMoment && !legacy && (format.unit() != null || format.isNumberInt());
    if (counts && isWholeNumber(parser)) {
      return fromCount(parser, context);
    }
    format.requireItsUnit(parser);
    if (isDuration && !format.saysUnit() && !format.hasPattern()) {
      requireUnit(parser);
    }
    // Jackson 2.15 would add the fraction of a negative number to its seconds.
    if (isDuration
        && parser.hasToken(JsonToken.VALUE_NUMBER_FLOAT)
        && parser.getDecimalValue().signum() < 0) {
      Object length = byJackson(parser.getDecimalValue().negate(), parser, context);
      return ((Duration) Objects.requireNonNull(length)).negated();
    }
    boolean infersUnit = isMoment && !format.saysUnit();
    if (!parser.hasToken(JsonToken.VALUE_STRING)) {
      return infersUnit && parser.currentToken().isNumeric()
          ? fromEpoch(parser, context)
          : checked(parser, context);
    }
    String text = parser.getText();
    if (format.hasPattern()) {
      format.requireMatch(parser, text.strip());
      return checked(parser, context);
    }
    if (!isPlainIso(text)) {
      if (infersUnit && Forms.DIGITS.matcher(text).matches()) {
        return fromEpoch(parser, context);
      }
      Matcher loose = Forms.LOOSE.matcher(text);
      if (loose.matches()) {
        return withAllDigits(byJackson(toIso(loose), parser, context), text);
      }
    }
    return withAllDigits(checked(parser, context), text);
  }

  /** Seconds are written with a fraction. A whole number may as well be milli- or microseconds. */
  private static void requireUnit(JsonParser parser) throws IOException {
    if (parser.hasToken(JsonToken.VALUE_NUMBER_INT) && parser.getBigIntegerValue().signum() != 0) {
      throw new Misfit(
          parser,
          "a whole number does not say what unit a Duration is in; name it on the field, as in @JsonFormat(pattern = \"MILLIS\")");
    }
  }

  /** Jackson reads a timestamp's text only to the millisecond. */
  private @Nullable Object withAllDigits(@Nullable Object value, String text) {
    if (legacy && value instanceof java.sql.Timestamp stamp) {
      Matcher fraction = Forms.FRACTION.matcher(text);
      if (fraction.find()) {
        stamp.setNanos(new BigDecimal(fraction.group(1)).movePointRight(9).intValue());
      }
    }
    return value;
  }

  private boolean isWholeNumber(JsonParser parser) throws IOException {
    return parser.hasToken(JsonToken.VALUE_NUMBER_INT)
        || (isMoment
            && parser.hasToken(JsonToken.VALUE_STRING)
            && Forms.WHOLE.matcher(parser.getText()).matches());
  }

  /** Under NUMBER_INT, Jackson writes milliseconds and reads seconds. Both are in use. */
  private @Nullable Object fromCount(JsonParser parser, DeserializationContext context)
      throws IOException {
    long number =
        parser.hasToken(JsonToken.VALUE_STRING)
            ? Long.parseLong(parser.getText().strip())
            : parser.getLongValue();
    boolean small = number > -YEAR_2286_SECONDS && number < YEAR_2286_SECONDS;
    ChronoUnit unit = format.unit();
    Duration count =
        Duration.of(number, unit != null ? unit : small ? ChronoUnit.SECONDS : ChronoUnit.MILLIS);
    if (!isMoment) {
      return count;
    }
    if (count.toSeconds() >= YEAR_10000_SECONDS || count.toSeconds() <= -YEAR_10000_SECONDS) {
      throw beyondMaxYear(parser);
    }
    return asDeclared(Instant.EPOCH.plus(count), parser, context);
  }

  private static boolean isPlainIso(String text) {
    int length = text.length();
    return length >= DATE_LENGTH
        && text.charAt(4) == '-'
        && (length == DATE_LENGTH
            || (text.charAt(DATE_LENGTH) == 'T'
                && text.indexOf(':', "2024-03-10T08:".length()) == "2024-03-10T08:00".length()
                && (text.charAt(length - 1) == 'Z' || text.charAt(length - 3) == ':')));
  }

  private static String toIso(Matcher loose) {
    String zone =
        loose.group(4) != null
            ? loose.group(4) + ":" + Objects.requireNonNullElse(loose.group(5), "00")
            : loose.group(3) != null ? "Z" : "";
    String time =
        loose.group(2).length() == "08:00".length() ? loose.group(2) + ":00" : loose.group(2);
    return loose.group(1) + "T" + time + zone;
  }

  private @Nullable Object fromEpoch(JsonParser parser, DeserializationContext context)
      throws IOException {
    return asDeclared(EpochTime.read(parser, handledType(), legacy), parser, context);
  }

  private @Nullable Object asDeclared(
      Instant moment, JsonParser parser, DeserializationContext context) throws IOException {
    Class<?> type = handledType();
    if (type == Instant.class) {
      return moment;
    }
    if (!legacy) {
      ZonedDateTime zoned = moment.atZone(context.getTimeZone().toZoneId().normalized());
      return type == ZonedDateTime.class ? zoned : zoned.toOffsetDateTime();
    }
    if (type.getName().equals("java.sql.Timestamp")) {
      return java.sql.Timestamp.from(moment);
    }
    return byJackson(moment.toEpochMilli(), parser, context);
  }

  private @Nullable Object byJackson(
      Object isoOrNumber, JsonParser parser, DeserializationContext context) throws IOException {
    TokenBuffer value = context.bufferForInputBuffering(parser);
    if (isoOrNumber instanceof Long millis) {
      value.writeNumber(millis);
    } else if (isoOrNumber instanceof BigDecimal seconds) {
      value.writeNumber(seconds);
    } else {
      value.writeString(isoOrNumber.toString());
    }
    return checked(value.asParserOnFirstToken(), context);
  }

  /** Leaves the reading to Jackson, but not a number that it would put beyond year 9999. */
  private @Nullable Object checked(JsonParser parser, DeserializationContext context)
      throws IOException {
    // Jackson keeps only the low bits of such a number, which may leave a plausible time.
    if (parser.hasToken(JsonToken.VALUE_NUMBER_FLOAT)
        && Math.abs(Double.parseDouble(parser.getText())) >= 0x1p63) {
      throw Misfit.outOfRange(parser, handledType(), "");
    }
    Object value;
    try {
      value = _delegatee.deserialize(parser, context);
    } catch (DateTimeException e) {
      if (!parser.currentToken().isNumeric()) {
        throw e;
      }
      throw beyondMaxYear(parser);
    }
    if (isBeyondMaxYear(value) && parser.getText().strip().matches("-?[0-9][-+0-9.eE]*")) {
      throw beyondMaxYear(parser);
    }
    return value;
  }

  @SuppressWarnings("JavaUtilDate") // The payload's type.
  private static boolean isBeyondMaxYear(@Nullable Object value) {
    if (value instanceof Instant instant) {
      return Math.abs(instant.getEpochSecond()) >= YEAR_10000_SECONDS;
    }
    if (value instanceof Date date) {
      return Math.abs(date.getTime() / 1000) >= YEAR_10000_SECONDS;
    }
    return value instanceof TemporalAccessor date
        && date.isSupported(ChronoField.YEAR)
        && Math.abs(date.get(ChronoField.YEAR)) > MAX_YEAR;
  }

  private Misfit beyondMaxYear(JsonParser parser) {
    return Misfit.outOfRange(parser, handledType(), ", as it is beyond year 9999");
  }
}
