package dev.weir.testing.simulation;

import static dev.weir.testing.simulation.Scenarios.keys;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.HandlerOptions;
import dev.weir.ParkingStore;
import java.time.Duration;
import java.util.function.LongFunction;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** Each shortcut in the parking protocol, put in on purpose, is caught. */
class ShortcutsTest {
  private static final int SEEDS = 1_000;

  /** Keys that are parked and released again and again, on a store that often fails. */
  private static Simulation churn(long seed) {
    HandlerOptions options =
        HandlerOptions.builder().metrics(false).attempts(1).poisonAfter(ofMillis(1)).build();
    return new Simulation(() -> new Scenarios.Idle(options), 60, keys(8, seed))
        .recordsPerSecond(1)
        .mapping(new Mapping().batchSize(1).timeout(ofSeconds(3)))
        .faults(new Faults().failing(n -> n % 4 == 0, ofMillis(1)).parkingFaults(0.2))
        .stopAfter(ofMinutes(3))
        .parking();
  }

  private static Simulation inTheEngine(long seed, UnaryOperator<ParkingStore> flaw) {
    Simulation simulation = churn(seed);
    simulation.flawInTheEngine = flaw;
    return simulation;
  }

  private static Simulation inTheStore(long seed, UnaryOperator<ParkingStore> flaw) {
    Simulation simulation = inTheEngine(seed, Shortcuts::repeatsTheRelease);
    simulation.flawInTheStore = flaw;
    return simulation;
  }

  /** Returns the first seed that shows the flaw in this way, and which the engine itself passes. */
  private static long assertCaught(LongFunction<Simulation> flawed, String how) {
    for (long seed = 0; seed < SEEDS; seed++) {
      try {
        flawed.apply(seed).run(seed);
      } catch (AssertionError caught) {
        if (caught.getMessage().contains(how)) {
          churn(seed).run(seed);
          return seed;
        }
      }
    }
    throw new AssertionError("no seed shows a record that " + how);
  }

  @Test
  void onlyTheCreatorSendsTheWakeUp() {
    assertCaught(seed -> inTheEngine(seed, Shortcuts::onlyTheCreatorWakes), "without a wake-up");
  }

  @Test
  void theWakeUpIsSentBeforeTheHeaderExists() {
    UnaryOperator<ParkingStore> flaw =
        real -> Shortcuts.wakesBeforeTheHeaderExists(Shortcuts.holdsCreatesUp(real));
    long seed = assertCaught(each -> inTheEngine(each, flaw), "without a wake-up");

    inTheEngine(seed, Shortcuts::holdsCreatesUp).run(seed);
  }

  @Test
  void theHeaderIsCreatedWithItsFirstRecords() {
    assertCaught(
        seed -> inTheEngine(seed, Shortcuts::createsTheHeaderWithItsFirstRecords),
        "without a wake-up");
  }

  @Test
  void anIndexIsReservedBeforeItsSegmentIsWritten() {
    assertCaught(seed -> inTheEngine(seed, Shortcuts::reservesTheIndexFirst), "for no reason");
  }

  /** A late delete of the dead epoch then takes the records that were added to the revived one. */
  @Test
  void theCreateIsRepeatedLate() {
    UnaryOperator<ParkingStore> flaw =
        real -> Shortcuts.repeatsTheDelete(Shortcuts.repeatsTheCreate(real), real);
    long seed = assertCaught(each -> inTheEngine(each, flaw), "before it was settled");

    inTheEngine(seed, real -> Shortcuts.repeatsTheDelete(real, real)).run(seed);
  }

  /** A removal that lands late then hides the key's next epoch. */
  @Test
  void anEntryInTheGateLacksItsEpoch() {
    assertCaught(
        seed -> {
          Simulation simulation = churn(seed);
          simulation.flawInTheStore = Shortcuts::listsKeysWithoutTheirEpochs;
          return simulation;
        },
        "while the gate said that its key was not");
  }

  @Test
  void aGateThatAnOlderReleaseRaisedPassesForWhole() {
    UnaryOperator<ParkingStore> flaw =
        real ->
            new ForwardingStore(Shortcuts.sharedWithTheLastRelease(1).apply(real)) {
              @Override
              public Gate gate(Duration timeout) throws Exception {
                Gate gate = store.gate(timeout);
                return new Gate(gate.raised(), gate.raises(), gate.keys(), gate.entries(), 0, 0);
              }
            };
    assertCaught(seed -> inTheStore(seed, flaw), "while the gate said that its key was not");
  }

  /** A release names the stamp of its own lease, which no other epoch can have. */
  @Test
  void aReleaseWithoutTheEpochIsSavedOnlyByItsStamp() {
    long seed =
        assertCaught(
            each -> inTheStore(each, Shortcuts::releasesAnyEpochAndStamp), "before it was settled");

    assertThat(inTheStore(seed, Shortcuts::releasesAnyEpoch).run(seed).absences())
        .isEqualTo(inTheStore(seed, UnaryOperator.identity()).run(seed).absences());
  }
}
