package dev.weir.runtime.internal.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.ZoneOffset;

/**
 * Reads a number as a moment. From 2001 to 2100 the ranges of seconds, milliseconds, microseconds
 * and nanoseconds are far apart, so the size tells the unit. Elsewhere only the type's own unit is
 * taken, and only where no other reading is as likely.
 */
final class EpochTime {
  private static final BigDecimal YEAR_2001 = BigDecimal.valueOf(978_307_200L);
  private static final BigDecimal YEAR_2101 = BigDecimal.valueOf(4_133_980_800L);
  private static final BigDecimal MARCH_1973 = BigDecimal.valueOf(100_000_000L);
  private static final BigDecimal YEAR_2286 = BigDecimal.valueOf(10_000_000_000L);

  /** 31 December 9999, the usual way to write "never". */
  private static final BigDecimal LAST_DAY = BigDecimal.valueOf(253_402_214_400L);

  private static final BigDecimal YEAR_10000 = BigDecimal.valueOf(253_402_300_800L);
  private static final int MILLIS = 3;
  private static final int NANOS = 9;
  private static final int MAX_SCALE = 100;

  private static final String OWN_UNIT = "@JsonFormat(shape = NUMBER)";
  private static final String AS_MILLIS =
      "@JsonFormat(without = JsonFormat.Feature.READ_DATE_TIMESTAMPS_AS_NANOSECONDS)";

  private EpochTime() {}

  /**
   * Returns the moment that the parser's number, or text of digits, stands for.
   *
   * @param legacy whether it is for a {@code Date} or {@code Calendar}, whose own unit is the
   *     millisecond
   */
  static Instant read(JsonParser parser, Class<?> type, boolean legacy) throws IOException {
    boolean text = parser.hasToken(JsonToken.VALUE_STRING);
    BigDecimal number = text ? new BigDecimal(parser.getText().strip()) : parser.getDecimalValue();
    if (Math.abs((long) number.scale()) > MAX_SCALE) {
      throw Misfit.outOfRange(parser, type, "");
    }
    BigDecimal seconds = legacy ? number.movePointLeft(MILLIS) : number;
    // Jackson itself writes seconds with nine decimals.
    if (!legacy && number.scale() == NANOS && number.abs().compareTo(YEAR_10000) < 0) {
      return instant(seconds);
    }
    for (int digits = legacy ? MILLIS : 0; digits <= NANOS; digits += MILLIS) {
      if (isWithin(number.movePointLeft(digits), YEAR_2001, YEAR_2101)) {
        return instant(number.movePointLeft(digits));
      }
    }
    if (text && !isWithin(number, YEAR_2001, YEAR_2101)) {
      throw new Misfit(
          parser,
          "the digits are no epoch time from 2001 to 2100. For a form such as yyyyMMdd, add @JsonFormat(pattern = ...)");
    }
    if (number.signum() == 0
        || isWithin(seconds, LAST_DAY, YEAR_10000)
        || isPlausible(number, seconds, legacy)) {
      return instant(seconds);
    }
    // Years only, since the log must not quote the payload.
    throw new Misfit(
        parser,
        "the number is ambiguous for %s: as epoch seconds it is %s, as milliseconds %s. For seconds %s; for milliseconds add %s"
            .formatted(
                type.getSimpleName(),
                year(number),
                year(number.movePointLeft(MILLIS)),
                legacy ? "declare an Instant" : "add " + OWN_UNIT,
                legacy ? OWN_UNIT : AS_MILLIS));
  }

  /** A time close to 1970 is far less likely than another unit, a count of days or a plain date. */
  private static boolean isPlausible(BigDecimal number, BigDecimal seconds, boolean legacy) {
    return legacy
        ? seconds.abs().compareTo(YEAR_2286) < 0 && number.abs().compareTo(YEAR_2286) >= 0
        : isWithin(seconds, YEAR_2286.negate(), YEAR_2001)
            && (number.abs().compareTo(MARCH_1973) >= 0 || number.stripTrailingZeros().scale() > 0);
  }

  private static String year(BigDecimal seconds) {
    return seconds.abs().compareTo(YEAR_10000) >= 0
        ? "beyond year 9999"
        : "in " + instant(seconds).atOffset(ZoneOffset.UTC).getYear();
  }

  private static boolean isWithin(BigDecimal value, BigDecimal from, BigDecimal until) {
    return value.compareTo(from) >= 0 && value.compareTo(until) < 0;
  }

  private static Instant instant(BigDecimal seconds) {
    BigDecimal whole = seconds.setScale(0, RoundingMode.FLOOR);
    return Instant.ofEpochSecond(
        whole.longValueExact(), seconds.subtract(whole).movePointRight(NANOS).longValue());
  }
}
