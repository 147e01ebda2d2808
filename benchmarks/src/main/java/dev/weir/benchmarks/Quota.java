package dev.weir.benchmarks;

import dev.weir.OutageException;
import dev.weir.localservices.LocalParking;
import java.time.Duration;
import java.util.function.UnaryOperator;

/** How fast a parked key drains into a service that takes 5 of its records a second. */
final class Quota {
  /** More than one invocation of 60 seconds can drain. */
  private static final int RECORDS = 350;

  private Quota() {}

  static void run() throws Exception {
    try (LocalParking local = new LocalParking()) {
      Duration second = Duration.ofSeconds(1);
      measure(local, "5 in each second, and the exact wait", new Limit(5, second, wait -> wait));
      measure(local, "5 in each second, and a wait of 1 s", new Limit(5, second, wait -> second));
      measure(
          local,
          "1 in each 200 ms, and the exact wait",
          new Limit(1, second.dividedBy(5), wait -> wait));
    }
  }

  private static void measure(LocalParking local, String name, Limit limit) throws Exception {
    try (ParkingConsumer consumer = new ParkingConsumer(local, handled -> limit.take())) {
      consumer.park(RECORDS, 50, Parking.orders());
      consumer.repair();
      long start = System.nanoTime();
      int invocations = 0;
      for (; consumer.handled() < RECORDS; invocations++) {
        consumer.deliverWakeUp();
      }
      Main.print(
          "%s: %.2f records a second, in %d invocations with %d calls refused",
          name, RECORDS / ((System.nanoTime() - start) / 1e9), invocations, limit.refused);
    }
  }

  /** Takes some calls in a window, which starts with the first call after the last one's end. */
  private static final class Limit {
    private final int calls;
    private final Duration window;
    private final UnaryOperator<Duration> retryAfter;
    private long windowEnds = System.nanoTime();
    private int left;
    private int refused;

    Limit(int calls, Duration window, UnaryOperator<Duration> retryAfter) {
      this.calls = calls;
      this.window = window;
      this.retryAfter = retryAfter;
    }

    void take() {
      long now = System.nanoTime();
      if (now - windowEnds >= 0) {
        windowEnds = now + window.toNanos();
        left = calls;
      }
      if (left == 0) {
        refused++;
        throw new OutageException("429", retryAfter.apply(Duration.ofNanos(windowEnds - now)));
      }
      left--;
    }
  }
}
