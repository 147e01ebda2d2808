package dev.weir.runtime.internal.dedupe;

import dev.weir.KinesisRecord;
import dev.weir.runtime.internal.platform.Invocation;
import dev.weir.runtime.internal.platform.Step;
import dev.weir.runtime.internal.schedule.Handler;
import dev.weir.runtime.internal.schedule.Turn;
import dev.weir.runtime.internal.schedule.UserCode;
import java.util.List;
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

  /** Returns whether {@link #findAll} is worth a step. */
  boolean findsAhead() {
    return handler.hasBusinessKeys && !hangs;
  }

  /** Returns a step that finds the keys that it can, and then runs the action inside the job. */
  Step findAll(List<Lookup> lookups, long now, Runnable then) {
    return new FindAll(lookups.stream().filter(l -> l.lacksBusinessKey).toList(), now, then);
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

  private final class FindAll extends KeySearch<T> {
    private final List<Lookup> lookups;
    private final Runnable then;

    FindAll(List<Lookup> lookups, long now, Runnable then) {
      super(
          handler, invocation, lookups.stream().map(l -> l.entry).toList(), FAILURES_PER_STEP, now);
      this.lookups = lookups;
      this.then = then;
    }

    @Override
    protected void finished(long now) {
      for (Lookup lookup : lookups) {
        if (found.containsKey(lookup.entry)) {
          found(lookup, found.get(lookup.entry).orElse(null));
        }
      }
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
