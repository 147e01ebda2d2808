package dev.weir.runtime.internal.dedupe;

import dev.weir.runtime.internal.platform.Invocation;
import dev.weir.runtime.internal.platform.Step;
import dev.weir.runtime.internal.records.ClaimsRecords;
import dev.weir.runtime.internal.schedule.Entry;
import dev.weir.runtime.internal.schedule.Handler;
import dev.weir.runtime.internal.schedule.State;
import dev.weir.runtime.internal.schedule.Turn;
import dev.weir.runtime.internal.schedule.Window;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The stage of a handler that finds its duplicates itself.
 *
 * <p>The checkpoint cannot move within an aggregate, so a call for each of its duplicates could use
 * up every delivery's time or quota. The claims of the first Kinesis record that has a duplicate
 * are therefore read in bulk. A later one is first in a later delivery.
 */
final class OwnClaims implements Dedupe {
  private final ClaimReader reader;
  private boolean handledAny;

  private @Nullable Entry firstDuplicate;

  /** The index of the last member of its Kinesis record that was given to the reader. */
  private long readUpTo;

  private boolean wanted;

  private OwnClaims(ClaimReader reader) {
    this.reader = reader;
  }

  static Dedupe create(ClaimsRecords claims, Handler<?> handler, Invocation invocation) {
    return new OwnClaims(new ClaimReader(claims, handler, invocation));
  }

  @Override
  public Turn turn(Entry entry, int sameKeyInList, long now) {
    if (!isMember(entry)) {
      return Turn.Simply.GO;
    }
    if (reader.isClaimed(entry)) {
      return Turn.Simply.DUPLICATE;
    }
    wanted |= entry.index > readUpTo && reader.works();
    return wanted || reader.isBusy() ? Turn.Simply.WAIT : Turn.Simply.GO;
  }

  private boolean isMember(Entry entry) {
    return firstDuplicate != null && firstDuplicate.record.source().isSameAs(entry.record.source());
  }

  @Override
  public void turnEnded(Entry entry) {
    handledAny |= entry.state() == State.HANDLED;
    if (entry.state() != State.DUPLICATE) {
      return;
    }
    reader.forget(entry);
    if (firstDuplicate == null || (entry.index < firstDuplicate.index && !isMember(entry))) {
      firstDuplicate = entry;
      readUpTo = -1;
    }
  }

  @Override
  public @Nullable Step next(long now, boolean hurry, Window window) {
    if (wanted && !reader.isBusy()) {
      wanted = false;
      reader.start(unreadMembers(window));
    }
    return reader.next(now);
  }

  private List<Entry> unreadMembers(Window window) {
    List<Entry> members = new ArrayList<>();
    for (Entry entry = window.firstUnsettled(); entry != null; entry = entry.next()) {
      if (entry.index > readUpTo && isMember(entry)) {
        readUpTo = entry.index;
        if (!entry.empty && entry.defect == null && !entry.state().isSettled()) {
          members.add(entry);
        }
      }
    }
    return members;
  }

  @Override
  public boolean savedProgress() {
    return handledAny;
  }
}
