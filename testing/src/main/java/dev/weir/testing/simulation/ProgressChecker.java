package dev.weir.testing.simulation;

import dev.weir.testing.simulation.Delivery.Ending;
import dev.weir.testing.simulation.Delivery.Purpose;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Checks {@link Promise#PROGRESS}: walks one JVM's invocations, and asks of each that did not
 * finish its work what kept it, and whether the JVM had waited long enough.
 */
final class ProgressChecker {
  /** A Kinesis record that is too long is cut at half time, then at a quarter, then sent whole. */
  private static final int HOLDS_AFTER_PATIENCE = 3;

  private static final int MOST_STUCK_CALLS = 64;

  private final Jvm jvm;
  private final long firstSuccessAt;
  private int letters;
  private long distrustsPoisonSince = World.NEVER;

  /** Since when each Kinesis record has been first in its batch and held the shard. */
  private final Map<StreamItem, Long> waitingSince = new HashMap<>();

  /** The Kinesis records that the JVM may have given up, each of which doubles its patience. */
  private final Set<StreamItem> waitedFor = new HashSet<>();

  private int waitedForAgain;
  private final Map<StreamItem, Integer> lateHolds = new HashMap<>();

  private ProgressChecker(Jvm jvm) {
    this.jvm = jvm;
    this.firstSuccessAt = jvm.firstSuccessAt();
  }

  static @Nullable Violation check(Jvm jvm) {
    return Violation.firstIn(jvm.deliveries, new ProgressChecker(jvm)::check);
  }

  private @Nullable Violation check(Delivery delivery) {
    letters += delivery.letters.size();
    // A sweep has no other way to say that the store failed.
    boolean mayThrow = delivery.purpose == Purpose.SWEEP && delivery.parkingFailed;
    if (delivery.ending == Ending.THREW && !mayThrow && !needsNewJvm(delivery)) {
      return new Violation(delivery.first(), "began a batch at which the function threw");
    }
    if (delivery.isRedrive()) {
      return delivery.ending == Ending.ANSWERED ? checkRedrive(delivery) : null;
    }
    for (StreamItem item : delivery.batch) {
      if (jvm.hasWaited(item, Policy.patience(delivery.options, 0), delivery.end)) {
        waitedFor.add(item);
      }
    }
    StreamItem held = delivery.held();
    return held == null ? null : checkHold(delivery, held);
  }

  /** Only a new JVM gets rid of a call that ignores interrupts. */
  private boolean needsNewJvm(Delivery delivery) {
    List<Delivery> earlier = jvm.deliveries.subList(0, jvm.deliveries.indexOf(delivery));
    for (CallEvent call : delivery.stuck) {
      if (earlier.stream().filter(each -> wasInTheWay(call, each)).count() >= 2) {
        return true;
      }
    }
    return delivery.stuck.size() >= MOST_STUCK_CALLS
        || delivery.calls.stream().anyMatch(call -> call.result == Result.FATAL);
  }

  /** Returns whether the call may have kept a record back that giving up would not free. */
  private static boolean wasInTheWay(CallEvent call, Delivery delivery) {
    StreamItem held = delivery.held();
    return delivery.number >= call.delivery.number
        && (delivery.isRedrive()
            || delivery.purpose == Purpose.RETRY
            || (held != null && !(call.alone && call.part.message.item().equals(held))));
  }

  private @Nullable Violation checkHold(Delivery delivery, StreamItem held) {
    List<Part> parts = held.parts();
    Set<Result> failures = delivery.failuresOf(parts);
    boolean full =
        (delivery.metAFullKey() && isOfOneOf(delivery.foundParked.keySet(), parts))
            || isOfOneOf(delivery.foundAwaitingTheirTurn, parts);
    if (failures.contains(Result.OUTAGE) && !delivery.parksNewKeys()) {
      startOver(held, failures.contains(Result.UNKNOWN) || failures.contains(Result.SUSPECT));
      return null;
    }
    boolean poison = failures.remove(Result.POISON);
    boolean hasReason = full || !failures.isEmpty() || isKeptWaiting(delivery, parts);
    if (delivery.metAFailingService() || (poison && distrustsPoison(delivery, !hasReason))) {
      return null;
    }
    Message first = held.members.get(0);
    if (!hasReason) {
      return new Violation(first, "held its shard for no reason, in invocation " + delivery.number);
    }
    if (delivery.parksNewKeys()
        && !full
        // The record is not to blame for that, so the JVM is replaced instead.
        && !delivery.wasKeptBackByAnotherCall(held)
        && !delivery.ranShortOfTime()
        && !mayLackRoom(delivery)) {
      return new Violation(
          first, "held its shard although it could be parked, in invocation " + delivery.number);
    }
    boolean paced = delivery.options.maxRecordsPerSecond().isPresent() && delivery.ranShortOfTime();
    if (delivery.acknowledged > 0
        || movedOnWithin(delivery, parts)
        || (paced && !delivery.parksNewKeys())) {
      return null;
    }
    long since = waitingSince.computeIfAbsent(held, item -> delivery.end);
    int others = waitedForAgain + waitedFor.size() - (waitedFor.contains(held) ? 1 : 0);
    if (delivery.start - since >= Policy.patience(delivery.options, others)
        && !Policy.isYoung(held, delivery.options, delivery.start)
        && lateHolds.merge(held, 1, Integer::sum) > HOLDS_AFTER_PATIENCE) {
      return new Violation(first, "held its shard after the patience of JVM " + jvm.number);
    }
    return null;
  }

  /** A known outage starts the wait anew, so the record may be given up a second time. */
  private void startOver(StreamItem item, boolean otherPartsFailed) {
    lateHolds.remove(item);
    boolean wasWaiting = waitingSince.remove(item) != null || otherPartsFailed;
    if (wasWaiting && waitedFor.contains(item)) {
      waitedForAgain++;
    }
  }

  /** Returns whether the JVM may take poison for a bad deployment. */
  private boolean distrustsPoison(Delivery delivery, boolean evidently) {
    if (delivery.start >= firstSuccessAt
        || letters + poisonBehind(delivery) < Policy.LETTERS_OF_A_FRESH_JVM) {
      return false;
    }
    if (evidently) {
      distrustsPoisonSince = Math.min(distrustsPoisonSince, delivery.end);
    }
    return delivery.start - Policy.LONGEST_WAIT < distrustsPoisonSince;
  }

  /** Later records that ran beside it, or in its list, can take a fresh JVM's last letters. */
  private static long poisonBehind(Delivery delivery) {
    return delivery.options.concurrency() == 1 && delivery.listSize == 1
        ? 0
        : delivery.messages(delivery.acknowledged, delivery.batch.size()).stream()
            .flatMap(message -> message.parts.stream())
            .filter(part -> delivery.failureOf(part) == Result.POISON)
            .skip(1)
            .count();
  }

  /** Behind a letter that stays others may wait, so only the first needs a reason of its own. */
  private static @Nullable Violation checkRedrive(Delivery delivery) {
    for (Letter letter : delivery.redriven) {
      if (!delivery.equals(letter.deletedBy)) {
        List<Part> parts = letter.parts();
        return delivery.metAFailingService()
                || !delivery.failuresOf(parts).isEmpty()
                || isKeptWaiting(delivery, parts)
                || isOfOneOf(delivery.foundParked.keySet(), parts)
            ? null
            : new Violation(letter.messages.get(0), "kept its letter in a redrive for no reason");
      }
    }
    return null;
  }

  /** Returns whether time was short, or a call that hangs had the key of one of the parts. */
  private static boolean isKeptWaiting(Delivery delivery, List<Part> parts) {
    return delivery.ranShortOfTime() || delivery.hadAHungCallFor(parts);
  }

  private static boolean isOfOneOf(Set<Spell> parkedKeys, List<Part> parts) {
    return parkedKeys.stream()
        .anyMatch(spell -> parts.stream().anyMatch(part -> part.lane().equals(spell.partitionKey)));
  }

  /** Returns whether the keys at the gate, with those that failed here, may have been too many. */
  private boolean mayLackRoom(Delivery delivery) {
    // The keys of a Kinesis record in which time ran out are parked without failing.
    long failing =
        delivery.messages().stream()
            .flatMap(message -> message.parts.stream())
            .filter(
                part ->
                    delivery.failureOf(part) != Result.RETURNED
                        || delivery.hadAHungCallFor(List.of(part))
                        || jvm.ranOutOfTimeIn(part.message.item(), delivery))
            .map(Part::lane)
            .distinct()
            .count();
    return delivery.keysAtTheGate + failing > delivery.options.maxParkedKeys();
  }

  /** With a store, the next delivery goes on behind the parts that this one settled. */
  private static boolean movedOnWithin(Delivery delivery, List<Part> parts) {
    if (delivery.options.idempotency().isEmpty()) {
      return false;
    }
    for (Part part : parts) {
      CallEvent call = delivery.lastCall(part);
      long settledAt = part.settledAt();
      if ((call != null && call.isSuccess())
          || (settledAt > delivery.start && settledAt <= delivery.end)) {
        return true;
      }
    }
    return false;
  }
}
