package dev.weir.testing.simulation;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.weir.HandlerOptions;

/** The failure policy's numbers, as documented. The engine has its own, so that a change shows. */
final class Policy {
  static final long SHORTEST_PATIENCE = MILLISECONDS.toNanos(100);
  static final long LONGEST_WAIT = MINUTES.toNanos(30);

  /** How many letters a JVM sends for poison before it has handled a record. */
  static final int LETTERS_OF_A_FRESH_JVM = 50;

  static final int SUSPECTS_AT_FIRST = 5;
  static final int MOST_SUSPECTS_IN_HAND = 50;
  static final int RECORDS_PER_SUSPECT = 20;
  static final int RECORDS_THAT_RESTART_PATIENCE = 100;

  static final long FIRST_TRY = SECONDS.toNanos(1);
  static final long LONGEST_BACKOFF = MINUTES.toNanos(1);

  /** By how much a lease outlasts its invocation. */
  static final long LEASE_MARGIN = SECONDS.toNanos(10);

  /** How long a key that has recovered waits for its next try before it may hold its shard. */
  static final long OVERDUE = SECONDS.toNanos(10);

  private Policy() {}

  /** Returns a JVM's patience after it has given up so many Kinesis records. */
  static long patience(HandlerOptions options, int givenUp) {
    long first = Math.max(3 * options.poisonAfter().toNanos(), SHORTEST_PATIENCE);
    return Math.max(
        first, (long) Math.min(Math.scalb((double) first, givenUp), (double) LONGEST_WAIT));
  }

  static boolean isYoung(StreamItem item, HandlerOptions options, long now) {
    // An event gives the arrival in whole milliseconds.
    return now - item.arrivedAt < options.poisonAfter().minusMillis(1).toNanos();
  }
}
