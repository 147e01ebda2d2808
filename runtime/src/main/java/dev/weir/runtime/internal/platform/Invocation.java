package dev.weir.runtime.internal.platform;

import com.amazonaws.services.lambda.runtime.Context;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One invocation's surroundings: Lambda's, or those of the tool that stands in for it. */
public final class Invocation {
  public final @Nullable Context context;
  public final @Nullable Harness harness;
  public final @Nullable Simulator simulator;
  public final @Nullable LogContext logContext;
  public final Platform platform;
  public final Deadline deadline;
  public final LostThreads threads;

  private final long origin;
  private final StandardOutput out;
  private boolean driving;

  /** Begins an invocation, or fails it if so many threads are lost that only a new JVM will do. */
  public Invocation(
      @Nullable Context context, @Nullable Duration callTimeout, LostThreads threads) {
    threads.requireRoom();
    this.context = context;
    this.threads = threads;
    this.harness = context instanceof Harness tool ? tool : null;
    this.simulator = context instanceof Simulator tool ? tool : null;
    this.platform = simulator == null ? SystemPlatform.INSTANCE : simulator.platform();
    this.logContext = LogContext.capture(context);
    this.origin = platform.nanoTime();
    this.deadline = new Deadline(context, callTimeout);
    this.out = new StandardOutput();
  }

  private Invocation(Invocation whole) {
    context = whole.context;
    threads = whole.threads;
    harness = whole.harness;
    simulator = whole.simulator;
    platform = whole.platform;
    logContext = whole.logContext;
    origin = whole.origin;
    out = whole.out;
    deadline = whole.deadline.earlier();
  }

  /** Returns this invocation with a deadline that leaves time for a few requests afterwards. */
  public Invocation endingEarly() {
    return new Invocation(this);
  }

  /** Returns the time until the function's timeout, or Lambda's longest if there is none. */
  public Duration timeLeft() {
    return context == null
        ? Duration.ofMinutes(15)
        : Duration.ofMillis(context.getRemainingTimeInMillis());
  }

  /** Runs the job, whose times count from the start of this invocation as the deadline's do. */
  public void drive(Job job) {
    driving = true;
    platform.drive(job, origin, context);
    driving = false;
  }

  /** Waits, and returns true, unless that would take until the answer is due. */
  public boolean sleep(Duration time) {
    long until = elapsed() + time.toNanos();
    if (until >= deadline.answerAt) {
      return false;
    }
    drive(new Sleep(threads, until));
    return true;
  }

  /** Returns the nanoseconds since the start of this invocation. */
  public long elapsed() {
    return platform.nanoTime() - origin;
  }

  /** Returns the time of day. */
  public Instant now() {
    return harness == null ? platform.now() : platform.now().plus(harness.clockAhead());
  }

  public @Nullable String requestId() {
    return context == null ? null : context.getAwsRequestId();
  }

  public String functionName() {
    String name = context == null ? null : context.getFunctionName();
    return name == null || name.isBlank() ? "unknown" : name;
  }

  /** Logs a line without waiting for it. Only inside a job, or on the invoking thread. */
  public void log(String line) {
    if (harness != null) {
      harness.log(line);
    } else {
      out.print(line, driving || threads.any());
    }
  }

  /** Waits for the log, for up to half of the time that is left. */
  public void flushLog() {
    out.flush(timeLeft().toMillis() / 2);
  }
}
