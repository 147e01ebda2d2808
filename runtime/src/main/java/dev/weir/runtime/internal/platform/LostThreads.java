package dev.weir.runtime.internal.platform;

import java.util.concurrent.atomic.AtomicInteger;

/** Counts the threads of abandoned steps, which Java cannot stop. Thread-safe. */
public final class LostThreads {
  private final int most;
  private final AtomicInteger count = new AtomicInteger();

  public LostThreads(int concurrency) {
    most = 64 + 2 * concurrency;
  }

  void lost() {
    count.incrementAndGet();
  }

  void returned() {
    count.decrementAndGet();
  }

  boolean any() {
    return count.get() > 0;
  }

  /** Returns whether no more calls may start. */
  public boolean isFull() {
    return count.get() >= most;
  }

  /** Fails the invocation if only a new JVM can make progress. */
  void requireRoom() {
    if (isFull()) {
      throw HungJvmError.endTheJvm(count.get() + " abandoned calls have not returned");
    }
  }
}
