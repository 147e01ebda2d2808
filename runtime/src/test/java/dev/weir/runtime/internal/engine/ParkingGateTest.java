package dev.weir.runtime.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.ParkingStore.Gate;
import dev.weir.ParkingStore.Header;
import dev.weir.runtime.internal.parking.ParkedKey;
import java.net.ConnectException;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The gate's list of parked keys, and how the sweep repairs it. */
class ParkingGateTest extends ParkingFixture {
  @Test
  void aHealthyBatchCostsOneRead() {
    send(old("A1 B1"), handler(options()));

    assertThat(requests).containsExactly("gate");
  }

  @Test
  void theSweepRaisesAGateThatWasLoweredByHand() {
    Scripted handler = parkA("A1");
    store.lowerGate(1, AMPLE);

    sweep(handler);

    assertThat(store.gate(AMPLE).raised()).isTrue();
  }

  private List<String> requestsOf(String names, Scripted handler) {
    requests.clear();
    send(old(names), handler);
    return requests;
  }

  private Scripted parkKeys(int keys) {
    failing.put("fails", new ConnectException());
    Event event = new Event();
    IntStream.range(0, keys).forEach(key -> event.text("key" + key, "fails"));
    Scripted handler = handler(options().maxParkedKeys(2_000));
    assertThat(send(event, handler).reported()).isEmpty();
    return handler;
  }

  @Test
  void aThousandOtherKeysCostABatchNoMore() {
    assertThat(requestsOf("A1 B1", parkKeys(1_000))).containsExactly("gate");
  }

  @Test
  void pastTheLimitEveryHeaderIsReadUntilASweepFindsRoom() {
    Scripted handler = parkKeys(Gate.MOST_ENTRIES + 10);
    sweep(handler);
    assertThat(requestsOf("A1", handler)).containsExactly("gate", "headers");

    failing.clear();
    IntStream.range(0, 10).forEach(key -> wake(handler));
    sweep(handler);
    assertThat(store.gate(AMPLE).entries()).hasSize(Gate.MOST_ENTRIES);
    assertThat(requestsOf("A2", handler)).containsExactly("gate");
  }

  @Test
  void theSweepRemovesAnEntryWithoutAHeaderAndAddsOneThatIsMissing() {
    Scripted handler = parkA("A1");
    Set<Long> sound = store.gate(AMPLE).entries();
    store.trimGate(sound, 0, AMPLE);
    store.raiseGate(7, AMPLE);
    sweep(handler);

    assertThat(store.gate(AMPLE).entries()).hasSize(1).isEqualTo(sound);
  }

  @Test
  void theSweepKeepsTheEntryOfAHeaderThatItCannotRead() {
    Scripted handler = handler(options());
    String id = ParkedKey.idOf("A");
    store.create(Header.unreadable(id, "it is damaged"), AMPLE);
    store.raiseGate(Long.parseLong(id.substring(0, 6), 16) << 40, AMPLE);
    sweep(handler);

    assertThat(send(old("A1"), handler).reported()).hasSize(1);
    assertThat(handler.calls).isEmpty();
  }
}
