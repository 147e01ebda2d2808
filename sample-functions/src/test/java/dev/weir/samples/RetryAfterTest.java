package dev.weir.samples;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpHeaders;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RetryAfterTest {
  private static final Instant NOW = Instant.parse("2030-01-15T12:00:00Z");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          120                           | 120
          Tue, 15 Jan 2030 12:01:30 GMT | 90
          Tue, 15 Jan 2030 11:59:00 GMT | -60
                                        | 0
          soon                          | 0
          -5                            | 0
          1.5                           | 0
          99999999999999999999          | 0
          Tue, 35 Jan 2030 12:01:30 GMT | 0
          """)
  void readsSecondsOrADateAndTakesAnythingElseForNoWait(String value, long seconds) {
    Map<String, List<String>> headers =
        value == null ? Map.of() : Map.of("retry-after", List.of(value));

    assertThat(RetryAfter.in(HttpHeaders.of(headers, (name, any) -> true), NOW))
        .hasSeconds(seconds);
  }
}
