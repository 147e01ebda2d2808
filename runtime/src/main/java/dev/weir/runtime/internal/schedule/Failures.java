package dev.weir.runtime.internal.schedule;

import dev.weir.runtime.internal.platform.Deadline;
import dev.weir.runtime.internal.platform.Step;
import dev.weir.runtime.internal.policy.Attempt;
import dev.weir.runtime.internal.policy.Classifier;
import dev.weir.runtime.internal.policy.Decision;
import dev.weir.runtime.internal.policy.Failure;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Has each failure classified, outside the job, and carries out what is decided about it. */
final class Failures {
  private record Unclassified(List<Failure> failures, Consumer<List<Failure>> then) {}

  private final Parts parts;
  private final Ledger ledger;
  private final Outbox outbox;
  private final ArrayDeque<Unclassified> unclassified = new ArrayDeque<>();

  Failures(Parts parts, Outbox outbox) {
    this.parts = parts;
    this.ledger = parts.ledger;
    this.outbox = outbox;
  }

  /** Takes the failure of an active record's attempt. */
  void failed(Entry entry, Failure failure, long took) {
    Failure earlier = entry.failure;
    ledger.failed(entry, failure);
    classify(failure, classified -> apply(entry, decide(entry, classified.after(earlier), took)));
  }

  /** Takes the failures of some of a list's records, each the first of its key, in stream order. */
  void failedTogether(Map<Entry, Failure> failed, long took) {
    List<Entry> entries = List.copyOf(failed.keySet());
    List<@Nullable Failure> earlier = new ArrayList<>();
    // The first takes the one slot, so that none runs again before its failure is judged.
    ledger.activate(entries.get(0));
    for (Entry entry : entries) {
      earlier.add(entry.failure);
      ledger.failed(entry, Objects.requireNonNull(failed.get(entry)));
      parts.stage.turnEnded(entry);
    }
    unclassified.add(
        new Unclassified(
            List.copyOf(failed.values()),
            classified -> applyTogether(entries, classified, earlier, took)));
  }

  /** The records that are tried again share the longest back-off, and then one list. */
  private void applyTogether(
      List<Entry> entries, List<Failure> failures, List<@Nullable Failure> earlier, long took) {
    Entry holdsTheSlot = null;
    long backoff = 0;
    for (int i = 0; i < entries.size(); i++) {
      Entry entry = entries.get(i);
      Decision decision = decide(entry, failures.get(i).after(earlier.get(i)), took);
      if (decision.action() != Decision.Action.RETRY) {
        ledger.activate(entry);
        apply(entry, decision);
        continue;
      }
      ledger.decided(entry, decision);
      backoff = Math.max(backoff, decision.backoff());
      if (holdsTheSlot == null) {
        ledger.activate(entry);
        holdsTheSlot = entry;
      }
    }
    if (holdsTheSlot != null) {
      parts.waiting.pause(holdsTheSlot, parts.invocation.elapsed() + backoff);
    }
  }

  /** Hands the failure on once its kind is known, unless the invocation ends first. */
  void classify(Failure failure, Consumer<Failure> then) {
    unclassified.add(new Unclassified(List.of(failure), one -> then.accept(one.get(0))));
  }

  Decision decide(Entry entry, Failure own, long took) {
    // Another record of its key may have asked for a longer wait, in the same list.
    Failure asked = entry.lane.askedWait(parts.invocation.elapsed());
    Failure failure =
        asked != null && asked.retryAfter().compareTo(own.retryAfter()) > 0
            ? own.waitingFor(asked.retryAfter())
            : own;
    Decision decision;
    if (ledger.isHeld(entry)) {
      decision = Decision.of(Decision.Action.REPORT, "it comes again behind an earlier failure");
    } else {
      long timeLeft = parts.deadline.stopAt - parts.invocation.elapsed();
      Attempt attempt =
          new Attempt(entry.attempts, took, timeLeft, parts.invocation.platform.random());
      decision = parts.delivery.decide(entry, failure, attempt);
    }
    ledger.failed(entry, failure);
    return decision;
  }

  void apply(Entry entry, Decision decision) {
    ledger.decided(entry, decision);
    switch (decision.action()) {
      case RETRY -> parts.waiting.pause(entry, parts.invocation.elapsed() + decision.backoff());
      case REPORT -> ledger.move(entry, State.REPORTED);
      case PARK -> ledger.move(entry, State.PARKING);
      case PASS_OVER -> ledger.move(entry, State.PASSED_OVER);
      case HOLD_KEY -> ledger.move(entry, State.LEFT);
      case DEAD_LETTER -> giveUp(entry, Objects.requireNonNull(entry.failure));
    }
  }

  private void giveUp(Entry entry, Failure failure) {
    if (failure.origin() != Failure.Origin.BLOCKED) {
      outbox.add(entry);
      return;
    }
    // The part that hangs is at fault, and gets its letter when its own turn comes.
    HungCalls.HungCall call = parts.hungCalls.blocking(entry.record);
    if (call != null) {
      call.letsOtherPartsRun = true;
    }
    parts.delivery.notSent(Objects.requireNonNull(entry.decision));
    ledger.decided(entry, Decision.of(Decision.Action.RETRY, null));
    parts.waiting.resume(entry);
  }

  @Nullable Step next(long now) {
    Unclassified next = unclassified.poll();
    return next == null ? null : new Classification(next, now);
  }

  private final class Classification extends Step {
    private final Consumer<List<Failure>> then;

    /** As much as is known so far, which is what counts if the user's code blocks. */
    private final AtomicReferenceArray<Failure> known;

    Classification(Unclassified work, long now) {
      super(now, Deadline.after(now, parts.deadline.quickLimit));
      known = new AtomicReferenceArray<>(work.failures().toArray(new Failure[0]));
      then = work.then();
    }

    @Override
    protected void work() {
      for (int i = 0; i < known.length(); i++) {
        known.set(i, Classifier.classify(known.get(i), parts.handler.options));
      }
      for (int i = 0; i < known.length(); i++) {
        known.set(i, Classifier.describe(known.get(i)));
      }
    }

    @Override
    protected void finished(long now) {
      then.accept(IntStream.range(0, known.length()).mapToObj(known::get).toList());
    }

    @Override
    protected void abandoned(long now) {
      if (now >= limitAt) {
        finished(now);
      }
    }
  }
}
