package dev.weir.styles;

import static dev.weir.styles.Decoding.assertDeadLetter;
import static dev.weir.styles.Decoding.assertRefused;
import static dev.weir.styles.Decoding.decode;
import static dev.weir.styles.Decoding.mixIn;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.module.kotlin.KotlinModule;
import dev.weir.Decoder;
import dev.weir.runtime.Decoders;
import dev.weir.styles.models.KotlinBooking;
import dev.weir.styles.models.KotlinStay;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KotlinTest {
  static final LocalDate NIGHT = LocalDate.of(2030, 1, 15);

  @ParameterizedTest
  @ValueSource(strings = {"bookingId", "booking_id"})
  void givesAbsentFieldsTheirDefaults(String name) throws Exception {
    assertThat(decode(KotlinBooking.class, "{'" + name + "':'b','night':'2030-01-15'}"))
        .isEqualTo(new KotlinBooking("b", NIGHT, 2, "EUR", null));
  }

  @ParameterizedTest
  @ValueSource(strings = {"{'bookingId':'b','night':null}", "{'bookingId':'b'}"})
  void namesTheTypeOfAFieldThatMustNotBeNull(String json) {
    assertDeadLetter(Decoders.json(KotlinBooking.class), json, "$.night", "expected LocalDate");
    assertDeadLetter(
        Decoders.json(KotlinStay.class),
        "{'booking':" + json + "}",
        "$.booking.night",
        "expected LocalDate");
  }

  @Test
  void doesNotTakeANullForTheDefault() {
    Decoder<KotlinBooking> decoder = Decoders.json(KotlinBooking.class);

    assertDeadLetter(
        decoder,
        "{'bookingId':'b','night':'2030-01-15','currency':null}",
        "$.currency",
        "expected String");
    assertDeadLetter(
        decoder,
        "{'bookingId':'b','night':'2030-01-15','guests':null}",
        "$.guests",
        "expected int");
  }

  @Test
  void refusesADataClassWithoutItsModule() throws Exception {
    runWithoutTheModule(Refused.class);
  }

  @Test
  void readsItWithoutItsModuleThroughAMixIn() throws Exception {
    runWithoutTheModule(Remedied.class);
  }

  public static class Refused implements Callable<Void> {
    @Override
    public Void call() {
      assertRefused(
          KotlinBooking.class, "KotlinBooking", "jackson-module-kotlin", "@JsonCreator", "mix-in");
      return null;
    }
  }

  public static class Remedied implements Callable<Void> {
    abstract static class Creator {
      @JsonCreator
      Creator(
          @JsonProperty("bookingId") String bookingId,
          @JsonProperty("night") LocalDate night,
          @JsonProperty("guests") int guests,
          @JsonProperty("currency") String currency,
          @JsonProperty("note") String note) {}
    }

    @Override
    public Void call() throws Exception {
      assertThat(
              decode(
                  mixIn(KotlinBooking.class, KotlinBooking.class, Creator.class),
                  "{'bookingId':'b','night':'2030-01-15','guests':1,'currency':'NOK'}"))
          .isEqualTo(new KotlinBooking("b", NIGHT, 1, "NOK", null));
      return null;
    }
  }

  private static void runWithoutTheModule(Class<? extends Callable<Void>> check) throws Exception {
    List<URL> rest = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
      if (!entry.contains("jackson-module-kotlin")) {
        rest.add(Path.of(entry).toUri().toURL());
      }
    }
    try (URLClassLoader loader =
        new URLClassLoader(rest.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      assertThatThrownBy(() -> loader.loadClass(KotlinModule.class.getName()))
          .isInstanceOf(ClassNotFoundException.class);
      ((Callable<?>) loader.loadClass(check.getName()).getConstructor().newInstance()).call();
    }
  }
}
