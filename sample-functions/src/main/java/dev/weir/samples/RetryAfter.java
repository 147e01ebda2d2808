package dev.weir.samples;

import static java.time.format.DateTimeFormatter.RFC_1123_DATE_TIME;

import java.net.http.HttpHeaders;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;

/** Reads HTTP's {@code Retry-After}, which is a number of seconds or a date. */
final class RetryAfter {
  private RetryAfter() {}

  /** Returns the wait. It is zero if the header is missing or broken, which leaves it to Weir. */
  static Duration in(HttpHeaders headers, Instant now) {
    String value = headers.firstValue("Retry-After").orElse("");
    if (value.matches("\\d{1,18}")) {
      return Duration.ofSeconds(Long.parseLong(value));
    }
    try {
      return Duration.between(now, RFC_1123_DATE_TIME.parse(value, Instant::from));
    } catch (DateTimeParseException broken) {
      return Duration.ZERO;
    }
  }
}
