package dev.weir.runtime.internal.schedule;

import dev.weir.runtime.internal.policy.Failure;
import java.time.Duration;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** The records of one key, which run one at a time and in order. */
public final class Lane {
  /** The records that have not freed the key yet. */
  final ArrayDeque<Entry> queue = new ArrayDeque<>(1);

  int records;

  /** Dead letters of this key that the sink has not answered for. No call starts before that. */
  int unsentLetters;

  /** The outage for which a failed list asked this key to wait, and when that wait ends. */
  private @Nullable Failure asked;

  private long waitsUntil;

  public Lane() {}

  void waitFor(Failure outage, long now) {
    long until = now + outage.retryAfter().toNanos();
    if (until > waitsUntil) {
      asked = outage;
      waitsUntil = until;
    }
  }

  /** Returns the failure that takes the place of a call now, if the key has been asked to wait. */
  public @Nullable Failure askedWait(long now) {
    return asked == null || now >= waitsUntil
        ? null
        : asked.waitingFor(Duration.ofNanos(waitsUntil - now));
  }
}
