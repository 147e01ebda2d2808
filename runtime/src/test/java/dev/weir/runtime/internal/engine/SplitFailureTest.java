package dev.weir.runtime.internal.engine;

import static dev.weir.runtime.internal.engine.Scripted.texts;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Decoder;
import dev.weir.HandlerOptions;
import dev.weir.runtime.KinesisBatchHandler;
import java.io.IOException;
import java.time.Duration;
import java.util.AbstractList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Kotlin and Lombok let {@code split} throw a checked exception. */
class SplitFailureTest {
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  private static <E extends Exception> byte[] throwUnchecked(Exception checked) throws E {
    throw (E) checked;
  }

  private record Sneaky(boolean onDemand) implements Decoder<String> {
    @Override
    public String decode(byte[] data) {
      return new String(data, UTF_8);
    }

    @Override
    public List<byte[]> split(byte[] data) {
      List<byte[]> parts =
          new AbstractList<>() {
            @Override
            public byte[] get(int index) {
              return decode(data).equals("B1") ? throwUnchecked(new IOException()) : data;
            }

            @Override
            public int size() {
              return 1;
            }
          };
      return onDemand ? parts : List.copyOf(parts);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCheckedExceptionCostsOnlyItsRecordALetter(boolean onDemand) {
    List<String> handled = new CopyOnWriteArrayList<>();
    var handler =
        KinesisBatchHandler.of(
            new Sneaky(onDemand),
            HandlerOptions.defaults(),
            record -> handled.add(record.payload()));

    Tool result =
        new Tool(Duration.ofMinutes(1), new LetterBox())
            .invoke(handler, Scripted.event("A1 B1 C1").toJson());

    assertThat(result.reported()).isEmpty();
    assertThat(texts(result.deadLetters())).containsExactly("B1");
    assertThat(handled).containsExactly("A1", "C1");
  }
}
