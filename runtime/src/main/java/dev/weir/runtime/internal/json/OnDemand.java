package dev.weir.runtime.internal.json;

import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.KeyDeserializer;
import com.fasterxml.jackson.databind.deser.Deserializers;
import com.fasterxml.jackson.databind.deser.KeyDeserializers;
import com.fasterxml.jackson.databind.deser.std.PrimitiveArrayDeserializers;
import com.fasterxml.jackson.databind.deser.std.StdDelegatingDeserializer;
import com.fasterxml.jackson.databind.jsontype.TypeDeserializer;
import com.fasterxml.jackson.databind.type.ArrayType;
import com.fasterxml.jackson.databind.util.StdConverter;
import com.fasterxml.jackson.datatype.jsr310.deser.DurationDeserializer;
import com.fasterxml.jackson.datatype.jsr310.deser.InstantDeserializer;
import com.fasterxml.jackson.datatype.jsr310.deser.JSR310StringParsableDeserializer;
import com.fasterxml.jackson.datatype.jsr310.deser.LocalDateDeserializer;
import com.fasterxml.jackson.datatype.jsr310.deser.LocalDateTimeDeserializer;
import com.fasterxml.jackson.datatype.jsr310.deser.LocalTimeDeserializer;
import com.fasterxml.jackson.datatype.jsr310.deser.MonthDayDeserializer;
import com.fasterxml.jackson.datatype.jsr310.deser.OffsetTimeDeserializer;
import com.fasterxml.jackson.datatype.jsr310.deser.YearDeserializer;
import com.fasterxml.jackson.datatype.jsr310.deser.YearMonthDeserializer;
import com.fasterxml.jackson.datatype.jsr310.deser.key.DurationKeyDeserializer;
import com.fasterxml.jackson.datatype.jsr310.deser.key.InstantKeyDeserializer;
import com.fasterxml.jackson.datatype.jsr310.deser.key.LocalDateKeyDeserializer;
import com.fasterxml.jackson.datatype.jsr310.deser.key.LocalDateTimeKeyDeserializer;
import com.fasterxml.jackson.datatype.jsr310.deser.key.LocalTimeKeyDeserializer;
import com.fasterxml.jackson.datatype.jsr310.deser.key.MonthDayKeyDeserializer;
import com.fasterxml.jackson.datatype.jsr310.deser.key.OffsetDateTimeKeyDeserializer;
import com.fasterxml.jackson.datatype.jsr310.deser.key.OffsetTimeKeyDeserializer;
import com.fasterxml.jackson.datatype.jsr310.deser.key.PeriodKeyDeserializer;
import com.fasterxml.jackson.datatype.jsr310.deser.key.YearKeyDeserializer;
import com.fasterxml.jackson.datatype.jsr310.deser.key.YearMonthKeyDeserializer;
import com.fasterxml.jackson.datatype.jsr310.deser.key.ZoneIdKeyDeserializer;
import com.fasterxml.jackson.datatype.jsr310.deser.key.ZoneOffsetKeyDeserializer;
import com.fasterxml.jackson.datatype.jsr310.deser.key.ZonedDateTimeKeyDeserializer;
import java.time.OffsetDateTime;
import org.jspecify.annotations.Nullable;

/**
 * Jackson's {@code java.time} deserializers and Weir's own, each loaded when a payload type first
 * needs it. Registering their module would load them all, and the serializers too, on every cold
 * start.
 */
@SuppressWarnings("StatementSwitchToExpressionSwitch")
final class OnDemand extends Deserializers.Base implements KeyDeserializers {
  @Override
  public @Nullable JsonDeserializer<?> findBeanDeserializer(
      JavaType type, DeserializationConfig config, BeanDescription description) {
    // A narrower type, or a switch expression, would make the verifier load every class.
    Object found;
    switch (type.getRawClass().getName()) {
      case "java.time.Instant" -> found = InstantDeserializer.INSTANT;
      case "java.time.OffsetDateTime" -> found = InstantDeserializer.OFFSET_DATE_TIME;
      case "java.time.ZonedDateTime" -> found = InstantDeserializer.ZONED_DATE_TIME;
      case "java.time.Duration" -> found = DurationDeserializer.INSTANCE;
      case "java.time.LocalDate" -> found = LocalDateDeserializer.INSTANCE;
      case "java.time.LocalDateTime" -> found = LocalDateTimeDeserializer.INSTANCE;
      case "java.time.LocalTime" -> found = LocalTimeDeserializer.INSTANCE;
      case "java.time.MonthDay" -> found = MonthDayDeserializer.INSTANCE;
      case "java.time.OffsetTime" -> found = OffsetTimeDeserializer.INSTANCE;
      case "java.time.Year" -> found = YearDeserializer.INSTANCE;
      case "java.time.YearMonth" -> found = YearMonthDeserializer.INSTANCE;
      case "java.time.Period" -> found = JSR310StringParsableDeserializer.PERIOD;
      case "java.time.ZoneId" -> found = JSR310StringParsableDeserializer.ZONE_ID;
      case "java.time.ZoneOffset" -> found = JSR310StringParsableDeserializer.ZONE_OFFSET;
      case "dev.weir.runtime.DynamoDbChange" -> found = new ChangeDeserializer(type);
      case "org.joda.time.DateTime" -> found = new StdDelegatingDeserializer<>(new ToJoda(type));
      default -> found = null;
    }
    return (JsonDeserializer<?>) found;
  }

  /** Jackson 2.15 lets a modifier see no array of primitives. */
  @Override
  public @Nullable JsonDeserializer<?> findArrayDeserializer(
      ArrayType type,
      DeserializationConfig config,
      BeanDescription description,
      @Nullable TypeDeserializer elementType,
      @Nullable JsonDeserializer<?> element) {
    Class<?> of = type.getContentType().getRawClass();
    return element == null && of.isPrimitive() && of != byte.class && of != boolean.class
        ? Checks.around(of, PrimitiveArrayDeserializers.forType(of))
        : null;
  }

  /** AWS's classes for events, such as ScheduledEvent, hold their times in Joda's type. */
  private static final class ToJoda extends StdConverter<OffsetDateTime, Object> {
    private final JavaType type;

    ToJoda(JavaType type) {
      this.type = type;
    }

    @Override
    public Object convert(OffsetDateTime time) {
      try {
        return type.getRawClass().getMethod("parse", String.class).invoke(null, time.toString());
      } catch (ReflectiveOperationException e) {
        throw new IllegalArgumentException(e);
      }
    }
  }

  @Override
  public @Nullable KeyDeserializer findKeyDeserializer(
      JavaType type, DeserializationConfig config, BeanDescription description) {
    Object found;
    switch (type.getRawClass().getName()) {
      case "java.time.Instant" -> found = InstantKeyDeserializer.INSTANCE;
      case "java.time.OffsetDateTime" -> found = OffsetDateTimeKeyDeserializer.INSTANCE;
      case "java.time.ZonedDateTime" -> found = ZonedDateTimeKeyDeserializer.INSTANCE;
      case "java.time.Duration" -> found = DurationKeyDeserializer.INSTANCE;
      case "java.time.LocalDate" -> found = LocalDateKeyDeserializer.INSTANCE;
      case "java.time.LocalDateTime" -> found = LocalDateTimeKeyDeserializer.INSTANCE;
      case "java.time.LocalTime" -> found = LocalTimeKeyDeserializer.INSTANCE;
      case "java.time.MonthDay" -> found = MonthDayKeyDeserializer.INSTANCE;
      case "java.time.OffsetTime" -> found = OffsetTimeKeyDeserializer.INSTANCE;
      case "java.time.Year" -> found = YearKeyDeserializer.INSTANCE;
      case "java.time.YearMonth" -> found = YearMonthKeyDeserializer.INSTANCE;
      case "java.time.Period" -> found = PeriodKeyDeserializer.INSTANCE;
      case "java.time.ZoneId" -> found = ZoneIdKeyDeserializer.INSTANCE;
      case "java.time.ZoneOffset" -> found = ZoneOffsetKeyDeserializer.INSTANCE;
      default -> found = null;
    }
    return (KeyDeserializer) found;
  }
}
