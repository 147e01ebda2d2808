package dev.weir.testing.simulation;

import static dev.weir.testing.simulation.Scenarios.keys;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.HandlerOptions;
import dev.weir.InMemoryIdempotencyStore;
import dev.weir.runtime.Decoders;
import dev.weir.testing.simulation.SimulationResult.Absence;
import dev.weir.testing.simulation.Variation.Calls;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Incidents beside those of {@link ParkingTableTest}, with every promise checked on the way. */
@ParameterizedClass
@MethodSource("variations")
record ParkingOutcomesTest(Variation variation) {
  private static final long SEED = Long.getLong("weir.seed", 0);
  private static final int RATE = 2;
  private static final int MOST_KEYS = 20;
  private static final Duration GIVE_UP_AFTER = ofHours(1);
  private static final Duration ONSET = ofSeconds(5);
  private static final Duration LAG = ofSeconds(3);
  private static final int VICTIM = 5 * RATE;

  static List<Variation> variations() {
    return List.of(
        new Variation(1, Calls.BULK, true, false, false, false),
        new Variation(50, Calls.CONCURRENT, false, true, false, false));
  }

  private Simulation stream(Duration length, int keys) {
    int records = (int) (length.toSeconds() * RATE);
    HandlerOptions.Builder options =
        HandlerOptions.builder().maxParkedKeys(MOST_KEYS).giveUpAfter(GIVE_UP_AFTER);
    return variation
        .simulation(variation.handlers(Decoders.text(), options), records, keys(keys, SEED))
        .recordsPerSecond(RATE)
        .parking();
  }

  /** Runs it, and asserts that these records got a letter and all others were handled. */
  private static SimulationResult run(Simulation simulation, Faults faults, Integer... bad) {
    SimulationResult result = simulation.faults(faults).run(SEED);
    assertThat(result.discarded()).isEmpty();
    assertThat(result.deadLettered()).containsExactly(bad);
    assertThat(result.handled().size()).isEqualTo(simulation.count - bad.length);
    assertThat(result.world.parking.table.isEmpty()).isTrue();
    return result;
  }

  private static Duration lagOfAllBut(String key, SimulationResult result) {
    return Duration.ofNanos(
        result.world.stream.messages.stream()
            .filter(message -> !key.equals(message.key))
            .mapToLong(message -> message.parts.get(0).settledAt() - message.arrivedAt)
            .max()
            .orElseThrow());
  }

  /** Returns how long after the recovery the last key was back on the stream. */
  private static Duration backAfter(Duration recovery, SimulationResult result) {
    return Collections.max(result.absences().stream().map(Absence::backAt).toList())
        .minus(recovery);
  }

  private static String keyOf(int record) {
    return keys(100, SEED).apply(record).getKey();
  }

  @Test
  void oneRecordFailsUntilAFixIsDeployed() {
    Duration fix = ofMinutes(20);
    Simulation simulation = stream(fix.plusMinutes(10), 100);
    SimulationResult result =
        run(
            simulation.deployAt(fix, simulation.deployments.get(0L)),
            new Faults().outage(new Outage(Duration.ZERO, fix).sparing(n -> n != VICTIM)));

    Duration lag = lagOfAllBut(keyOf(VICTIM), result);
    Duration back = backAfter(fix, result);
    assertThat(lag).isLessThanOrEqualTo(LAG);
    assertThat(back).isBetween(Duration.ZERO, ofSeconds(65));
  }

  @Test
  void oneKeyFailsWhileTheStreamIsAnHourBehind() {
    Simulation simulation = stream(ofMinutes(70), 10).behind(ofHours(1));
    Duration healthy =
        lagOfAllBut("key0", run(stream(ofMinutes(70), 10).behind(ofHours(1)), new Faults()));
    SimulationResult result =
        run(simulation, new Faults().outage(new Outage(Duration.ZERO, ofHours(1)).onlyKey("key0")));

    Duration lag = lagOfAllBut("key0", result).minus(healthy);
    Duration back = backAfter(ofHours(1), result);
    assertThat(lag).isLessThanOrEqualTo(LAG);
    assertThat(back).isBetween(Duration.ZERO, ofMinutes(2));
  }

  @Test
  void oneRecordOfTheOnlyKeyFailsForGood() {
    SimulationResult result =
        run(stream(ofMinutes(10), 1), new Faults().failing(n -> n == VICTIM), VICTIM);

    Duration back = backAfter(ONSET, result);
    assertThat(back).isBetween(GIVE_UP_AFTER, GIVE_UP_AFTER.plusMinutes(2));
  }

  @Test
  void oneRecordFailsForGood() {
    SimulationResult result =
        run(stream(ofMinutes(10), 100), new Faults().failing(n -> n == VICTIM), VICTIM);

    Duration lag = lagOfAllBut(keyOf(VICTIM), result);
    Duration back = backAfter(ONSET, result);
    assertThat(lag).isLessThanOrEqualTo(LAG);
    assertThat(back).isBetween(GIVE_UP_AFTER, GIVE_UP_AFTER.plusMinutes(2));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void everythingFailsOnMoreKeysThanMayBeParked(boolean known) {
    Outage outage = new Outage(ONSET, ofMinutes(50));
    SimulationResult result =
        run(
            stream(ofMinutes(55), 1_000_000_000),
            new Faults().outage(known ? outage.asConnectionError() : outage));

    assertThat(result.absences().size()).isBetween(MOST_KEYS, MOST_KEYS + 100);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theStreamFallsSilentOrIsResharded(boolean resharded) {
    Duration length = ofMinutes(20);
    Simulation simulation = stream(ofMinutes(resharded ? 30 : 5), 100);
    if (resharded) {
      simulation.reshardAt(ofMinutes(5), 3).reshardAt(ofMinutes(10), 2);
    }
    Faults faults = new Faults();
    for (String key : List.of("key0", "key1", "key2")) {
      faults.outage(new Outage(ONSET, length).onlyKey(key));
    }
    SimulationResult result = run(simulation, faults);

    Duration back = backAfter(ONSET.plus(length), result);
    Duration calls = ofMillis(2).multipliedBy(result.parked().size());
    assertThat(back).isBetween(Duration.ZERO, ofSeconds(65).plus(calls));
    assertThat(result.world.stream.messages.stream().map(each -> each.poller.shardId).distinct())
        .hasSize(resharded ? 6 : 1);
  }

  @Test
  void theStoreIsDownForTenMinutes() {
    Duration from = ofMinutes(2);
    Duration until = from.plusMinutes(10);
    SimulationResult result =
        run(
            stream(ofMinutes(15), 100),
            new Faults()
                .outage(new Outage(ONSET, ofMinutes(5)).onlyKey(keyOf(VICTIM + 1)))
                .parkingStoreDown(from, until.minus(from)));

    assertThat(result.world.deliveries)
        .filteredOn(each -> each.start >= from.toNanos() && each.start < until.toNanos())
        .isNotEmpty()
        .allMatch(each -> each.calls.isEmpty() && each.acknowledged == 0);
    assertThat(result.parked()).isNotEmpty();
    assertThat(result.peakLag()).isBetween(ofMinutes(10).minusSeconds(2), ofMinutes(12));
  }

  @Test
  void anAggregateHasMoreMembersThanOneInvocationCanFinish() {
    // One key, and lists of one, so that neither concurrency nor bulk calls make it fit.
    HandlerOptions.Builder builder = HandlerOptions.builder().metrics(false).bulkSize(1);
    if (variation.store()) {
      builder.idempotency("consumer", new InMemoryIdempotencyStore());
    }
    HandlerOptions options = builder.build();
    Simulation simulation =
        variation.simulation(
            () ->
                variation.calls() == Calls.BULK
                    ? new Scenarios.IdleBulk(options)
                    : new Scenarios.Idle(options),
            1_000,
            keys(1, SEED));
    SimulationResult result =
        run(simulation.aggregated(1_000).parking(), new Faults().callTime(ofMillis(200)));

    // With markers each delivery goes on where the last one stopped.
    assertThat(result.parked().isEmpty()).isEqualTo(variation.store());
  }
}
