package dev.weir.testing.simulation;

import dev.weir.testing.internal.MappingCursor;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;

/**
 * The settings of the simulated stream, event source mapping and function. The defaults are those
 * of Weir's template. The mapping reports batch item failures and closes a batch at 6 MB. After an
 * answer that moves the checkpoint, or a split, it goes on at once. Any other retry waits, from 0.2
 * seconds and doubling up to 60.
 *
 * <p>Each method changes this object, and throws {@link IllegalArgumentException} for a value that
 * AWS would refuse.
 */
public final class Mapping {
  int shards = 1;
  int batchSize = MappingCursor.DEFAULT_BATCH_SIZE;
  int parallelizationFactor = 1;
  int environments = 1;
  int retries = MappingCursor.DEFAULT_RETRIES;
  int parkingConcurrency = 32;
  boolean bisect = true;
  Duration timeout = Duration.ofMinutes(1);
  Duration batchingWindow = Duration.ofSeconds(1);
  Duration recordAge = Duration.ofDays(6);
  final Map<Unconfirmed, Boolean> assumed = new EnumMap<>(Unconfirmed.class);

  /** Creates a mapping with the defaults. */
  public Mapping() {}

  /** Sets the number of shards. Default 1. */
  public Mapping shards(int shards) {
    this.shards = Ranges.within("shards", shards, 1, 10_000);
    return this;
  }

  /** Sets the most Kinesis records in a batch. Default 100. */
  public Mapping batchSize(int batchSize) {
    this.batchSize = Ranges.within("batchSize", batchSize, 1, 10_000);
    return this;
  }

  /** Sets how long a batch that is not full waits for more records. Default 1 second. */
  public Mapping batchingWindow(Duration window) {
    batchingWindow =
        Duration.ofSeconds(Ranges.within("batchingWindow in seconds", window.toSeconds(), 0, 300));
    return this;
  }

  /** Sets how many batches of a shard run at once, each with keys of its own. Default 1. */
  public Mapping parallelizationFactor(int factor) {
    parallelizationFactor = Ranges.within("parallelizationFactor", factor, 1, 10);
    return this;
  }

  /**
   * Sets over how many execution environments invocations are spread at random. More are added when
   * all are busy. Default 1.
   */
  public Mapping environments(int environments) {
    this.environments = Ranges.within("environments", environments, 1, 10_000);
    return this;
  }

  /** Sets how often a batch is retried before it leaves a pointer. Default 100. */
  public Mapping retries(int retries) {
    this.retries = Ranges.within("retries", retries, 0, 10_000);
    return this;
  }

  /**
   * Sets whether a batch is halved after a function error, or after an answer that reports its
   * first record. Default true.
   */
  public Mapping bisect(boolean bisect) {
    this.bisect = bisect;
    return this;
  }

  /** Sets the function's timeout. Default 60 seconds. */
  public Mapping timeout(Duration timeout) {
    Ranges.within("timeout in seconds", timeout.toSeconds(), 1, 5_400);
    this.timeout = timeout;
    return this;
  }

  /** Sets the age at which a record leaves a pointer. Default 6 days. */
  public Mapping recordAge(Duration recordAge) {
    Ranges.within("recordAge in seconds", recordAge.toSeconds(), 60, 604_800);
    this.recordAge = recordAge;
    return this;
  }

  /** Sets how many parked keys are retried at a time. Default 32. */
  public Mapping parkingConcurrency(int invocations) {
    parkingConcurrency = Ranges.within("parkingConcurrency", invocations, 2, 1_000);
    return this;
  }

  /** Fixes a behaviour that the seed would otherwise decide. */
  public Mapping assume(Unconfirmed behaviour, boolean holds) {
    assumed.put(behaviour, holds);
    return this;
  }
}
