package dev.weir.styles;

import static dev.weir.styles.Decoding.assertDeadLetter;
import static dev.weir.styles.Decoding.assertRefused;
import static dev.weir.styles.Decoding.decode;
import static dev.weir.styles.Decoding.mixIn;
import static dev.weir.styles.Decoding.stdoutOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.annotation.JsonPOJOBuilder;
import com.fasterxml.jackson.databind.exc.InvalidDefinitionException;
import dev.weir.Decoder;
import dev.weir.runtime.Decoders;
import java.util.List;
import lombok.Builder;
import lombok.Data;
import lombok.Value;
import lombok.experimental.Accessors;
import lombok.extern.jackson.Jacksonized;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LombokTest {
  private static final String ORDER = "{'orderId':'o-1'}";
  private static final String NESTED = "{'id':'a','order':{'orderId':'o-1'}}";

  @Data
  @Accessors(fluent = true)
  static class Fluent {
    private String orderId;
  }

  record HasFluent(String id, Fluent order) {}

  @JsonAutoDetect(fieldVisibility = JsonAutoDetect.Visibility.ANY)
  interface AnyField {}

  abstract static class NamedField {
    @JsonProperty String orderId;
  }

  @Value
  @Builder
  @JsonDeserialize(builder = Built.BuiltBuilder.class)
  static class Built {
    String orderId;
  }

  record HasBuilt(String id, Built order) {}

  @JsonPOJOBuilder(withPrefix = "")
  interface NoPrefix {}

  @Data
  static class Refund {
    private String id;
    private boolean isRefund;
  }

  @Value
  @Builder
  @Jacksonized
  static class BuiltRefund {
    String id;
    boolean isRefund;
  }

  @Value
  static class Address {
    String city;
    String street;
  }

  @Data
  static class Guest {
    private String id;
    private Address home;
  }

  abstract static class AddressCreator {
    @JsonCreator
    AddressCreator(@JsonProperty("city") String city, @JsonProperty("street") String street) {}
  }

  @Test
  void refusesFluentAccessors() {
    assertRefused(
        Fluent.class, "Fluent", "orderId", "@JsonAutoDetect(fieldVisibility = ANY)", "mix-in");
  }

  @Test
  void deadLettersNestedFluentAccessorsOnlyWhenSent() throws Exception {
    Decoder<HasFluent> decoder = Decoders.json(HasFluent.class);

    assertDeadLetter(
        decoder, NESTED, "Fluent.orderId", "@JsonAutoDetect(fieldVisibility = ANY)", "mix-in");
    assertThat(decode(decoder, "{'id':'a'}")).isEqualTo(new HasFluent("a", null));
  }

  @ParameterizedTest
  @ValueSource(classes = {AnyField.class, NamedField.class})
  void readsFluentAccessorsWithTheRemedy(Class<?> remedy) throws Exception {
    assertThat(decode(mixIn(Fluent.class, Fluent.class, remedy), ORDER).orderId()).isEqualTo("o-1");
    assertThat(decode(mixIn(HasFluent.class, Fluent.class, remedy), NESTED).order().orderId())
        .isEqualTo("o-1");
  }

  @Test
  void refusesABuilderWithoutItsPrefix() {
    assertRefused(Built.class, "BuiltBuilder", "orderId", "withPrefix", "mix-in");
  }

  @Test
  void deadLettersANestedBuilderWithoutItsPrefix() {
    assertDeadLetter(
        Decoders.json(HasBuilt.class), NESTED, "BuiltBuilder.orderId", "withPrefix", "mix-in");
  }

  @Test
  void readsTheBuilderWithTheRemedy() throws Exception {
    Class<?> builder = Built.BuiltBuilder.class;

    assertThat(decode(mixIn(Built.class, builder, NoPrefix.class), ORDER).getOrderId())
        .isEqualTo("o-1");
    assertThat(decode(mixIn(HasBuilt.class, builder, NoPrefix.class), NESTED).order().getOrderId())
        .isEqualTo("o-1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"isRefund", "refund", "is_refund"})
  void readsABooleanUnderEachOfItsNames(String name) throws Exception {
    String json = "{'id':'a','" + name + "':true}";

    assertThat(decode(Refund.class, json).isRefund()).isTrue();
    assertThat(decode(BuiltRefund.class, json).isRefund()).isTrue();
  }

  @Test
  void refusesAValueWithoutACreator() {
    assertRefused(Address.class, "Address", "@JsonCreator", "@Jacksonized", "mix-in");
  }

  @Test
  void warnsOnceOfAValueInAFieldThatIsSeldomSent() {
    // No other test may use this type, as only its first decoder warns.
    record Host(String id, Address home, List<Address> others) {}

    assertThat(stdoutOf(() -> Decoders.json(Host.class)))
        .singleElement()
        .asString()
        .contains("WARN", "Address", "Host.home", "@JsonCreator", "mix-in");
    assertThat(stdoutOf(() -> Decoders.json(Host.class))).isEmpty();
  }

  @Test
  void isAnOutageOnlyWhenThatValueIsSent() throws Exception {
    Decoder<Guest> decoder = Decoders.json(Guest.class);

    // The type is at fault, so the record waits for the remedy.
    assertThatThrownBy(() -> decode(decoder, "{'id':'a','home':{'city':'Oslo'}}"))
        .isInstanceOf(InvalidDefinitionException.class)
        .hasMessageContaining("Address");
    assertThat(decode(decoder, "{'id':'a','home':null}").getId()).isEqualTo("a");
  }

  @Test
  void readsThatValueWithTheRemedyAndNoWarning() throws Exception {
    assertThat(stdoutOf(() -> mixIn(Guest.class, Address.class, AddressCreator.class))).isEmpty();
    assertThat(
            decode(
                    mixIn(Guest.class, Address.class, AddressCreator.class),
                    "{'home':{'city':'Oslo','street':'Storgata'}}")
                .getHome())
        .isEqualTo(new Address("Oslo", "Storgata"));
  }
}
