package dev.weir.benchmarks;

import static dev.weir.benchmarks.Parking.SEGMENT_RECORDS;
import static dev.weir.benchmarks.ParkingConsumer.KEY;

import dev.weir.localservices.LocalParking;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.LongAccumulator;

/** The time and memory that a parked key takes to drain, against dynalite and ElasticMQ. */
final class Draining {
  private static final int CALL_MILLIS = 2;
  private static final int TIMED_RECORDS = 3_300;
  private static final int ROUNDS = 3;

  private final LocalParking local;
  private final List<byte[]> orders = Parking.orders();

  private Draining(LocalParking local) {
    this.local = local;
  }

  static void run() throws Exception {
    try (LocalParking local = new LocalParking()) {
      Draining benchmark = new Draining(local);
      benchmark.drainRate();
      for (int records : new int[] {2_000, 20_000, 200_000}) {
        benchmark.memory(records);
      }
    }
  }

  /** The stream is timed next to each drain, so that a busy machine slows both. */
  private void drainRate() throws Exception {
    for (int perSegment : SEGMENT_RECORDS) {
      double[] ratios = new double[ROUNDS];
      double[] rates = new double[ROUNDS];
      for (int round = 0; round < ROUNDS; round++) {
        try (ParkingConsumer consumer =
            new ParkingConsumer(local, handled -> Thread.sleep(CALL_MILLIS))) {
          consumer.park(TIMED_RECORDS, perSegment, orders);
          double drain = consumer.drain(TIMED_RECORDS);
          consumer.sweep();
          double stream = consumer.stream(TIMED_RECORDS, 1_100, i -> KEY, orders);
          ratios[round] = 100 * stream / drain;
          rates[round] = TIMED_RECORDS / drain;
        }
      }
      Arrays.sort(ratios);
      Main.print(
          "segments of %d drain at %.0f records a second: %.0f%% of the stream's rate (%.0f to %.0f)",
          perSegment, Main.median(rates), Main.median(ratios), ratios[0], ratios[ROUNDS - 1]);
    }
  }

  private void memory(int records) throws Exception {
    LongAccumulator draining = new LongAccumulator(Math::max, 0);
    ParkingConsumer.Work sample =
        handled -> {
          if (handled % (records / 20) == 0) {
            draining.accumulate(liveHeap());
          }
        };
    try (ParkingConsumer consumer = new ParkingConsumer(local, sample)) {
      consumer.park(records, 100, orders);
      long parked = liveHeap();
      consumer.drain(records);
      Main.print(
          "live heap with %,d records: %.1f MB once parked, at most %.1f MB while draining",
          records, parked / 1e6, draining.get() / 1e6);
    }
  }

  /** The serial collector leaves some garbage in place, except in every fourth full collection. */
  private static long liveHeap() {
    long least = Long.MAX_VALUE;
    for (int i = 0; i < 4; i++) {
      ManagementFactory.getMemoryMXBean().gc();
      least = Math.min(least, ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
    }
    return least;
  }
}
