package dev.weir.testing.simulation;

import static dev.weir.testing.simulation.Scenarios.draw;
import static dev.weir.testing.simulation.Scenarios.share;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import com.amazonaws.services.lambda.runtime.RequestStreamHandler;
import dev.weir.HandlerOptions;
import dev.weir.HandlerOptions.ParkingMode;
import dev.weir.InMemoryIdempotencyStore;
import dev.weir.OutageException;
import dev.weir.testing.Payloads;
import java.time.Duration;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.Supplier;

/** A handler, a stream, settings and faults, all drawn from a seed. */
final class Schedule {
  private final SplittableRandom random;
  private final int records;

  private final boolean parking;

  /** The same function in drain mode, if it is to be deployed. */
  private Supplier<RequestStreamHandler> draining;

  Schedule(long seed) {
    this(seed, false);
  }

  private Schedule(long seed, boolean parking) {
    this.parking = parking;
    random = new SplittableRandom(seed);
    records = parking ? 8 + random.nextInt(pick(20, 20, 50, 120)) : 20 + random.nextInt(280);
  }

  /** Returns one with parking, in which some key is likely to fail for long enough. */
  static Simulation withParking(long seed) {
    Schedule schedule = new Schedule(seed, true);
    return schedule.addParking(schedule.simulation());
  }

  private Simulation addParking(Simulation simulation) {
    Faults faults = simulation.faults;
    Outage outage = new Outage(ofMillis(random.nextInt(3_000)), ofSeconds(pick(45, 45, 90, 400)));
    Duration retryAfter = ofMillis(pick(200, 1_000, 20_000, 600_000));
    switch (random.nextInt(6)) {
      case 2 ->
          faults.outage(
              (sometimes() ? outage : outage.onlyKey("key0"))
                  .failureRate(pickShare(0.3, 1))
                  .asException(() -> new OutageException("429", retryAfter)));
      case 3 -> faults.outage(outage.asConnectionError());
      case 0 -> faults.outage(outage.onlyKey("key0"));
      case 1 -> faults.outage(outage.onlyKey("key0").asConnectionError());
      default -> faults.failing(few(), ofSeconds(pick(5, 40, 100)));
    }
    if (random.nextBoolean()) {
      faults.parkingFaults(pickShare(0.02, 0.1, 0.25));
    }
    if (random.nextBoolean()) {
      faults.parkingCrashes(pickShare(0.02, 0.1, 0.2));
    }
    maybe(() -> faults.duplicateWakeUps(pickShare(0.2, 1)));
    maybe(() -> faults.lostWakeUps(pickShare(0.1, 0.5)));
    maybe(() -> faults.parkingStoreDown(ofSeconds(random.nextInt(90)), ofSeconds(pick(5, 200))));
    maybe(() -> simulation.reshardAt(ofSeconds(pick(0, 5, 45)), pick(1, 2, 3)));
    if (draining != null) {
      simulation.deployAt(ofSeconds(pick(5, 40, 80)), draining);
    }
    if (sometimes()) {
      simulation.flawInTheStore = Shortcuts.sharedWithTheLastRelease(random.nextLong());
    }
    simulation.mapping.parkingConcurrency(pick(2, 10));
    // A slow stream still runs when its keys come back.
    return simulation.recordsPerSecond(pick(1, 1, 2, 20, 200)).parking();
  }

  Simulation simulation() {
    Simulation simulation = new Simulation(handlers(), records, producer());
    maybe(() -> simulation.aggregated(pick(1, 4, 40)));
    maybe(
        () ->
            simulation.redriveAt(ofSeconds(pick(2, 40, 200))).redriveAt(ofMinutes(pick(10, 600))));
    return simulation
        .recordsPerSecond(pick(2, 20, 200))
        .behind(ofMinutes(pick(0, 0, 1, 60)))
        .mapping(mapping())
        .faults(faults());
  }

  private Supplier<RequestStreamHandler> handlers() {
    HandlerOptions.Builder builder = HandlerOptions.builder().attempts(pick(1, 3, 3));
    boolean bulk = sometimes();
    if (bulk) {
      builder.bulkSize(pick(3, 20, 500));
    } else {
      builder.concurrency(pick(1, 1, 1, 2, 8, 32));
    }
    if (random.nextInt(10) == 0) {
      builder.maxRecordsPerSecond(pick(5, 50, 1_000));
    }
    boolean store = random.nextInt(5) < 2;
    if (store) {
      builder.idempotency("consumer", new InMemoryIdempotencyStore());
    }
    if (parking) {
      builder.metrics(false).giveUpAfter(ofMinutes(pick(1, 1, 2, 2, 2, 5, 10, 45)));
      if (random.nextInt(8) == 0) {
        builder.maxParkedAge(ofSeconds(pick(20, 120)));
      }
      maybe(() -> builder.maxParkedKeys(pick(1, 3)));
      maybe(() -> builder.maxParkedRecords(pick(1, 5, 20)));
    }
    Lines.Form form =
        !bulk
            ? Lines.Form.SINGLE
            : records % 3 == 0 ? Lines.Form.BULK_THAT_ROLLS_BACK : Lines.Form.BULK;
    boolean businessKeys = store && random.nextBoolean();
    HandlerOptions options = builder.build();
    if (parking && random.nextInt(10) == 0) {
      HandlerOptions drain = builder.parkingMode(ParkingMode.DRAIN).build();
      draining = () -> Lines.handler(drain, form, businessKeys);
    }
    return () -> Lines.handler(options, form, businessKeys);
  }

  private IntFunction<Map.Entry<String, byte[]>> producer() {
    long seed = random.nextLong();
    int keys = pick(1, 3, 10, 30, 100);
    int mostLines = sometimes() ? pick(3, 8) : 1;
    IntPredicate keyless = sometimes() ? share(pickShare(0.1, 1), random.nextLong()) : n -> false;
    IntPredicate empty = fewOrNone();
    IntPredicate unsplittable = fewOrNone();
    IntPredicate badLine = fewOrNone();
    IntPredicate resent = random.nextBoolean() ? share(0.1, random.nextLong()) : n -> false;
    boolean resentWithAnotherKey = sometimes();
    return number -> {
      int event = resent.test(number) ? Math.max(0, number - 1 - number % 7) : number;
      int keyed = resentWithAnotherKey ? number : event;
      String key = keyless.test(keyed) ? "" : "key" + (int) (draw(seed, keyed) * keys);
      int lines = empty.test(number) ? 0 : 1 + (int) (draw(seed + 1, event) * mostLines);
      StringJoiner text = new StringJoiner("\n");
      for (int line = 0; line < lines; line++) {
        boolean bad = badLine.test(number) && line == lines / 2;
        text.add(bad ? Lines.BAD.get(number % Lines.BAD.size()) : event + "." + line);
      }
      return Map.entry(
          key, Payloads.text(unsplittable.test(number) ? Lines.UNSPLITTABLE : text.toString()));
    };
  }

  private Mapping mapping() {
    Mapping mapping =
        new Mapping()
            .shards(pick(1, 1, 2))
            .parallelizationFactor(pick(1, 1, 3))
            .batchSize(pick(1, 7, 30, 100, 100))
            .batchingWindow(ofSeconds(pick(0, 1, 1, 5)))
            .environments(pick(1, 1, 2, 5))
            .timeout(ofSeconds(pick(3, 10, 60, 60)))
            .bisect(random.nextBoolean());
    if (sometimes()) {
      return random.nextBoolean() ? mapping.retries(pick(0, 3)) : mapping.recordAge(ofMinutes(2));
    }
    return mapping;
  }

  private Faults faults() {
    Faults faults = new Faults().callTime(ofMillis(pick(2, 2, 20, 200, 500)));
    maybe(() -> faults.poison(random.nextInt(10) == 0 ? n -> n < 70 : few()));
    maybe(() -> faults.suspect(few()));
    maybe(() -> faults.failing(few()));
    maybe(() -> faults.failing(few(), ofMillis(pick(30, 500, 10_000, 60_000))));
    maybe(() -> faults.hanging(few()));
    maybe(() -> faults.stuck(few(), ofSeconds(pick(2, 30, 300, 86_400))));
    maybe(() -> faults.crashes(pickShare(0.05, 0.3)));
    maybe(() -> faults.timeouts(pickShare(0.05, 0.2)));
    maybe(() -> faults.deadLetterFaults(pickShare(0.1, 0.5)));
    maybe(() -> faults.storeFaults(pickShare(0.05, 0.3)));
    maybe(() -> faults.outage(outage()));
    maybe(() -> faults.outage(outage()));
    if (random.nextInt(20) == 0) {
      int killer = random.nextInt(records);
      faults.killing(number -> number == killer);
    }
    return random.nextBoolean() ? faults.listsFailInPart() : faults;
  }

  private Outage outage() {
    Outage outage =
        new Outage(ofMillis(random.nextInt(pick(300, 5_000))), ofSeconds(pick(1, 40, 600)));
    maybe(() -> outage.failureRate(pickShare(0.5, 0.9)));
    maybe(() -> outage.sparing(share(pickShare(0.2, 0.7), random.nextLong())));
    maybe(() -> outage.onlyKey("key0"));
    return switch (random.nextInt(6)) {
      case 0 -> outage.asConnectionError();
      case 1 -> outage.asSuspect();
      case 2 -> outage.asHang();
      case 3 -> outage.asSlowdown(ofMillis(pick(500, 5_000)));
      default -> outage;
    };
  }

  private IntPredicate fewOrNone() {
    return sometimes() ? few() : number -> false;
  }

  private IntPredicate few() {
    if (sometimes()) {
      int first = random.nextInt(records);
      return number -> number >= first && number < first + 3;
    }
    return share(pickShare(1.0, 2.0, parking ? 1.5 : 5.0) / records, random.nextLong());
  }

  private boolean sometimes() {
    return random.nextInt(4) == 0;
  }

  private void maybe(Runnable change) {
    if (sometimes()) {
      change.run();
    }
  }

  private int pick(int... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private double pickShare(double... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
