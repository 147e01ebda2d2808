package dev.weir.runtime.internal.decode;

import static dev.weir.runtime.internal.decode.Payloads.assertUndecodable;
import static dev.weir.runtime.internal.decode.Payloads.concat;
import static dev.weir.runtime.internal.decode.Payloads.gzip;
import static dev.weir.runtime.internal.decode.Payloads.json;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.runtime.internal.Mutations;
import dev.weir.runtime.internal.json.JsonDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonSplitterTest {
  private static final BuiltInDecoder<Object> DECODER = JsonDecoder.of(Object.class);
  private static final List<String> VALUES =
      List.of(
          "{'a':1}",
          "{'é':'}\\n{\\''}",
          "[]",
          "{\n  'a': [\n    {'b':2}\n  ]\n}",
          "'text'",
          "-1.5",
          "7",
          "true");
  private static final List<String> GAPS = List.of("\n", "\r\n", "\n\n", " ", "\n\t");

  @Test
  void aSingleValueIsTheOriginalArray() {
    for (byte[] data : List.of(json("\uFEFF {'a':1}\r\n"), gzip(json("[1,\n2]")), json("1"))) {
      assertThat(DECODER.split(data)).singleElement().isSameAs(data);
      assertThat(DECODER.decodeIfSingle(DECODER.unwrap(data))).isNotNull();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'a':1}{'a':2}",
        "\uFEFF{'a':1}\r\n\r\n{'a':2}\r\n",
        "\uFEFF{'a':1}\n\uFEFF\n{'a':2}",
        "{'a':1}\n\uFEFF{'a':2}"
      })
  void severalValuesAreSeveralParts(String text) {
    assertThat(parts(json(text))).containsExactly("{'a':1}", "{'a':2}");
    assertThat(parts(gzip(json(text)))).containsExactly("{'a':1}", "{'a':2}");
    assertThat(DECODER.decodeIfSingle(json(text))).isNull();
  }

  @Test
  void aBrokenLineCostsItsNeighboursNothing() {
    assertThat(parts(json("{'a':1}\r\n{'a':\r\noops\r\n{'a':2}{'a':3}\r\n{'a")))
        .containsExactly("{'a':1}", "{'a':", "oops", "{'a':2}", "{'a':3}", "{'a");
    assertThat(parts(json("a':1}\n{'a':2}\n"))).containsExactly("a':1}", "{'a':2}");
    assertThat(parts(json("1\n" + "[".repeat(600) + "\n2"))).hasSize(3);
  }

  @Test
  void whatIsIndentedBelowABrokenLineStaysWithIt() {
    assertThat(parts(json("{'a':1}\n{'list': [oops,\n  {'a':2}\n{'a':3}")))
        .containsExactly("{'a':1}", "{'list': [oops,\n  {'a':2}", "{'a':3}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        " \n",
        "{'a':1}xyz",
        "{'a':1}{'a':2}xyz",
        "[\n{'a':1},\n{'a':2}",
        "{\n'a'",
        "{\n'a': oops,\n'b':\n{'a':2}\n}",
        "{\n  'a': oops,\n  'b': [\n    {'a':2}"
      })
  void otherBrokenTextIsUndecodableAsAWhole(String text) {
    byte[] data = json(text);
    assertThat(DECODER.split(data)).singleElement().isSameAs(data);
    assertUndecodable(() -> DECODER.decode(data), "");
  }

  @Test
  void textThatCannotBeCutSafelyIsUndecodableAsAWhole() {
    for (byte[] data : List.of("1\n2\n".getBytes(UTF_16), concat(json("1\n"), gzip(json("2 3"))))) {
      assertThat(DECODER.split(data)).singleElement().isSameAs(data);
      assertUndecodable(() -> DECODER.decode(data), "trailing");
    }
  }

  @Test
  void limitsTheParts() {
    assertThat(DECODER.split(json("{}".repeat(100_000)))).hasSize(100_000);
    assertUndecodable(() -> DECODER.split(json("{}".repeat(100_001))), "more than 100000");
  }

  @Test
  void givesBackTheValuesThatWereJoined() {
    for (int seed = 0; seed < 500; seed++) {
      Random random = new Random(seed);
      List<String> values = values(random);
      assertThat(parts(join(values, random))).as("seed %d", seed).isEqualTo(values);
    }
  }

  @Test
  void damagedTextLosesNoByteAndEachPartSplitsIntoItself() {
    for (int seed = 0; seed < 10_000; seed++) {
      Random random = new Random(seed);
      byte[] data = Mutations.mutate(join(values(random), random), random);
      List<byte[]> parts = DECODER.split(data);

      assertThat(withoutSpace(concat(parts.toArray(byte[][]::new))))
          .as("seed %d", seed)
          .isEqualTo(withoutSpace(data));
      for (byte[] part : parts) {
        assertThat(DECODER.split(part)).as("seed %d", seed).singleElement().isSameAs(part);
      }
      if (DECODER.decodeIfSingle(DECODER.unwrap(data)) != null) {
        assertThat(parts).as("seed %d", seed).hasSize(1);
      }
    }
  }

  private static List<String> values(Random random) {
    List<String> values = new ArrayList<>();
    for (int left = 2 + random.nextInt(5); left > 0; left--) {
      values.add(VALUES.get(random.nextInt(VALUES.size())));
    }
    return values;
  }

  private static byte[] join(List<String> values, Random random) {
    StringBuilder text = new StringBuilder();
    for (String value : values) {
      boolean backToBack = value.endsWith("}") && random.nextBoolean();
      text.append(value).append(backToBack ? "" : GAPS.get(random.nextInt(GAPS.size())));
    }
    return json(text.toString());
  }

  private static String withoutSpace(byte[] text) {
    return new String(text, ISO_8859_1).replaceAll("[ \t\r\n\0]", "");
  }

  private static List<String> parts(byte[] data) {
    return DECODER.split(data).stream()
        .map(part -> new String(part, UTF_8).replace('"', '\''))
        .toList();
  }
}
