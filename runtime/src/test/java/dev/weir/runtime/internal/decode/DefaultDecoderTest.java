package dev.weir.runtime.internal.decode;

import static dev.weir.runtime.internal.decode.Payloads.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.weir.Decoder;
import dev.weir.runtime.LogEvent;
import dev.weir.runtime.internal.records.DefaultDecoder;
import java.util.List;
import org.junit.jupiter.api.Test;

class DefaultDecoderTest {
  record Stay(int nights) {}

  static class Base<T> {}

  static class Second<A, B> extends Base<B> {}

  static class Lists<E> extends Second<String, List<E>> {}

  static class StayLists extends Lists<Stay> {}

  static class ArraysOf<E> extends Base<E[]> {}

  @SuppressWarnings("rawtypes")
  static class Raw extends Second {}

  @Test
  void picksByThePayloadType() throws Exception {
    assertThat(decoderOf(new Base<byte[]>() {})).isInstanceOf(BytesDecoder.class);
    assertThat(decoderOf(new Second<Stay, String>() {})).isInstanceOf(TextDecoder.class);
    assertThat(decoderOf(new Base<LogEvent>() {})).isInstanceOf(CloudWatchLogsDecoder.class);
    assertThat(decoderOf(new Base<Stay>() {}).decode(json("{'nights':1}"))).isEqualTo(new Stay(1));
  }

  @Test
  void resolvesThroughGenericSuperclasses() throws Exception {
    byte[] data = json("[{'nights':1}]");
    assertThat(decoderOf(new StayLists() {}).decode(data)).containsExactly(new Stay(1));
    assertThat(decoderOf(new ArraysOf<Stay>() {}).decode(data)).containsExactly(new Stay(1));
  }

  @Test
  void refusesATypeThatIsNotKnown() {
    for (Class<?> subclass : List.of(Raw.class, Second.class, Lists.class, ArraysOf.class)) {
      assertThatIllegalStateException()
          .isThrownBy(() -> DefaultDecoder.forSubclass(subclass, Base.class))
          .withMessageContainingAll(subclass.getName(), "pass a decoder");
    }
  }

  private static <T> Decoder<T> decoderOf(Base<T> handler) {
    return DefaultDecoder.forSubclass(handler.getClass(), Base.class);
  }
}
