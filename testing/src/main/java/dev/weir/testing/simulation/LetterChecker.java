package dev.weir.testing.simulation;

import dev.weir.testing.simulation.Delivery.Ending;
import dev.weir.testing.simulation.Delivery.Purpose;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Checks {@link Promise#OUTAGE_IS_NOT_POISON}: walks one JVM's letters, and finds for each the rule
 * that allows it. What the JVM may still send is tracked as the most that the rules could give it.
 */
final class LetterChecker {
  private final Jvm jvm;
  private final World world;
  private final long firstSuccessAt;
  private final Set<Part> judged = new HashSet<>();
  private final Set<StreamItem> givenUp = new HashSet<>();

  private int poisonLetters;

  /** Suspects' letters in hand, in handled records. */
  private int credit = Policy.SUSPECTS_AT_FIRST * Policy.RECORDS_PER_SUSPECT;

  private int doublings;
  private int handledSinceGivingUp;

  private LetterChecker(Jvm jvm, World world) {
    this.jvm = jvm;
    this.world = world;
    this.firstSuccessAt = jvm.firstSuccessAt();
  }

  static @Nullable Violation check(Jvm jvm, World world) {
    return Violation.firstIn(jvm.deliveries, new LetterChecker(jvm, world)::check);
  }

  private @Nullable Violation check(Delivery delivery) {
    // Which of them came before which letter is not tracked, so each counts for all.
    int handled = handledAndAcknowledged(delivery);
    credit += handled;
    handledSinceGivingUp += handled;
    long patience = patience(delivery);
    for (Letter letter : delivery.letters) {
      for (Part part : letter.parts()) {
        String objection = objection(part, letter, handled);
        if (objection != null) {
          return new Violation(part.message, "was dead-lettered " + objection);
        }
      }
    }
    for (StreamItem item : delivery.batch) {
      // A record can be given up now and get its letter later, if time is short or the queue fails.
      if (jvm.hasWaited(item, patience, delivery.end)) {
        givenUp.add(item);
      }
    }
    credit = Math.min(credit, Policy.MOST_SUSPECTS_IN_HAND * Policy.RECORDS_PER_SUSPECT);
    return null;
  }

  private long patience(Delivery delivery) {
    if (handledSinceGivingUp >= Policy.RECORDS_THAT_RESTART_PATIENCE) {
      doublings = 0;
    }
    return Policy.patience(delivery.options, doublings);
  }

  /** An invocation that dies cannot know that its answer will acknowledge nothing. */
  private static int handledAndAcknowledged(Delivery delivery) {
    boolean died = delivery.ending != Ending.ANSWERED;
    boolean retry = delivery.purpose == Purpose.RETRY;
    int handled = 0;
    for (CallEvent call : delivery.calls) {
      boolean acknowledged = died || retry || call.part.message.acknowledgedAt == delivery.end;
      handled += call.isSuccess() && acknowledged ? 1 : 0;
    }
    return handled;
  }

  /** It is then given up whole, as without parking, and its letter waits behind a parked key. */
  private boolean wasTooLongWhileDraining(StreamItem item, Letter letter) {
    return world.deliveries.stream()
        .anyMatch(
            stream ->
                stream.purpose == Purpose.STREAM
                    && stream.start < letter.acceptedAt
                    && !stream.parksNewKeys()
                    && stream.batch.contains(item)
                    && stream.jvm.ranOutOfTimeIn(item, stream));
  }

  private @Nullable String objection(Part part, Letter letter, int handledNow) {
    Delivery delivery = letter.delivery;
    if (delivery.isRedrive()) {
      return "again in a redrive";
    }
    StreamItem item = part.message.item();
    Result failure = delivery.failureOf(part, letter.acceptedAt);
    boolean confirmed = letter.confirmed.getAsBoolean();
    boolean isNew = confirmed && judged.add(part);
    boolean parked = delivery.purpose == Purpose.RETRY;
    if (parked && GivingUp.isTooOld(part, delivery, letter.acceptedAt)) {
      return null;
    }
    if (parked
        && failure != Result.OUTAGE
        && GivingUp.followsATryThatNeverEnded(delivery)
        && GivingUp.failedForTooLong(part, delivery, letter.acceptedAt)) {
      return null;
    }
    if (parked && letter.parts().size() > 1 && wasTooLongWhileDraining(item, letter)) {
      return null;
    }
    if (failure == Result.OUTAGE || failure == Result.FATAL) {
      return "for an outage of a known kind";
    }
    boolean waited =
        parked
            ? GivingUp.failedForTooLong(part, delivery, letter.acceptedAt)
            : !delivery.parksNewKeys()
                && (givenUp.contains(item)
                    || jvm.hasWaited(item, patience(delivery), letter.acceptedAt));
    if (failure == Result.POISON) {
      poisonLetters += isNew ? 1 : 0;
      return isTooMuchPoison(letter.acceptedAt) && !(waited && jvm.ranOutOfTimeIn(item, delivery))
          ? "as one of too many from a JVM that had handled nothing"
          : null;
    }
    if (failure == Result.RETURNED && (parked || !jvm.ranOutOfTimeIn(item, delivery))) {
      return "although it had not failed";
    }
    if (Policy.isYoung(item, delivery.options, letter.acceptedAt)) {
      return "while it was young";
    }
    if (!parked && delivery.parksNewKeys()) {
      return "although it could be parked";
    }
    if (failure == Result.SUSPECT) {
      // After the wait either rule may have sent it, so it counts against neither.
      credit -= isNew && !waited ? Policy.RECORDS_PER_SUSPECT : 0;
      return credit < 0 ? "as one of too many suspects" : null;
    }
    if (parked) {
      return waited ? null : "from the parking store before giveUpAfter";
    }
    if (!waited) {
      return "before the JVM's patience had ended";
    }
    if (givenUp.add(item) && confirmed) {
      doublings++;
      handledSinceGivingUp = handledNow;
    }
    return null;
  }

  private boolean isTooMuchPoison(long now) {
    return poisonLetters > Policy.LETTERS_OF_A_FRESH_JVM
        && now < firstSuccessAt
        && now - jvm.deliveries.get(0).start < Policy.LONGEST_WAIT;
  }
}
