package dev.weir.runtime.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.cfg.PackageVersion;
import dev.weir.Decoder;
import dev.weir.runtime.internal.decode.UndecodableException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@link Binder} and {@code BytesParser} against the same mapper without them. */
class ShortcutsTest {
  private static final int PAYLOADS = 1_500;
  private static final List<String> TEXTS =
      List.of("\"\"", "\"a b!#~\"", "\"é😀\"", "\"a\\\"b\\\\\"", "\"x\\u0041\\n\"", "\"a\u007f\"");
  private static final List<String> ODD = List.of("null", "2.0", "2.5", "[]", "{}", "\"a\tb\"");
  private static final List<String> OTHER_NAMES =
      List.of("extra", "Zone", "zon", "zones", "z\\u006fne", "alias", "detail-type", "count");

  record Plain(String zone, int count, Plain inner, Optional<String> note) {}

  record Annotated(
      @JsonAlias("alias") String zone,
      @JsonProperty(required = true) int count,
      Annotated inner,
      @JsonSetter(nulls = Nulls.AS_EMPTY) String note) {}

  record Reordered(Reordered inner, String note, long count, String zone) {
    Reordered {
      if (count == 7) {
        throw new IllegalArgumentException("seven");
      }
    }
  }

  @JsonIgnoreProperties("extra")
  record Ignoring(String zone, int count, Ignoring inner, @JsonIgnore String note) {}

  record Made(String zone, int count) {
    @JsonCreator
    static Made of(@JsonProperty("count") int count, @JsonProperty("zone") String zone) {
      return new Made(zone, count + 1);
    }
  }

  record Swapped(String zone, String note) {
    @JsonCreator
    Swapped(
        @JsonProperty("note") String note,
        @JsonProperty("count") int count,
        @JsonProperty("zone") String zone) {
      this(zone, note + count);
    }
  }

  @ParameterizedTest
  @ValueSource(
      classes = {
        Plain.class,
        Annotated.class,
        Reordered.class,
        Ignoring.class,
        Made.class,
        Swapped.class
      })
  void aPayloadGivesTheSameValueOrIsRefusedByBoth(Class<?> type) throws Exception {
    Decoder<?> quick = JsonDecoder.of(type);
    Decoder<?> jacksons = JsonDecoder.of(StrictMapper.create(List.of()), type);
    Random random = new Random(1);
    int refused = 0;
    for (int i = 0; i < PAYLOADS; i++) {
      String json = object(random, 2);
      String payload = i % 50 == 0 ? json.substring(0, 1 + random.nextInt(json.length())) : json;
      Optional<Object> expected = decode(jacksons, payload);
      assertThat(decode(quick, payload)).as(payload).isEqualTo(expected);
      refused += expected.isEmpty() ? 1 : 0;
    }
    assertThat(refused).isBetween(PAYLOADS / 20, PAYLOADS * 3 / 4);
  }

  record Address(String city) {}

  static final class Parcel {
    @JsonUnwrapped(prefix = "from_")
    public Address from;

    @JsonUnwrapped(prefix = "to_")
    public Address to;
  }

  /** CI runs this on the oldest Jackson too. */
  @Test
  void anUnwrappedRecordKeepsItsPrefixOrIsRefused() throws Exception {
    byte[] json =
        "{'city':'Bern','from_city':'Oslo','to_city':'Rome'}".replace('\'', '"').getBytes(UTF_8);

    if (PackageVersion.VERSION.getMinorVersion() < 19) {
      assertThatThrownBy(() -> JsonDecoder.of(Parcel.class))
          .isInstanceOf(IllegalStateException.class)
          .hasMessageContaining("needs Jackson 2.19");
    } else {
      Parcel parcel = JsonDecoder.<Parcel>of(Parcel.class).decode(json);
      assertThat(List.of(parcel.from.city(), parcel.to.city())).containsExactly("Oslo", "Rome");
    }
  }

  private static Optional<Object> decode(Decoder<?> decoder, String json) throws Exception {
    try {
      return Optional.of(decoder.decode(json.getBytes(UTF_8)));
    } catch (UndecodableException e) {
      return Optional.empty();
    }
  }

  private static String object(Random random, int depth) {
    List<String> fields = new ArrayList<>();
    add(fields, random, "zone", any(TEXTS, random));
    add(fields, random, "count", Integer.toString(random.nextInt(20)));
    add(fields, random, "inner", depth == 0 ? "null" : object(random, depth - 1));
    add(fields, random, "note", any(TEXTS, random));
    if (random.nextInt(4) == 0) {
      Collections.shuffle(fields, random);
    }
    return "{" + String.join(random.nextBoolean() ? "," : " ,\n ", fields) + "}";
  }

  private static void add(List<String> fields, Random random, String name, String value) {
    if (random.nextInt(12) == 0) {
      fields.add('"' + any(OTHER_NAMES, random) + "\":" + any(TEXTS, random));
    }
    if (random.nextInt(12) != 0) {
      fields.add('"' + name + "\":" + (random.nextInt(30) == 0 ? any(ODD, random) : value));
    }
  }

  private static String any(List<String> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }
}
