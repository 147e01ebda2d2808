package dev.weir.runtime.internal.dedupe;

import dev.weir.PoisonRecordException;
import dev.weir.runtime.internal.platform.Deadline;
import dev.weir.runtime.internal.platform.Invocation;
import dev.weir.runtime.internal.platform.Step;
import dev.weir.runtime.internal.schedule.Entry;
import dev.weir.runtime.internal.schedule.Handler;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A step that asks the handler for the business keys of records whose turn has yet to come. */
abstract class KeySearch<T> extends Step {
  private final Handler<T> handler;
  private final Invocation invocation;
  private final List<Entry> entries;
  private final int mostFailures;
  private final List<@Nullable Object> payloads = new ArrayList<>();

  /** The handler's answers so far, which are empty for a record without a key. */
  final Map<Entry, Optional<String>> found = new ConcurrentHashMap<>();

  /** Creates a search that ends early after so many failures that are not poison. */
  KeySearch(
      Handler<T> handler, Invocation invocation, List<Entry> entries, int mostFailures, long now) {
    super(now, now + limit(invocation.deadline));
    this.handler = handler;
    this.invocation = invocation;
    this.entries = entries;
    this.mostFailures = mostFailures;
    entries.forEach(entry -> payloads.add(entry.payload()));
  }

  /**
   * If a key hangs, a whole call must still fit behind, or its record is never charged with that
   * and its aggregate passes for too long.
   */
  private static long limit(Deadline deadline) {
    return Math.min(deadline.quickLimit / 2, Math.min(deadline.callLimit, Deadline.REQUEST_LIMIT));
  }

  @Override
  protected final void work() {
    int failures = 0;
    for (int i = 0; i < entries.size() && failures < mostFailures && !isAbandoned(); i++) {
      Entry entry = entries.get(i);
      try {
        String key =
            handler.businessKey(handler.decode(entry.record, payloads.get(i), invocation.context));
        found.put(entry, Optional.ofNullable(key));
      } catch (Exception | StackOverflowError | LinkageError | AssertionError e) {
        // The record asks again when its turn comes, and fails then.
        failures += e instanceof PoisonRecordException ? 0 : 1;
      }
    }
  }
}
