package dev.weir.runtime.internal.dedupe;

import dev.weir.KinesisRecord;
import dev.weir.PoisonRecordException;
import dev.weir.runtime.internal.platform.Deadline;
import dev.weir.runtime.internal.platform.Invocation;
import dev.weir.runtime.internal.platform.Step;
import dev.weir.runtime.internal.schedule.Handler;
import dev.weir.runtime.internal.schedule.Turn;
import dev.weir.runtime.internal.schedule.UserCode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Asks the handler for business keys: ahead and in bulk, or in a record's own turn if that failed.
 */
final class BusinessKeys<T> {
  /** After this many, a decoder or key function is taken to be down and is not asked in bulk. */
  private static final int FAILURES_PER_STEP = 3;

  private final Handler<T> handler;
  private final Invocation invocation;
  private boolean hangs;

  BusinessKeys(Handler<T> handler, Invocation invocation) {
    this.handler = handler;
    this.invocation = invocation;
  }

  /**
   * Returns how long keys may be sought ahead. If one hangs, a whole call must still fit behind, or
   * its record is never charged with that and its aggregate passes for too long.
   */
  static long limitAhead(Deadline deadline) {
    return Math.min(deadline.quickLimit / 2, Math.min(deadline.callLimit, Deadline.REQUEST_LIMIT));
  }

  /** Returns whether {@link #findAll} is worth a step. */
  boolean findsAhead() {
    return handler.hasBusinessKeys && !hangs;
  }

  /** Returns a step that finds the keys that it can, and then runs the action inside the job. */
  Step findAll(List<Lookup> lookups, long now, Runnable then) {
    long limitAt = now + limitAhead(invocation.deadline);
    return new FindAll(
        lookups.stream().filter(l -> l.lacksBusinessKey).toList(), now, limitAt, then);
  }

  /**
   * Returns a turn that finds one record's key, so that what goes wrong is that record's failure.
   */
  Turn find(Lookup lookup, Runnable then) {
    FindOne<T> code = new FindOne<>(handler);
    return new Turn.First(
        code,
        () -> {
          found(lookup, code.key);
          then.run();
        });
  }

  private static void found(Lookup lookup, @Nullable String key) {
    lookup.businessKey = key;
    lookup.lacksBusinessKey = false;
  }

  private static final class FindOne<T> implements UserCode {
    private final Handler<T> handler;
    private @Nullable String key;

    FindOne(Handler<T> handler) {
      this.handler = handler;
    }

    @Override
    @SuppressWarnings("unchecked") // The same handler decoded it.
    public void run(List<? extends KinesisRecord<?>> records) {
      key = handler.businessKey((KinesisRecord<T>) records.get(0));
    }
  }

  private final class FindAll extends Step {
    private final List<Lookup> lookups;
    private final List<@Nullable Object> payloads = new ArrayList<>();
    private final Map<Lookup, @Nullable String> keys = new HashMap<>();
    private final Runnable then;

    FindAll(List<Lookup> lookups, long now, long limitAt, Runnable then) {
      super(now, limitAt);
      this.lookups = lookups;
      this.then = then;
      lookups.forEach(lookup -> payloads.add(lookup.entry.payload()));
    }

    @Override
    protected void work() {
      int failures = 0;
      for (int i = 0; i < lookups.size() && failures < FAILURES_PER_STEP && !isAbandoned(); i++) {
        Lookup lookup = lookups.get(i);
        try {
          keys.put(
              lookup,
              handler.businessKey(
                  handler.decode(lookup.entry.record, payloads.get(i), invocation.context)));
        } catch (Exception | StackOverflowError | LinkageError | AssertionError e) {
          // The record asks again when its turn comes, and fails then.
          failures += e instanceof PoisonRecordException ? 0 : 1;
        }
      }
    }

    @Override
    protected void finished(long now) {
      keys.forEach(BusinessKeys::found);
      then.run();
    }

    @Override
    protected void abandoned(long now) {
      // Each record now gets its key by itself, which shows the one that hangs.
      hangs = true;
      then.run();
    }
  }
}
