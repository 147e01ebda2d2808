package dev.weir.runtime.internal.schedule;

import dev.weir.KinesisRecord;
import dev.weir.runtime.internal.policy.Decision;
import dev.weir.runtime.internal.policy.Failure;
import dev.weir.runtime.internal.policy.Kind;
import dev.weir.runtime.internal.records.DeliveredRecord;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Takes the result of one call of the handler to the ledger or to the {@link Failures}. */
final class ListCall implements Call.Owner {
  private final Parts parts;
  private final Ledger ledger;
  private final Failures failures;
  private final Lists lists;
  private final List<Entry> called;
  private final List<Entry> all;

  ListCall(Parts parts, Failures failures, Lists lists, Lists.Members list) {
    this.parts = parts;
    this.ledger = parts.ledger;
    this.failures = failures;
    this.lists = lists;
    this.called = list.called();
    this.all = list.all();
  }

  @Override
  public void returned(DeliveredRecord<?>[] records, long took) {
    parts.timeInCalls += took;
    parts.deadline.callTook(took);
    if (all.size() == 1) {
      parts.delivery.callSucceeded();
      settle(all.get(0), records[0]);
    } else {
      sortOut(records, Map.of(), took);
    }
  }

  @Override
  public void failedInPart(
      DeliveredRecord<?>[] records, Map<KinesisRecord<?>, Throwable> causes, long took) {
    parts.timeInCalls += took;
    parts.deadline.callTook(took);
    sortOut(records, causes, took);
  }

  /** Settles each record unless it failed, or is behind one of its key that is not settled. */
  private void sortOut(
      DeliveredRecord<?>[] records, Map<KinesisRecord<?>, Throwable> causes, long took) {
    Set<Lane> held = new HashSet<>();
    Map<Entry, Failure> failed = new LinkedHashMap<>();
    List<Entry> failedBehind = new ArrayList<>();
    int next = 0;
    for (Entry entry : all) {
      boolean wasCalled = next < called.size() && entry.equals(called.get(next));
      DeliveredRecord<?> record = wasCalled ? records[next++] : null;
      Throwable cause = record == null || causes.isEmpty() ? null : causes.get(record);
      if (!held.isEmpty() && held.contains(entry.lane)) {
        // It may have failed only because the earlier one did, so it is not judged by this call.
        if (cause != null) {
          failedBehind.add(entry);
        }
        parts.stage.turnEnded(entry);
      } else if (record == null) {
        if (!settleWithoutACall(entry)) {
          held.add(entry.lane);
        }
      } else if (cause == null) {
        countAttempt(entry);
        parts.delivery.callSucceeded();
        settle(entry, record);
      } else {
        countAttempt(entry);
        held.add(entry.lane);
        failed.put(entry, Failure.thrown(cause, false));
      }
    }
    lists.endAt(failedBehind);
    if (!failed.isEmpty()) {
      failures.failedTogether(failed, took);
    }
  }

  private void countAttempt(Entry entry) {
    if (called.size() > 1) {
      ledger.countAttempt(entry);
    }
  }

  private void settle(Entry entry, DeliveredRecord<?> record) {
    ledger.activate(entry);
    if (record.skipReason() != null) {
      ledger.note(entry, record.skipReason());
      ledger.move(entry, State.SKIPPED);
    } else {
      ledger.move(entry, record.isDuplicate() ? State.DUPLICATE : State.HANDLED);
    }
  }

  /** Returns false if it needs a call after all, because its twin failed or was skipped. */
  private boolean settleWithoutACall(Entry entry) {
    if (!entry.empty
        && parts.stage.turn(entry, 0, parts.invocation.elapsed()) != Turn.Simply.DUPLICATE) {
      parts.stage.turnEnded(entry);
      return false;
    }
    ledger.activate(entry);
    ledger.move(entry, entry.empty ? State.SKIPPED : State.DUPLICATE);
    return true;
  }

  @Override
  public void rolledBack(IntPredicate alone, @Nullable Throwable cause, long took) {
    parts.timeInCalls += took;
    called.subList(1, called.size()).forEach(parts.stage::turnEnded);
    if (cause == null) {
      runAgainAround(alone);
      return;
    }
    failures.classify(
        Failure.thrown(cause, false),
        described -> {
          lists.logSplit(called, described);
          runAgainAround(alone);
        });
  }

  private void runAgainAround(IntPredicate alone) {
    lists.cutAround(called, alone);
    parts.waiting.resume(called.get(0));
  }

  @Override
  public void failed(Failure failure, int undecoded, long took) {
    parts.timeInCalls += took;
    if (called.size() == 1) {
      failures.failed(called.get(0), failure, took);
      return;
    }
    called.subList(1, called.size()).forEach(parts.stage::turnEnded);
    failures.classify(failure, classified -> listFailed(classified, undecoded, took));
  }

  private void listFailed(Failure failure, int undecoded, long took) {
    Entry first = called.get(0);
    if (failure.kind() == Kind.OUTAGE) {
      // No half would fare better, so the first record stands for the list while all wait. To
      // park, the key at fault must be found.
      ledger.countAttempt(first);
      Decision decision = failures.decide(first, failure, took);
      if (decision.action() != Decision.Action.PARK) {
        failures.apply(first, decision);
        return;
      }
    }
    lists.narrow(called, failure, undecoded);
    parts.waiting.resume(first);
  }

  @Override
  public void askedToWait(int place, Failure outage) {
    called.get(place).lane.waitFor(outage, parts.invocation.elapsed());
  }

  @Override
  public void cutOff(long took) {
    parts.timeInCalls += took;
    called.forEach(entry -> ledger.note(entry, Call.CUT_OFF));
  }
}
