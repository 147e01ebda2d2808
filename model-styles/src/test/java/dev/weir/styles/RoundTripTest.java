package dev.weir.styles;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import com.fasterxml.jackson.module.kotlin.KotlinModule;
import dev.weir.Decoder;
import dev.weir.runtime.Decoders;
import dev.weir.styles.models.BeanOrder;
import dev.weir.styles.models.BuilderOrder;
import dev.weir.styles.models.DataOrder;
import dev.weir.styles.models.ImmutablesOrder;
import dev.weir.styles.models.KotlinOrder;
import dev.weir.styles.models.RecordOrder;
import dev.weir.styles.models.annotated.ValueOrder;
import java.io.IOException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** What plain Jackson writes, Weir reads back. For a longer run, set weir.seed and weir.values. */
class RoundTripTest {
  private static final long SEED = Long.getLong("weir.seed", 1);
  private static final int VALUES = Integer.getInteger("weir.values", 100);
  private static final List<Class<?>> MODELS =
      List.of(
          RecordOrder.class,
          BeanOrder.class,
          DataOrder.class,
          ValueOrder.class,
          BuilderOrder.class,
          ImmutablesOrder.class,
          KotlinOrder.class);

  enum Writer {
    TIMESTAMPS(true, JsonInclude.Include.ALWAYS),
    TEXT(false, JsonInclude.Include.ALWAYS),
    TIMESTAMPS_NON_NULL(true, JsonInclude.Include.NON_NULL),
    TEXT_NON_NULL(false, JsonInclude.Include.NON_NULL);

    final boolean timestamps;
    final ObjectMapper plain;

    Writer(boolean timestamps, JsonInclude.Include inclusion) {
      this.timestamps = timestamps;
      plain =
          new ObjectMapper()
              .registerModules(
                  new Jdk8Module(), new JavaTimeModule(), new KotlinModule.Builder().build())
              .configure(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS, timestamps)
              .configure(SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS, timestamps)
              .setDefaultPropertyInclusion(
                  JsonInclude.Value.construct(inclusion, JsonInclude.Include.ALWAYS));
    }

    Values newValues() throws IOException {
      // Jackson 2.15 writes this as -1.75, which no reader can tell from that very number.
      String quarterBefore1970 = plain.writeValueAsString(Instant.ofEpochMilli(-250));
      return new Values(SEED, !timestamps, !quarterBefore1970.startsWith("-1.75"));
    }
  }

  static Stream<Arguments> modelsAndWriters() {
    return MODELS.stream()
        .flatMap(model -> Stream.of(Writer.values()).map(writer -> Arguments.of(model, writer)));
  }

  @ParameterizedTest
  @MethodSource("modelsAndWriters")
  void readsBackWhatPlainJacksonWrote(Class<?> model, Writer writer) throws IOException {
    assertThat(faults(model, writer, Decoders.json(model))).isEmpty();
  }

  @Test
  void noticesADecoderThatPassesOverAField() throws IOException {
    // Plain Jackson writes isRefund as "refund", which Lombok's builder does not have.
    ObjectMapper plain =
        Writer.TEXT.plain.copy().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    assertThat(
            faults(
                BuilderOrder.class, Writer.TEXT, json -> plain.readValue(json, BuilderOrder.class)))
        .containsKey("isRefund")
        .doesNotContainKey("id");
  }

  @Test
  void noticesADecoderThatRefusesRecords() throws IOException {
    assertThat(faults(RecordOrder.class, Writer.TEXT, Decoders.json(Integer.class))).isNotEmpty();
  }

  /** Returns the first case of each field that differs, and of each failure. */
  private static Map<String, String> faults(Class<?> model, Writer writer, Decoder<?> decoder)
      throws IOException {
    Map<String, String> faults = new LinkedHashMap<>();
    Values values = writer.newValues();
    for (int i = 0; i < VALUES; i++) {
      Object sent = values.next(model);
      byte[] json = writer.plain.writeValueAsBytes(sent);
      String place = "%s, %s, seed %d, value %d".formatted(model.getSimpleName(), writer, SEED, i);
      Object read;
      try {
        read = decoder.decode(json);
      } catch (Exception e) {
        faults.putIfAbsent(e.toString(), place + ": " + new String(json, UTF_8) + "\n");
        continue;
      }
      Differences.between(sent, read)
          .forEach((path, how) -> faults.putIfAbsent(path, how + " (" + place + ")\n"));
    }
    return faults;
  }
}
