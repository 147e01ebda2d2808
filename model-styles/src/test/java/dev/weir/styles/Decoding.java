package dev.weir.styles;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Decoder;
import dev.weir.PoisonRecordException;
import dev.weir.runtime.Decoders;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;

/** What the tests of single cases share. Their JSON has single quotes, to be readable. */
final class Decoding {
  private Decoding() {}

  static <T> T decode(Class<T> type, String json) throws Exception {
    return decode(Decoders.json(type), json);
  }

  static <T> T decode(Decoder<T> decoder, String json) throws Exception {
    return decoder.decode(json.replace('\'', '"').getBytes(UTF_8));
  }

  /** Follows the remedy for a class that is not the user's. */
  static <T> Decoder<T> mixIn(Class<T> payload, Class<?> target, Class<?> mixIn) {
    return Decoders.json(Decoders.mapper().addMixIn(target, mixIn), payload);
  }

  static void assertRefused(Class<?> type, String... words) {
    assertThatThrownBy(() -> Decoders.json(type))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContainingAll(words);
  }

  static void assertDeadLetter(Decoder<?> decoder, String json, String... words) {
    assertThatThrownBy(() -> decode(decoder, json))
        .isInstanceOf(PoisonRecordException.class)
        .hasMessageContainingAll(words);
  }

  static List<String> stdoutOf(Runnable action) {
    PrintStream before = System.out;
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    System.setOut(new PrintStream(printed, true, UTF_8));
    try {
      action.run();
    } finally {
      System.setOut(before);
    }
    return printed.toString(UTF_8).lines().toList();
  }
}
