package dev.weir.runtime.internal.dedupe;

import dev.weir.DeadLetter;
import dev.weir.runtime.internal.platform.Deadline;
import dev.weir.runtime.internal.platform.Invocation;
import dev.weir.runtime.internal.platform.Step;
import dev.weir.runtime.internal.records.Claimant;
import dev.weir.runtime.internal.records.ClaimsRecords;
import dev.weir.runtime.internal.schedule.Entry;
import dev.weir.runtime.internal.schedule.Handler;
import dev.weir.runtime.internal.schedule.Request;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Finds out which records are claimed: first their business keys, and then one request. It only
 * saves calls, so whatever goes wrong is left for a record's own call to meet and report.
 */
final class ClaimReader {
  private final ClaimsRecords claims;
  private final Handler<?> handler;
  private final Invocation invocation;
  private final Set<Entry> claimed = new HashSet<>();

  private boolean works;
  private boolean busy;
  private @Nullable LongFunction<Step> due;

  ClaimReader(ClaimsRecords claims, Handler<?> handler, Invocation invocation) {
    this.claims = claims;
    this.handler = handler;
    this.invocation = invocation;
    // The simulator's checkers take only a call as proof that a record was handled.
    works = invocation.simulator == null;
  }

  /** Returns false once a step has hung or failed, since the next would cost as much. */
  boolean works() {
    return works;
  }

  boolean isBusy() {
    return busy;
  }

  boolean isClaimed(Entry entry) {
    return claimed.contains(entry);
  }

  void forget(Entry entry) {
    claimed.remove(entry);
  }

  void start(List<Entry> entries) {
    busy = true;
    due = now -> new FindKeys<>(handler, entries, now);
  }

  @Nullable Step next(long now) {
    if (due == null || now >= invocation.deadline.stopAt) {
      return null;
    }
    Step step = due.apply(now);
    due = null;
    return step;
  }

  private final class FindKeys<T> extends KeySearch<T> {
    /** The same members throw in every delivery, so they must not end the search. */
    FindKeys(Handler<T> typed, List<Entry> entries, long now) {
      super(typed, invocation, entries, Integer.MAX_VALUE, now);
    }

    @Override
    protected void finished(long now) {
      Map<Entry, Optional<String>> keys = Map.copyOf(found);
      due = later -> new Read(keys, later);
    }

    @Override
    protected void abandoned(long now) {
      works = false;
      finished(now);
    }
  }

  private final class Read extends Request {
    private final Map<Entry, Optional<String>> keys;
    private final Map<Entry, Claimant> asked = new HashMap<>();

    Read(Map<Entry, Optional<String>> keys, long now) {
      super(now, now + Math.min(invocation.deadline.quickLimit, Deadline.REQUEST_LIMIT));
      this.keys = keys;
    }

    @Override
    protected void ask(Duration timeout) throws Exception {
      keys.forEach(
          (entry, key) -> asked.put(entry, new Claimant(entry.record.id(), key.orElse(null))));
      asked.values().retainAll(claims.findClaimed(List.copyOf(asked.values())));
    }

    @Override
    protected void answered(long now) {
      busy = false;
      claimed.addAll(asked.keySet());
    }

    @Override
    protected void failed(List<DeadLetter.Cause> causes) {
      busy = false;
      works = false;
    }
  }
}
