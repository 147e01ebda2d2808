package dev.weir.runtime.internal.platform;

import org.jspecify.annotations.Nullable;

/** A job without steps, which only lets the platform's time pass. */
final class Sleep extends TimedJob {
  private final long until;

  Sleep(LostThreads threads, long until) {
    super(threads, until);
    this.until = until;
  }

  @Override
  protected @Nullable Step choose(long now) {
    return null;
  }

  @Override
  protected long alarmAt(long now) {
    return until;
  }
}
