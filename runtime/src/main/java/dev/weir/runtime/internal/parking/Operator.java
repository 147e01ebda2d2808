package dev.weir.runtime.internal.parking;

import dev.weir.ParkingStore;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;

/** What a person can ask of a parked key. It is safe while the function runs. */
public final class Operator {
  /** What the next try does with the key's records, as of one reading of the key. */
  public enum Wish {
    RETRY,
    GIVE_UP_THE_FIRST,
    GIVE_UP_ALL
  }

  private Operator() {}

  /**
   * Makes the key's next try due now, and wakes it.
   *
   * @return false if a try is running or the key has changed since it was read; read it again
   */
  public static boolean tryNow(
      ParkingStore store, ParkedKey key, Wish wish, Instant now, Duration timeout)
      throws Exception {
    Progress old = key.progress();
    if (old.isLeased(now)) {
      return false;
    }
    // The function's clock may be behind this one.
    Progress due = old.after(old.lastTry().thenDueAt(now.minus(Duration.ofMinutes(1)), null));
    // A record that has yet to be appended is not one that the operator saw.
    Progress next =
        switch (key.isEmpty() ? Wish.RETRY : wish) {
          case RETRY -> due;
          case GIVE_UP_THE_FIRST -> due.with(old.head().givenUp(), old.leasedUntil());
          case GIVE_UP_ALL -> due.givenUpBelow(key.header().next());
        };
    if (!store.save(
        key.epoch(),
        key.header().stamp(),
        UUID.randomUUID().toString(),
        ProgressFormat.write(next),
        timeout)) {
      return false;
    }
    store.wake(key.wakeUp(), Duration.ZERO, timeout);
    return true;
  }
}
