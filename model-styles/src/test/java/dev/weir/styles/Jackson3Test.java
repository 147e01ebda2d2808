package dev.weir.styles;

import static dev.weir.styles.Decoding.assertRefused;
import static dev.weir.styles.Decoding.decode;
import static dev.weir.styles.Decoding.mixIn;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.annotation.JsonNaming;
import dev.weir.runtime.Decoders;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import lombok.Data;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jackson 3's classes have their full names here, and the imported ones are those of Jackson 2. */
class Jackson3Test {
  static class Cents3 extends tools.jackson.databind.ValueDeserializer<BigDecimal> {
    @Override
    public BigDecimal deserialize(
        tools.jackson.core.JsonParser parser,
        tools.jackson.databind.DeserializationContext context) {
      return BigDecimal.valueOf(parser.getLongValue(), 2);
    }
  }

  static class Cents2 extends JsonDeserializer<BigDecimal> {
    @Override
    public BigDecimal deserialize(JsonParser parser, DeserializationContext context)
        throws IOException {
      return BigDecimal.valueOf(parser.getLongValue(), 2);
    }
  }

  record Price(
      @tools.jackson.databind.annotation.JsonDeserialize(using = Cents3.class) BigDecimal cents) {}

  @Data
  static class PriceBean {
    @tools.jackson.databind.annotation.JsonDeserialize(using = Cents3.class)
    private BigDecimal cents;
  }

  record Basket(Map<String, List<Optional<Price>>> prices) {}

  record Shop(Basket basket) {}

  @tools.jackson.databind.annotation.JsonNaming(
      tools.jackson.databind.PropertyNamingStrategies.LowerDotCaseStrategy.class)
  record Guest(String guestId) implements Visitor {}

  record Party(Guest[] guests) {}

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
  @JsonSubTypes(@JsonSubTypes.Type(value = Guest.class, name = "guest"))
  interface Visitor {}

  record Visit(Visitor visitor) {}

  interface CentsInJackson2 {
    @JsonDeserialize(using = Cents2.class)
    BigDecimal cents();
  }

  abstract static class CentsFieldInJackson2 {
    @JsonDeserialize(using = Cents2.class)
    BigDecimal cents;
  }

  @JsonNaming(PropertyNamingStrategies.LowerDotCaseStrategy.class)
  interface NamingInJackson2 {}

  @ParameterizedTest
  @ValueSource(classes = {Price.class, PriceBean.class, Basket.class, Shop.class})
  void refusesItsDeserializerAtAnyDepth(Class<?> type) {
    assertRefused(type, "Price", "Jackson 3", JsonDeserialize.class.getName(), "mix-in");
    // The field, or its setter.
    assertThatThrownBy(() -> Decoders.json(type)).message().containsIgnoringCase("cents");
  }

  @ParameterizedTest
  @ValueSource(classes = {Guest.class, Party.class, Visitor.class, Visit.class})
  void refusesItsNamingAtAnyDepth(Class<?> type) {
    assertRefused(type, "Guest", "Jackson 3", JsonNaming.class.getName(), "mix-in");
  }

  @Test
  void convertsInARecordWithTheRemedy() throws Exception {
    Shop shop =
        decode(
            mixIn(Shop.class, Price.class, CentsInJackson2.class),
            "{'basket':{'prices':{'a':[{'cents':12}]}}}");

    assertThat(shop.basket().prices().get("a"))
        .containsExactly(Optional.of(new Price(new BigDecimal("0.12"))));
  }

  @Test
  void convertsInABeanWithTheRemedy() throws Exception {
    assertThat(
            decode(
                    mixIn(PriceBean.class, PriceBean.class, CentsFieldInJackson2.class),
                    "{'cents':12}")
                .getCents())
        .isEqualTo("0.12");
  }

  @Test
  void renamesWithTheRemedy() throws Exception {
    assertThat(
            decode(
                    mixIn(Party.class, Guest.class, NamingInJackson2.class),
                    "{'guests':[{'@type':'guest','guest.id':'g'}]}")
                .guests())
        .containsExactly(new Guest("g"));
  }
}
