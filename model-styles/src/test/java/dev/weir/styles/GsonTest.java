package dev.weir.styles;

import static dev.weir.styles.Decoding.decode;
import static dev.weir.styles.Decoding.mixIn;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.gson.Gson;
import com.google.gson.annotations.SerializedName;
import lombok.Builder;
import lombok.Data;
import lombok.Getter;
import lombok.Value;
import lombok.extern.jackson.Jacksonized;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GsonTest {
  interface Charge {
    Long getAmount();
  }

  @Data
  static class Bean implements Charge {
    private String id;

    @SerializedName(value = "amt", alternate = "sum")
    private Long amount;
  }

  @Getter
  static class WithoutSetters implements Charge {
    private String id;

    @SerializedName(value = "amt", alternate = "sum")
    private Long amount;
  }

  @Value
  @Builder
  @Jacksonized
  static class Built implements Charge {
    String id;

    @SerializedName(value = "amt", alternate = "sum")
    Long amount;
  }

  record Rec(String id, @SerializedName(value = "amt", alternate = "sum") Long amount)
      implements Charge {
    @Override
    public Long getAmount() {
      return amount;
    }
  }

  abstract static class Renamed {
    @JsonProperty("total")
    Long amount;
  }

  @ParameterizedTest
  @ValueSource(classes = {Bean.class, WithoutSetters.class, Built.class, Rec.class})
  void readsTheNameAndItsAlternate(Class<? extends Charge> type) throws Exception {
    assertThat(decode(type, "{'id':'a','amt':12}").getAmount()).isEqualTo(12);
    assertThat(decode(type, "{'id':'a','sum':12}").getAmount()).isEqualTo(12);
  }

  @ParameterizedTest
  @ValueSource(classes = {Bean.class, WithoutSetters.class, Built.class, Rec.class})
  void stillReadsTheNameThatJacksonWrites(Class<? extends Charge> type) throws Exception {
    assertThat(decode(type, "{'id':'a','amount':12}").getAmount()).isEqualTo(12);
  }

  @Test
  void readsWhatGsonWrote() throws Exception {
    Rec sent = new Rec("a", 12L);

    assertThat(decode(Rec.class, new Gson().toJson(sent))).isEqualTo(sent);
  }

  @Test
  void prefersTheNameOnAMixIn() throws Exception {
    assertThat(
            decode(mixIn(Bean.class, Bean.class, Renamed.class), "{'total':7,'amt':12}")
                .getAmount())
        .isEqualTo(7);
  }
}
