package dev.weir.dynamodb;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.ParkingStore;
import dev.weir.ParkingStore.Epoch;
import dev.weir.ParkingStore.Gate;
import dev.weir.ParkingStore.Header;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What Weir needs of any parking store. */
abstract class ParkingStoreContract {
  static final Duration AMPLE = Duration.ofMinutes(1);
  static final Epoch EPOCH = new Epoch("ab" + "0".repeat(62), "epoch-1");
  static final Epoch NEXT_EPOCH = new Epoch(EPOCH.id(), "epoch-10");

  /** A message that was due on the queue. */
  record Delivered(String receipt, String body) {}

  abstract ParkingStore store();

  abstract List<Delivered> receive();

  static Header header(Epoch epoch) {
    return header(epoch, 0, 0, "new", "{}");
  }

  static Header header(Epoch epoch, long next, long appended, String stamp, String state) {
    return new Header(epoch.id(), epoch.epoch(), next, appended, stamp, state, null);
  }

  static byte[] noise(int seed, int length) {
    byte[] bytes = new byte[length];
    new Random(seed).nextBytes(bytes);
    return bytes;
  }

  static Set<Long> entries(int count) {
    return LongStream.range(0, count).boxed().collect(toSet());
  }

  List<Header> stored() throws Exception {
    return store().headers(Set.of(EPOCH.id()), AMPLE);
  }

  @Test
  void theGateIsLoweredOnlyIfNobodyHasRaisedItSince() throws Exception {
    store().lowerGate(0, AMPLE);
    assertThat(store().gate(AMPLE)).isEqualTo(Gate.NEW);
    store().raiseGate(7, AMPLE);
    store().raiseGate(7, AMPLE);

    store().lowerGate(1, AMPLE);
    assertThat(store().gate(AMPLE)).isEqualTo(new Gate(true, 2, 2, Set.of(7L), 0, 0));
    store().lowerGate(2, AMPLE);
    assertThat(store().gate(AMPLE)).isEqualTo(new Gate(false, 2, 2, Set.of(7L), 0, 0));
  }

  @Test
  void countingKeysNeitherRaisesNorLowersTheGate() throws Exception {
    store().trimGate(Set.of(), -2, AMPLE);
    assertThat(store().gate(AMPLE)).isEqualTo(new Gate(false, 0, -2, Set.of(), 0, 0));
    store().raiseGate(7, AMPLE);
    store().trimGate(Set.of(), 5, AMPLE);
    assertThat(store().gate(AMPLE)).isEqualTo(new Gate(true, 1, 4, Set.of(7L), 0, 0));
  }

  @Test
  void theGateListsEachEntryUntilItIsTrimmed() throws Exception {
    store().trimGate(Set.of(7L), 0, AMPLE);
    assertThat(store().gate(AMPLE)).isEqualTo(Gate.NEW);
    for (long entry : new long[] {0, -1, Long.MIN_VALUE, 7}) {
      store().raiseGate(entry, AMPLE);
    }

    store().trimGate(Set.of(7L, 8L), -1, AMPLE);
    assertThat(store().gate(AMPLE))
        .isEqualTo(new Gate(true, 4, 3, Set.of(0L, -1L, Long.MIN_VALUE), 0, 0));
    store().trimGate(Set.of(0L, -1L, Long.MIN_VALUE), -3, AMPLE);
    assertThat(store().gate(AMPLE)).isEqualTo(new Gate(true, 4, 0, Set.of(), 0, 0));
    store().raiseGate(7, AMPLE);
    assertThat(store().gate(AMPLE)).isEqualTo(new Gate(true, 5, 1, Set.of(7L), 0, 0));
  }

  @Test
  void mendingAddsEntriesAndChangesNoCount() throws Exception {
    store().mendGate(Set.of(), 0, AMPLE);
    assertThat(store().gate(AMPLE)).isEqualTo(Gate.NEW);
    store().raiseGate(7, AMPLE);

    store().mendGate(Set.of(8L, 9L), 3, AMPLE);
    assertThat(store().gate(AMPLE)).isEqualTo(new Gate(true, 1, 1, Set.of(7L, 8L, 9L), 0, 3));
    store().mendGate(Set.of(), 0, AMPLE);
    assertThat(store().gate(AMPLE)).isEqualTo(new Gate(true, 1, 1, Set.of(7L, 8L, 9L), 0, 0));
  }

  @Test
  void aFullGateIsRaisedWithoutTheEntryAndIsNotWholeUntilItIsMended() throws Exception {
    store().mendGate(entries(Gate.MOST_ENTRIES - 1), 0, AMPLE);
    store().raiseGate(Gate.MOST_ENTRIES - 1, AMPLE);
    store().lowerGate(1, AMPLE);
    assertThat(store().gate(AMPLE))
        .isEqualTo(new Gate(false, 1, 1, entries(Gate.MOST_ENTRIES), 0, 0));

    store().raiseGate(-1, AMPLE);
    assertThat(store().gate(AMPLE))
        .isEqualTo(new Gate(true, 2, 2, entries(Gate.MOST_ENTRIES), 1, 0));

    store().trimGate(entries(Gate.MOST_ENTRIES), 0, AMPLE);
    store().raiseGate(-2, AMPLE);
    assertThat(store().gate(AMPLE).isWhole()).isFalse();
    store().mendGate(Set.of(-1L), 1, AMPLE);
    assertThat(store().gate(AMPLE)).isEqualTo(new Gate(true, 3, 3, Set.of(-1L, -2L), 1, 1));
  }

  @Test
  void ofManyRaisesAtTheLimitOneIsListedAndAllAreCounted() throws Exception {
    store().mendGate(entries(Gate.MOST_ENTRIES - 1), 0, AMPLE);

    onlyWinner(
        i ->
            () -> {
              store().raiseGate(-1 - i, AMPLE);
              return store().gate(AMPLE).entries().contains(-1L - i);
            });

    assertThat(store().gate(AMPLE).raises()).isEqualTo(8);
    assertThat(store().gate(AMPLE).unlistedRaises()).isEqualTo(7);
  }

  @Test
  void headersAreFoundByIdAndListedWhateverTheyStartWith() throws Exception {
    List<Header> all =
        IntStream.range(0, 260)
            .mapToObj(
                i -> HexFormat.of().toHexDigits((byte) i) + "0".repeat(54) + "%08x".formatted(i))
            .map(id -> header(new Epoch(id, "e")))
            .toList();
    for (Header header : all) {
      store().create(header, AMPLE);
    }
    Set<String> ids = all.stream().skip(10).map(Header::id).collect(toSet());
    ids.add("f".repeat(64));

    assertThat(store().headers(ids, AMPLE)).hasSameElementsAs(all.subList(10, 260)).hasSize(250);
    assertThat(store().headers(Set.of(), AMPLE)).isEmpty();
    assertThat(store().allHeaders(AMPLE)).containsExactlyInAnyOrderElementsOf(all);
  }

  @Test
  void oneOfManyCreatesWins() throws Exception {
    int winner =
        onlyWinner(i -> () -> store().create(header(new Epoch(EPOCH.id(), "e" + i)), AMPLE));

    assertThat(stored()).containsExactly(header(new Epoch(EPOCH.id(), "e" + winner)));
  }

  @Test
  void anAppendNeedsTheEpochAndMovesOnlyForward() throws Exception {
    assertThat(store().append(EPOCH, 0, 3, AMPLE)).isFalse();
    assertThat(stored()).isEmpty();
    store().create(header(EPOCH), AMPLE);

    assertThat(store().append(NEXT_EPOCH, 0, 3, AMPLE)).isFalse();
    assertThat(store().append(EPOCH, 0, 3, AMPLE)).isTrue();
    assertThat(store().append(EPOCH, 0, 3, AMPLE)).isFalse();
    assertThat(store().append(EPOCH, 4, 2, AMPLE)).isTrue();
    assertThat(store().append(EPOCH, 3, 1, AMPLE)).isFalse();
    assertThat(stored()).containsExactly(header(EPOCH, 5, 5, "new", "{}"));
  }

  @Test
  void aSaveNeedsTheEpochAndEitherStamp() throws Exception {
    String longest = "s".repeat(16 * 1024);
    assertThat(store().save(EPOCH, "new", "a", "{}", AMPLE)).isFalse();
    store().create(header(EPOCH), AMPLE);
    store().append(EPOCH, 0, 3, AMPLE);

    assertThat(store().save(NEXT_EPOCH, "new", "a", "other epoch", AMPLE)).isFalse();
    assertThat(store().save(EPOCH, "new", "a", "first", AMPLE)).isTrue();
    assertThat(store().save(EPOCH, "new", "a", longest, AMPLE)).isTrue();
    assertThat(store().save(EPOCH, "new", "b", "too late", AMPLE)).isFalse();
    assertThat(stored()).containsExactly(header(EPOCH, 1, 3, "a", longest));
  }

  @Test
  void aReleaseNeedsTheEpochTheStampAndNext() throws Exception {
    store().create(header(EPOCH), AMPLE);
    store().append(EPOCH, 0, 3, AMPLE);

    assertThat(store().release(NEXT_EPOCH, "new", 1, AMPLE)).isFalse();
    assertThat(store().release(EPOCH, "other", 1, AMPLE)).isFalse();
    assertThat(store().release(EPOCH, "new", 0, AMPLE)).isFalse();
    assertThat(store().release(EPOCH, "new", 1, AMPLE)).isTrue();
    assertThat(store().release(EPOCH, "new", 1, AMPLE)).isFalse();
    assertThat(stored()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 65_536, 65_537, 262_144, 262_145, 16 * 1024 * 1024})
  void aSegmentComesBackWholeAndLeavesNothing(int length) throws Exception {
    byte[] content = noise(1, length);

    assertThat(store().putSegment(EPOCH, 7, content, AMPLE)).isTrue();

    assertThat(store().segments(EPOCH, 7, 5, AMPLE)).containsExactly(content);
    assertThat(store().epochs(AMPLE)).containsExactly(EPOCH);
    store().deleteSegments(EPOCH, 8, AMPLE);
    assertThat(store().epochs(AMPLE)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 300_000})
  void oneOfManyWritersOfASegmentWins(int length) throws Exception {
    int winner = onlyWinner(i -> () -> store().putSegment(EPOCH, 0, noise(i, length), AMPLE));

    assertThat(store().segments(EPOCH, 0, 1, AMPLE)).containsExactly(noise(winner, length));
    store().deleteSegments(EPOCH, 1, AMPLE);
    assertThat(store().epochs(AMPLE)).isEmpty();
  }

  @Test
  void segmentsAreConsecutiveAndEndAtAGap() throws Exception {
    for (int number : new int[] {8, 9, 10, 12}) {
      store().putSegment(EPOCH, number, noise(number, 9), AMPLE);
    }

    assertThat(store().segments(EPOCH, 8, 99, AMPLE))
        .containsExactly(noise(8, 9), noise(9, 9), noise(10, 9));
    assertThat(store().segments(EPOCH, 9, 1, AMPLE)).containsExactly(noise(9, 9));
    assertThat(store().segments(EPOCH, 7, 99, AMPLE)).isEmpty();
    assertThat(store().segments(NEXT_EPOCH, 8, 99, AMPLE)).isEmpty();
  }

  @Test
  void deletingLeavesLaterSegmentsAndOtherEpochs() throws Exception {
    for (int number = 0; number < 41; number++) {
      store().putSegment(EPOCH, number, noise(number, 60_000), AMPLE);
    }
    store().putSegment(NEXT_EPOCH, 0, noise(0, 100_000), AMPLE);
    assertThat(store().epochs(AMPLE)).containsExactlyInAnyOrder(EPOCH, NEXT_EPOCH);

    store().deleteSegments(EPOCH, 0, AMPLE);
    assertThat(store().segments(EPOCH, 0, 1, AMPLE)).hasSize(1);
    store().deleteSegments(EPOCH, 40, AMPLE);
    assertThat(store().segments(EPOCH, 39, 2, AMPLE)).isEmpty();
    assertThat(store().segments(EPOCH, 40, 2, AMPLE)).containsExactly(noise(40, 60_000));
    store().deleteSegments(EPOCH, Long.MAX_VALUE, AMPLE);
    assertThat(store().epochs(AMPLE)).containsExactly(NEXT_EPOCH);
    assertThat(store().segments(NEXT_EPOCH, 0, 1, AMPLE)).containsExactly(noise(0, 100_000));
  }

  @Test
  void aWakeUpComesAfterItsDelayAndAgainWhenItIsPostponedTo() throws Exception {
    store().wake("later", Duration.ofMinutes(15), AMPLE);
    store().wake("now", Duration.ZERO, AMPLE);
    List<Delivered> first = receive();
    assertThat(first).extracting(Delivered::body).containsExactly("now");

    store().postpone(first.get(0).receipt(), Duration.ZERO, AMPLE);
    List<Delivered> second = receive();
    assertThat(second).extracting(Delivered::body).containsExactly("now");

    store().postpone(second.get(0).receipt(), Duration.ofHours(1), AMPLE);
    assertThat(receive()).isEmpty();
  }

  private static int onlyWinner(IntFunction<Callable<Boolean>> write) throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      List<Future<Boolean>> results =
          threads.invokeAll(IntStream.range(0, 8).mapToObj(write).toList());
      List<Integer> winners = new ArrayList<>();
      for (int i = 0; i < results.size(); i++) {
        if (results.get(i).get()) {
          winners.add(i);
        }
      }
      assertThat(winners).hasSize(1);
      return winners.get(0);
    } finally {
      threads.shutdownNow();
    }
  }
}
