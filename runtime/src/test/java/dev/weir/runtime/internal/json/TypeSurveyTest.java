package dev.weir.runtime.internal.json;

import static dev.weir.runtime.internal.decode.Payloads.assertUndecodable;
import static dev.weir.runtime.internal.decode.Payloads.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.amazonaws.services.lambda.runtime.events.ScheduledEvent;
import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.exc.InvalidDefinitionException;
import dev.weir.Decoder;
import dev.weir.runtime.Decoders;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.EnumMap;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Types that Jackson cannot read, or only in part, and the remedies that the messages give. */
class TypeSurveyTest {
  static class Hidden {
    String orderId;
  }

  static class Half {
    public String id;
    String note;
    transient String cache;
    @JsonIgnore String password;
  }

  static class Fixed {
    final String a;
    final String b;

    Fixed(String a, String b) {
      this.a = a;
      this.b = b;
    }
  }

  sealed interface Shape {}

  record Dot() implements Shape {}

  record Holder(String id, Hidden hidden, Fixed fixed, Shape shape) {}

  record Open(Object any, JsonNode tree) {}

  @JsonAutoDetect(fieldVisibility = Visibility.ANY)
  interface AllFields {}

  @JsonIgnoreProperties("note")
  interface WithoutNote {}

  static class FixedCreator {
    @JsonCreator
    @SuppressWarnings("UnusedVariable") // A mix-in's constructor only lends its annotations.
    FixedCreator(@JsonProperty("a") String a, @JsonProperty("b") String b) {}
  }

  private static <T> Decoder<T> with(Class<?> mixIn, Class<T> type) {
    return Decoders.json(Decoders.mapper().addMixIn(type, mixIn), type);
  }

  private static String printedBy(Runnable code) {
    PrintStream before = System.out;
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    System.setOut(new PrintStream(printed, true, UTF_8));
    try {
      code.run();
    } finally {
      System.setOut(before);
    }
    return printed.toString(UTF_8);
  }

  @Test
  void aTypeOfWhichJacksonSetsNoFieldIsRefused() throws Exception {
    assertThatIllegalStateException()
        .isThrownBy(() -> Decoders.json(Hidden.class))
        .withMessageContainingAll("Hidden", "orderId", "fieldVisibility = ANY", "mix-in");
    assertThatIllegalStateException()
        .isThrownBy(() -> Decoders.json(new TypeReference<List<Hidden>>() {}));

    assertThat(with(AllFields.class, Hidden.class).decode(json("{'orderId':'o-1'}")).orderId)
        .isEqualTo("o-1");
  }

  @Test
  void aTypeThatCannotBeConstructedIsRefused() throws Exception {
    assertThatIllegalStateException()
        .isThrownBy(() -> Decoders.json(Shape.class))
        .withMessageContainingAll("Shape", "@JsonSubTypes");
    assertThatIllegalStateException()
        .isThrownBy(() -> Decoders.json(Fixed.class))
        .withMessageContainingAll("Fixed", "@JsonCreator");

    assertThat(with(FixedCreator.class, Fixed.class).decode(json("{'a':'1','b':'2'}")).b)
        .isEqualTo("2");
  }

  @Test
  void aFieldThatCannotBeSetCostsOnlyTheRecordsThatNameIt() throws Exception {
    Decoder<Half> halves = Decoders.json(Half.class);
    byte[] noted = json("{'id':'a','note':'secret'}");

    assertThat(halves.decode(json("{'id':'a','cache':'c','password':'p','other':1}")).id)
        .isEqualTo("a");
    assertUndecodable(() -> halves.decode(noted), "cannot set " + Half.class.getName() + ".note");
    assertThat(with(AllFields.class, Half.class).decode(noted).note).isEqualTo("secret");
    assertThat(with(WithoutNote.class, Half.class).decode(noted).note).isNull();
  }

  static class Flat {
    @JsonUnwrapped(prefix = "to_")
    public Half half;
  }

  @Test
  void soDoesOneThatIsUnwrapped() throws Exception {
    Decoder<Flat> flats = Decoders.json(Flat.class);

    assertThat(flats.decode(json("{'to_id':'a','note':'n'}")).half.id).isEqualTo("a");
    assertUndecodable(() -> flats.decode(json("{'to_note':'secret'}")), "Flat.half.note");
  }

  @Test
  void nestedTypesThatCannotBeReadGiveOneWarning() throws Exception {
    ObjectMapper mapper = Decoders.mapper();

    assertThat(printedBy(() -> Decoders.json(mapper, Holder.class)))
        .hasLineCount(1)
        .contains("WARN", "Holder.hidden", "Holder.fixed", "Holder.shape");
    assertThat(printedBy(() -> Decoders.json(mapper, Open.class))).isEmpty();

    Decoder<Holder> holders = Decoders.json(Holder.class);
    assertThat(holders.decode(json("{'id':'a','fixed':null}")).id()).isEqualTo("a");
    assertUndecodable(() -> holders.decode(json("{'hidden':{'orderId':'secret'}}")), "cannot set");
    assertThatThrownBy(() -> holders.decode(json("{'fixed':{'a':'1'}}")))
        .as("an outage")
        .isInstanceOf(InvalidDefinitionException.class);
  }

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type", visible = true)
  @JsonSubTypes({
    @JsonSubTypes.Type(value = Pet.class, name = "pet"),
    @JsonSubTypes.Type(value = Cat.class, name = "cat")
  })
  interface Animal {}

  interface Pet extends Animal {}

  static class Cat implements Pet {
    final String type = "cat";
    public String name;
  }

  @Test
  void aTypeIdNeedsNoSetterAndOneThatIsAbstractIsTheRecordsFault() throws Exception {
    Decoder<Animal> animals = Decoders.json(Animal.class);

    assertThat(animals.decode(json("{'type':'cat','name':'a'}"))).extracting("name").isEqualTo("a");
    assertUndecodable(() -> animals.decode(json("{'type':'pet','name':'a'}")), "expected Pet");
  }

  @Test
  void aDecoderThatIsMadeForEachRecordWarnsOnce() {
    record Seldom(Fixed fixed) {}

    assertThat(printedBy(() -> Decoders.json(Seldom.class))).contains("WARN");
    assertThat(printedBy(() -> Decoders.json(Seldom.class))).isEmpty();
  }

  @Test
  void aMapperFromElsewhereIsNotSurveyed() {
    assertThat(Decoders.json(new ObjectMapper(), Hidden.class)).isNotNull();
  }

  enum Size {
    SMALL
  }

  record Sized(EnumMap<Size, Integer> bySize) {}

  @Test
  void whatOneRecordProvokesIsNoOutage() {
    assertUndecodable(
        () -> Decoders.json(Sized.class).decode(json("{'bySize':'secret'}")), "$.bySize");
  }

  @Test
  void anEventClassOfAwsBinds() throws Exception {
    ScheduledEvent event =
        Decoders.json(ScheduledEvent.class)
            .decode(json("{'id':'e','detail-type':'t','time':'2024-03-10T08:00:00Z','detail':{}}"));

    assertThat(event.getDetailType()).isEqualTo("t");
    assertThat(event).extracting("time.millis").isEqualTo(1_710_057_600_000L);
  }
}
