package dev.weir.cli.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.cli.input.NdjsonInput.Line;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class NdjsonInputTest {
  /** Reads a byte at a time, so that every mark and line end straddles two reads. */
  private static List<Line> read(byte[] bytes, int limit) throws IOException {
    NdjsonInput input =
        new NdjsonInput(
            new ByteArrayInputStream(bytes) {
              @Override
              public synchronized int read(byte[] buffer, int offset, int length) {
                return super.read(buffer, offset, 1);
              }
            },
            limit);
    List<Line> lines = new ArrayList<>();
    for (Line line = input.next(); line != null; line = input.next()) {
      lines.add(line);
    }
    return lines;
  }

  private static String keyOf(String field, String json) throws Exception {
    return KeyChoice.field(field).keyOf(read(json.getBytes(UTF_8), 1000).get(0));
  }

  @Test
  void dropsOnlyMarksLineEndsAndBlankLines() throws IOException {
    assertThat(read("\ufeff[10]\r\n\r\n \t\n 2 \r\"\u00e9\"".getBytes(UTF_8), 4))
        .allMatch(line -> line.problem() == null)
        .map(line -> line.number() + ":" + new String(line.data(), UTF_8))
        .containsExactly("1:[10]", "4: 2 ", "5:\"\u00e9\"");
  }

  @Test
  void namesBadLinesAndGoesOn() throws IOException {
    assertThat(read("{\"a\":}\n1 2\n\"\u00e9\"\n123456789\n{}x\n{}".getBytes(ISO_8859_1), 8))
        .map(Line::problem)
        .containsExactly(
            "line 1 is not JSON",
            "line 2 holds more than one JSON value",
            "line 3 is not UTF-8",
            "line 4 is longer than 8 bytes",
            "line 5 is not JSON",
            null);
  }

  @Test
  void takesAKeyAsItIsWritten() throws Exception {
    assertThat(keyOf("id", "{\"x\":{\"id\":1},\"id\":1.50}")).isEqualTo("1.50");
    assertThat(keyOf("/x/id", "{\"id\":0,\"x\":{\"id\":\"a\"}}")).isEqualTo("a");
    assertThat(keyOf("a/b", "{\"a/b\":true}")).isEqualTo("true");
  }

  @Test
  void namesALineWithoutAKey() {
    for (String json : List.of("{}", "{\"id\":null}", "{\"id\":\"\"}", "{\"id\":[1]}", "7", "?")) {
      assertThatThrownBy(() -> keyOf("id", json))
          .isInstanceOf(KeyChoice.NoKeyException.class)
          .hasMessageStartingWith("line 1 ");
    }
  }
}
