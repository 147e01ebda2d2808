package dev.weir.runtime.internal.policy;

import dev.weir.runtime.internal.event.RawRecord;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one JVM remembers for the {@link FailurePolicy}, since an event has no attempt count. It
 * never makes Weir skip a record: forgetting only changes when a letter is sent. Thread-safe.
 */
public final class Memory {
  private static final int MOST_KINESIS_RECORDS = 1024;
  private static final int HANDLED_PER_SUSPECT = 20;
  private static final int FIRST_SUSPECTS = 5;
  private static final int FIRST_PARKED_SUSPECTS = 1;
  private static final int MOST_SUSPECTS = 50;
  private static final int ROW_THAT_RESTORES_PATIENCE = 100;

  /** A Kinesis record that has held its shard. */
  private static final class Held {
    final Instant since;
    boolean givenUp;
    int cuts;

    Held(Instant since) {
      this.since = since;
    }
  }

  private final FailurePolicy policy;
  private final Map<String, Held> held = new LinkedHashMap<>(16, 0.75f, true);

  private volatile boolean hasHandled;
  private int letters;
  private @Nullable Instant poisonHeldSince;

  /** In handled records, twenty of which pay for one suspect's letter. */
  private long suspectCredit = (long) FIRST_SUSPECTS * HANDLED_PER_SUSPECT;

  private boolean retriesParkedKeys;
  private int doublings;
  private long handledInARow;

  public Memory(FailurePolicy policy) {
    this.policy = policy;
  }

  /** Decides for a record on the stream. */
  public synchronized Decision decide(
      RawRecord source, Failure failure, Attempt attempt, Room room, Instant now) {
    Decision decision =
        policy.decide(failure, attempt, source.arrivalTime(), room, historyOf(source), now);
    return charge(endPatience(decision, source, now), failure, now);
  }

  /** Decides for a record whose key is parked, and should take no more just now. */
  public synchronized Decision holdThenPark(RawRecord source, String why, Instant now) {
    return endPatience(policy.holdThenPark(why, historyOf(source), now), source, now);
  }

  /** Decides for the first record of a parked key. */
  public synchronized Decision decideForParked(
      ParkedRecord record, Failure failure, Attempt attempt, Instant now) {
    if (!retriesParkedKeys) {
      // Retries are spread over many JVMs, and a parked suspect that waits holds no shard.
      retriesParkedKeys = true;
      long spare = (FIRST_SUSPECTS - FIRST_PARKED_SUSPECTS) * (long) HANDLED_PER_SUSPECT;
      suspectCredit = Math.max(0, suspectCredit - spare);
    }
    History history = history(record.unknownSince(), false);
    return charge(policy.decideForParked(failure, attempt, record, history, now), failure, now);
  }

  /** Returns whether a parked record that has waited since then has outlasted its limit. */
  public boolean hasExpired(Instant since, Instant now) {
    return policy.hasExpired(since, now);
  }

  /** Counts a dead letter at once, so that calls which run side by side cannot overspend. */
  private Decision charge(Decision decision, Failure failure, Instant now) {
    if (decision.action() == Decision.Action.DEAD_LETTER) {
      letters++;
      suspectCredit -= decision.isBy(3) ? HANDLED_PER_SUSPECT : 0;
    } else if (failure.kind() == Kind.POISON && poisonHeldSince == null) {
      poisonHeldSince = now;
    }
    return decision;
  }

  private Decision endPatience(Decision decision, RawRecord source, Instant now) {
    if (decision.isBy(6) && decision.action() != Decision.Action.REPORT) {
      Held record = remember(source, now);
      doublings += record.givenUp ? 0 : 1;
      record.givenUp = true;
      // Its earlier parts are acknowledged later, and must not complete a row from before.
      handledInARow = 0;
    }
    return decision;
  }

  /** Takes back what a decision cost, if it was for a dead letter, since none was sent. */
  public synchronized void notSent(Decision decision) {
    if (decision.action() == Decision.Action.DEAD_LETTER) {
      letters--;
      earn(decision.isBy(3) ? HANDLED_PER_SUSPECT : 0);
    }
  }

  /** Learns that a call succeeded, so the deployment works. */
  public void callSucceeded() {
    if (!hasHandled) {
      hasHandled = true;
    }
  }

  /** Learns that this many more records in a row were handled and acknowledged. */
  public synchronized void acknowledged(long records) {
    earn(records);
    handledInARow += records;
    if (records > 0 && handledInARow >= ROW_THAT_RESTORES_PATIENCE) {
      doublings = 0;
    }
  }

  /** Learns that the next record was not handled. */
  public synchronized void breakRow() {
    handledInARow = 0;
  }

  /** Starts the wait of rule 6 for a Kinesis record, unless it has started. */
  public synchronized void holdsTheShard(RawRecord source, Instant now) {
    remember(source, now);
  }

  public synchronized boolean hasHeldTheShard(RawRecord source) {
    return find(source) != null;
  }

  /** Returns how often time has run out within a Kinesis record since patience with it ended. */
  public synchronized int cuts(RawRecord source) {
    Held record = find(source);
    return record == null ? 0 : record.cuts;
  }

  public synchronized void setCuts(RawRecord source, int cuts, Instant now) {
    remember(source, now).cuts = cuts;
  }

  /** Forgets a Kinesis record that the checkpoint has passed, or that an outage explains. */
  public synchronized void forget(RawRecord source) {
    if (!held.isEmpty()) {
      held.remove(keyOf(source));
    }
  }

  private void earn(long records) {
    suspectCredit = Math.min(suspectCredit + records, (long) MOST_SUSPECTS * HANDLED_PER_SUSPECT);
  }

  private History historyOf(RawRecord source) {
    Held record = find(source);
    return record == null ? history(null, false) : history(record.since, record.givenUp);
  }

  private History history(@Nullable Instant firstSeen, boolean givenUp) {
    return new History(
        hasHandled ? 0 : letters,
        poisonHeldSince,
        (int) (suspectCredit / HANDLED_PER_SUSPECT),
        doublings,
        firstSeen,
        givenUp);
  }

  private @Nullable Held find(RawRecord source) {
    return held.isEmpty() ? null : held.get(keyOf(source));
  }

  private Held remember(RawRecord source, Instant now) {
    Held record = held.computeIfAbsent(keyOf(source), key -> new Held(now));
    if (held.size() > MOST_KINESIS_RECORDS) {
      held.remove(held.keySet().iterator().next());
    }
    return record;
  }

  private static String keyOf(RawRecord source) {
    return String.join("/", source.streamArn(), source.shardId(), source.sequenceNumber());
  }
}
