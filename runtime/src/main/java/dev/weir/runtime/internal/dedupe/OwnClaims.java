package dev.weir.runtime.internal.dedupe;

import dev.weir.DeadLetter;
import dev.weir.runtime.internal.event.RawRecord;
import dev.weir.runtime.internal.platform.Deadline;
import dev.weir.runtime.internal.platform.Invocation;
import dev.weir.runtime.internal.platform.Step;
import dev.weir.runtime.internal.records.Claimant;
import dev.weir.runtime.internal.records.ClaimsRecords;
import dev.weir.runtime.internal.schedule.Entry;
import dev.weir.runtime.internal.schedule.Handler;
import dev.weir.runtime.internal.schedule.Request;
import dev.weir.runtime.internal.schedule.State;
import dev.weir.runtime.internal.schedule.Turn;
import dev.weir.runtime.internal.schedule.Window;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The stage of a handler that finds its duplicates itself. Once it has found one in an aggregate,
 * the claims of the other members are read in bulk. A call for each could use up every delivery's
 * time or quota before it came to where the last one stopped.
 */
final class OwnClaims implements Dedupe {
  private final ClaimsRecords claims;
  private final BusinessKeys<?> businessKeys;
  private final Invocation invocation;
  private final Set<Entry> claimed = new HashSet<>();
  private boolean handledAny;

  /** The Kinesis record of the latest duplicate. */
  private @Nullable RawRecord repeated;

  /** The index of the last record whose claim need not be read. */
  private long readUpTo = -1;

  private boolean wanted;
  private boolean busy;

  /** The records whose business keys have been found, and whose claims are read next. */
  private @Nullable List<Lookup> unread;

  private OwnClaims(ClaimsRecords claims, Handler<?> handler, Invocation invocation) {
    this.claims = claims;
    this.businessKeys = new BusinessKeys<>(handler, invocation);
    this.invocation = invocation;
    if (invocation.simulator != null) {
      readNoMore(); // Its checkers take only a call as proof that a record was handled.
    }
  }

  static Dedupe create(ClaimsRecords claims, Handler<?> handler, Invocation invocation) {
    return new OwnClaims(claims, handler, invocation);
  }

  @Override
  public Turn turn(Entry entry, int sameKeyInList, long now) {
    if (repeated == null) {
      return Turn.Simply.GO;
    }
    if (claimed.contains(entry)) {
      return Turn.Simply.DUPLICATE;
    }
    wanted |= needsReading(entry);
    return busy || wanted ? Turn.Simply.WAIT : Turn.Simply.GO;
  }

  private boolean needsReading(Entry entry) {
    return entry.index > readUpTo
        && repeated != null
        && repeated.isSameAs(entry.record.source())
        && !entry.empty
        && entry.defect == null
        && !entry.state().isSettled();
  }

  @Override
  public void turnEnded(Entry entry) {
    handledAny |= entry.state() == State.HANDLED;
    if (entry.state() == State.DUPLICATE) {
      repeated = entry.record.source();
      claimed.remove(entry);
    }
  }

  @Override
  public @Nullable Step next(long now, boolean hurry, Window window) {
    if (!(wanted || busy) || now >= invocation.deadline.stopAt) {
      return null;
    }
    long limitAt = now + Math.min(invocation.deadline.callLimit, Deadline.REQUEST_LIMIT);
    if (busy) {
      Step read = unread == null ? null : new Read(unread, now, limitAt);
      unread = null;
      return read;
    }
    List<Lookup> lookups = new ArrayList<>();
    for (Entry entry = window.firstUnsettled(); entry != null; entry = entry.next()) {
      if (needsReading(entry)) {
        lookups.add(new Lookup(entry, true));
        readUpTo = entry.index;
      }
    }
    wanted = false;
    busy = true;
    return businessKeys.findAll(lookups, now, limitAt, () -> unread = lookups);
  }

  @Override
  public boolean savedProgress() {
    return handledAny;
  }

  private final class Read extends Request {
    private final List<Lookup> lookups;
    private final List<Entry> found = new ArrayList<>();

    Read(List<Lookup> lookups, long now, long limitAt) {
      super(now, limitAt);
      this.lookups = lookups.stream().filter(lookup -> !lookup.lacksBusinessKey).toList();
    }

    @Override
    protected void ask(Duration timeout) throws Exception {
      List<Claimant> asked =
          lookups.stream()
              .map(each -> new Claimant(each.entry.record.id(), each.businessKey))
              .toList();
      Set<Claimant> answer = claims.findClaimed(asked);
      for (int i = 0; i < asked.size(); i++) {
        if (answer.contains(asked.get(i))) {
          found.add(lookups.get(i).entry);
        }
      }
    }

    @Override
    protected void answered(long now) {
      busy = false;
      claimed.addAll(found);
      if (businessKeys.hangs()) {
        readNoMore();
      }
    }

    @Override
    protected void failed(List<DeadLetter.Cause> causes) {
      busy = false;
      readNoMore();
    }
  }

  /** Each record's own call still finds its claim, or meets the fault and reports it. */
  private void readNoMore() {
    readUpTo = Long.MAX_VALUE;
  }
}
