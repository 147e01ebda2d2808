package dev.weir.runtime.internal.parking;

import dev.weir.ParkingStore;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;

/**
 * Lets a local run skip one key's {@code giveUpAfter}. To wind the clock a day for each such record
 * would age all the others, until they passed for fixtures and were never given up.
 */
public final class TimeSkip {
  private TimeSkip() {}

  /** Makes the key's first record count as failing for an unknown cause since the given time. */
  public static void backdateFailure(
      ParkingStore store, ParkedKey key, Instant since, Duration timeout) throws Exception {
    Progress old = key.progress();
    String state = ProgressFormat.write(old.with(old.head().failed(since), old.leasedUntil()));
    store.save(key.epoch(), key.header().stamp(), UUID.randomUUID().toString(), state, timeout);
  }
}
