package dev.weir.runtime.internal.json;

import static dev.weir.runtime.internal.decode.Payloads.assertUndecodable;
import static dev.weir.runtime.internal.decode.Payloads.gzip;
import static dev.weir.runtime.internal.decode.Payloads.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.exc.InvalidDefinitionException;
import dev.weir.Decoder;
import dev.weir.runtime.Decoders;
import dev.weir.runtime.internal.decode.BuiltInDecoder;
import dev.weir.runtime.internal.decode.UndecodableException;
import java.lang.reflect.RecordComponent;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonDecoderTest {
  record Stay(String guest, int nights) {
    Stay {
      if (nights < 0) {
        throw new IllegalArgumentException(guest);
      }
    }
  }

  @SuppressWarnings("ArrayRecordComponent")
  record Fields(
      Integer count,
      Long total,
      Byte small,
      Float ratio,
      Double price,
      double[] series,
      Boolean paid,
      DayOfWeek day,
      LocalDate date,
      Instant at,
      OffsetDateTime offset,
      ZonedDateTime zoned,
      Duration took,
      @JsonFormat(without = JsonFormat.Feature.READ_DATE_TIMESTAMPS_AS_NANOSECONDS) Instant millis,
      @JsonFormat(pattern = "dd.MM.yyyy") LocalDate german,
      Map<LocalDate, Integer> byDate,
      Map<String, List<Stay>> stays) {}

  record Reading(double value, byte level) {}

  record Node(Node next) {}

  record Unbindable(Runnable task) {}

  record NeedsMissingClass(int value) {
    NeedsMissingClass {
      if (value > 0) {
        throw new NoClassDefFoundError("a library");
      }
    }
  }

  private static final Decoder<Stay> STAYS = Decoders.json(Stay.class);
  private static final Decoder<Fields> FIELDS = Decoders.json(Fields.class);

  @Test
  void bindsRecordsAndIgnoresUnknownFields() throws Exception {
    byte[] data = json("{'guest':'Zoë','new':{'nights':9},'nights':2}");
    assertThat(STAYS.decode(data)).isEqualTo(new Stay("Zoë", 2));
    assertThat(STAYS.decode(gzip(data))).isEqualTo(new Stay("Zoë", 2));
    assertThat(Decoders.json(new TypeReference<List<Stay>>() {}).decode(json("[{'nights':1}]")))
        .containsExactly(new Stay(null, 1));
  }

  @Test
  void aRepeatedFieldIsNotTakenForAFaultOfTheType() {
    assertUndecodable(
        () -> STAYS.decode(json("{'guest':'a','nights':1,'nights':2}")),
        "$.nights: the field is repeated");
  }

  @Test
  void anyValueInAnyFieldBindsOrIsUndecodable() {
    String values =
        "null true 0 -1 1e99 1.5 99999999999999999999 '' 'secret' [] [[]] [null] ['secret'] [1,2,3]"
            + " [9999999999,99,99] {} {'secret':null} {'secret':[{'secret':{}}]} {'secret':secret}";
    for (RecordComponent field : Fields.class.getRecordComponents()) {
      for (String value : values.split(" ", -1)) {
        byte[] data = json("{'" + field.getName() + "':" + value + "}");
        Throwable thrown = catchThrowable(() -> FIELDS.decode(data));
        if (thrown != null) {
          assertThat(thrown)
              .as("%s for %s", value, field.getName())
              .isInstanceOf(UndecodableException.class)
              .hasMessageNotContaining("secret");
        }
      }
    }
  }

  @Test
  void bindsTimesAndKeepsTheirOffsets() throws Exception {
    Fields fields =
        FIELDS.decode(
            json(
                """
                {'date':'2026-03-01', 'at':1700000000.5, 'offset':'2026-03-01T10:00+05:30',
                 'zoned':'2026-03-01T10:00+01:00[Europe/Paris]', 'took':'PT2S',
                 'millis':1700000000500, 'german':'01.03.2026', 'byDate':{'2026-03-01':1}}
                """));
    assertThat(fields.date()).isEqualTo("2026-03-01").isEqualTo(fields.german());
    assertThat(fields.at()).isEqualTo("2023-11-14T22:13:20.500Z").isEqualTo(fields.millis());
    assertThat(fields.offset()).hasToString("2026-03-01T10:00+05:30");
    assertThat(fields.zoned()).hasToString("2026-03-01T10:00+01:00[Europe/Paris]");
    assertThat(fields.took()).hasSeconds(2);
    assertThat(fields.byDate()).containsOnlyKeys(fields.date());
  }

  @Test
  void acceptsExtremesThatAreMeant() throws Exception {
    Fields fields =
        FIELDS.decode(
            json("{'date':'+10000-01-01','price':'-Infinity','small':-128,'ratio':null}"));
    assertThat(fields.date()).hasYear(10_000);
    assertThat(fields.price()).isEqualTo(Double.NEGATIVE_INFINITY);
    assertThat(fields.small()).isEqualTo(Byte.MIN_VALUE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          `` | the payload is empty
          null | the payload is null
          secret | not valid JSON near byte
          {'guest':'secret | truncated
          {'nights':1} secret | trailing
          {'nights':1}{'nights':2} | trailing
          'secret' | $: expected Stay
          [{'nights':1}] | $: expected Stay, found an array
          {'nights':1.5} | $.nights: expected int, found a decimal number
          {'nights':null} | $.nights: expected int, found null
          {'guest':'secret'} | $.nights: expected int, found nothing
          {'nights':''} | $.nights: expected int
          {'nights':'null'} | $.nights: expected int
          {'nights':'secret'} | $.nights: expected int, found text
          {'nights':true} | $.nights: expected int, found a boolean
          {'nights':2147483648} | $.nights: the number is out of range for int
          {'guest':'secret','nights':-1} | creating Stay threw IllegalArgumentException
          """)
  void refusesWhatIsNotOneWholeValue(String text, String reason) {
    assertUndecodable(() -> STAYS.decode(json(text)), reason);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'count':'' | $.count: expected Integer
          'count':' ' | $.count: expected Integer
          'price':'' | $.price: expected Double
          'paid':'' | $.paid: expected Boolean
          'date':'' | $.date: expected LocalDate
          'date':' ' | $.date: expected LocalDate
          'at':'' | $.at: expected Instant
          'day':'' | $.day: expected DayOfWeek
          'day':1 | $.day: expected DayOfWeek
          'day':'1' | $.day: expected DayOfWeek
          'paid':1 | $.paid: expected Boolean
          'date':'2026-02-30' | $.date: expected LocalDate
          'total':9223372036854775808 | out of range for long
          'small':200 | out of range for Byte
          'ratio':1e39 | out of range for Float
          'price':1e999 | out of range for Double
          'series':[1,1e999] | out of range for double[]
          'at':1e999999999 | out of range for Instant
          'offset':170000000000000 | beyond year 9999
          'millis':1700000000000000 | beyond year 9999
          'took':1e99 | out of range for Duration
          'took':3600000000 | what unit a Duration is in
          'date':20260301 | beyond year 9999
          'byDate':{'secret':1} | $.byDate
          'stays':{'secret':[{'nights':1},{}]} | $.stays.*[1].nights
          """)
  void refusesWhatWouldBeMisread(String field, String reason) {
    assertUndecodable(() -> FIELDS.decode(json("{" + field + "}")), reason);
  }

  record Spans(
      @JsonFormat(pattern = "MICROS") Duration micros,
      @JsonFormat(shape = JsonFormat.Shape.NUMBER) Duration whole,
      Duration fraction,
      Duration none) {}

  @Test
  void aNumberIsADurationWhereItsUnitIsKnown() throws Exception {
    byte[] spans = json("{'micros':3600000000,'whole':60,'fraction':1.500000000,'none':0}");

    assertThat(Decoders.json(Spans.class).decode(spans))
        .isEqualTo(
            new Spans(
                Duration.ofHours(1),
                Duration.ofMinutes(1),
                Duration.ofMillis(1500),
                Duration.ZERO));
  }

  @Test
  void rangeChecksKeepPrimitivesRequired() throws Exception {
    Decoder<Reading> readings = Decoders.json(Reading.class);
    assertThat(readings.decode(json("{'value':2,'level':3}"))).isEqualTo(new Reading(2, (byte) 3));
    assertUndecodable(() -> readings.decode(json("{'level':3}")), "$.value: expected double");
    assertUndecodable(() -> readings.decode(json("{'value':2,'level':null}")), "$.level");
  }

  @Test
  void aUsersMapperKeepsItsSettings() throws Exception {
    ObjectMapper mapper = new ObjectMapper().enable(JsonParser.Feature.ALLOW_COMMENTS);
    Decoder<Stay> stays = Decoders.json(mapper, Stay.class);
    assertThat(stays.decode(json("{'nights':1.5}")).nights()).isEqualTo(1);
    assertThat(stays.split(json("{/* one */} /* two */ {}"))).hasSize(2);
    assertUndecodable(() -> stays.decode(json("{'secret':1}")), "$.*: the mapper does not allow");

    Decoder<JsonNode> trees = Decoders.json(mapper, new TypeReference<JsonNode>() {});
    assertUndecodable(() -> trees.decode(json("null")), "null");
    assertUndecodable(() -> trees.decode(json("")), "empty");
    assertUndecodable(() -> trees.decode(json("{} {}")), "trailing");
  }

  @Test
  void aFaultOfTheTypeIsNotPoison() {
    BuiltInDecoder<Unbindable> decoder = JsonDecoder.of(Unbindable.class);
    assertThat(decoder.decodeIfSingle(json("{'task':{}}"))).isNull();
    assertThatThrownBy(() -> decoder.decode(json("{'task':{}}")))
        .isInstanceOf(InvalidDefinitionException.class);
    assertThatThrownBy(() -> Decoders.json(NeedsMissingClass.class).decode(json("{'value':1}")))
        .isInstanceOf(NoClassDefFoundError.class);
  }

  @Test
  void bindsUpToTheNestingLimitOnASmallStack() throws Exception {
    Decoder<Node> nodes = Decoders.json(Node.class);
    String deepest = "{'next':".repeat(250) + "null" + "}".repeat(250);
    FutureTask<Node> task = new FutureTask<>(() -> nodes.decode(json(deepest)));
    new Thread(null, task, "small stack", 1 << 20).start();

    assertThat(task.get().next()).isNotNull();
    assertUndecodable(() -> nodes.decode(json("{'next':" + deepest + "}")), "nested more than 250");
    assertUndecodable(() -> nodes.decode(json("{'x':" + "[".repeat(9999))), "nested more than 250");
  }

  @Test
  void limitsTheLengthOfANumber() {
    assertUndecodable(
        () -> FIELDS.decode(json("{'price':" + "9".repeat(5000) + "}")), "length limit");
  }
}
