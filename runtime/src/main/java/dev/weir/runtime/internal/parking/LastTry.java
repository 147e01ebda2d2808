package dev.weir.runtime.internal.parking;

import dev.weir.DeadLetter;
import dev.weir.runtime.internal.deadletter.Causes;
import dev.weir.runtime.internal.policy.Failure;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a parked key's last try ended, and when the next is due.
 *
 * @param cause the last failure, in words that are safe to log
 * @param errors its exceptions, outermost first. Their messages are not safe to log
 * @param tries the tries in a row in which no record got through
 * @param notBefore the end of a wait that the handler asked for
 * @param drain set if records got through and none failed, so that the key has recovered
 */
public record LastTry(
    String cause,
    List<DeadLetter.Cause> errors,
    int tries,
    Instant nextTry,
    @Nullable Instant notBefore,
    @Nullable Drain drain) {
  static final Duration FIRST_BACKOFF = Duration.ofSeconds(1);
  static final Duration LONGEST_BACKOFF = Duration.ofMinutes(1);

  /**
   * A try of a key that has recovered.
   *
   * @param appendedBefore how many records the key had received when the try began
   * @param records how many the try settled
   */
  public record Drain(long appendedBefore, long records) {}

  static LastTry failed(Failure failure, int tries, Instant now) {
    Instant notBefore = failure.asksToWait() ? now.plus(failure.retryAfter()) : null;
    Instant backedOff = now.plus(backoff(tries));
    return new LastTry(
        failure.inBrief(),
        Causes.inBrief(failure.causes()),
        tries,
        notBefore != null && notBefore.isAfter(backedOff) ? notBefore : backedOff,
        notBefore,
        null);
  }

  /** Returns the outcome of a try that something other than the handler stopped. */
  LastTry thenStoppedBy(String why, int newTries, Instant now) {
    return new LastTry(why, errors, newTries, now.plus(backoff(newTries)), null, null);
  }

  /** Returns an outcome that keeps this one's cause, and lets the next try start then. */
  LastTry thenDueAt(Instant due, @Nullable Drain newDrain) {
    return new LastTry(cause, errors, 0, due, null, newDrain);
  }

  /** Returns whether the last failure was a known outage. */
  public boolean wasOutage() {
    return cause.startsWith("outage:");
  }

  private static Duration backoff(int tries) {
    return Collections.min(
        List.of(LONGEST_BACKOFF, FIRST_BACKOFF.multipliedBy(1L << Math.min(tries, 10))));
  }
}
