package dev.weir.runtime.internal.policy;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What follows a failure.
 *
 * @param rule the number of the rule that decided, or null if none did
 * @param why words for the log, where the action needs them
 * @param waitEnds when a report's rule stops applying, if it ever does
 * @param backoff the nanoseconds before a retry
 */
public record Decision(
    Action action,
    @Nullable Integer rule,
    @Nullable String why,
    @Nullable Instant waitEnds,
    long backoff) {

  /** The things that can be done with a record that failed. */
  public enum Action {
    /** Call it again in this invocation. */
    RETRY,
    /** Name it in the answer, so that it comes again with all behind it. */
    REPORT,
    /** Send it to the dead-letter queue. Its key goes on. */
    DEAD_LETTER,
    /** Put it in the parking store, with the later records of its key. Other keys go on. */
    PARK,
    /** Leave it where it came from, which is not the stream. Its key goes on. */
    PASS_OVER,
    /** Leave it where it came from, with the later records of its key. Other keys go on. */
    HOLD_KEY
  }

  /** Returns a decision that is not the failure policy's. */
  public static Decision of(Action action, @Nullable String why) {
    return new Decision(action, null, why, null, 0);
  }

  static Decision retry(long backoff) {
    return new Decision(Action.RETRY, 2, null, null, backoff);
  }

  static Decision report(int rule, String why, @Nullable Instant waitEnds) {
    return new Decision(Action.REPORT, rule, why, waitEnds, 0);
  }

  static Decision deadLetter(int rule) {
    return deadLetter(rule, null);
  }

  static Decision deadLetter(int rule, @Nullable String why) {
    return new Decision(Action.DEAD_LETTER, rule, why, null, 0);
  }

  static Decision park(int rule) {
    return new Decision(Action.PARK, rule, "its key is parked", null, 0);
  }

  /** Returns whether the rule with this number decided. */
  public boolean isBy(int number) {
    return rule != null && rule == number;
  }
}
