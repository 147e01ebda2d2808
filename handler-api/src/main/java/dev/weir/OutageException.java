package dev.weir;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Says that something other than the record is at fault, such as a service that is down. Thrown
 * from {@code handle()} or a {@link Decoder}, it makes the record wait. With parking the record's
 * key waits with it, and without parking its shard does.
 *
 * <p><b>Weir does not dead-letter a record for this</b>, unless you set {@link
 * HandlerOptions.Builder#maxParkedAge}. If the record itself causes it, its key stays parked, or
 * its shard waits until the event source mapping gives the batch up.
 *
 * <p>Weir does not log the message, since it may quote the payload. {@code weir parked} shows it.
 */
public class OutageException extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final Duration LONGEST_WAIT = Duration.ofHours(1);

  private final @Nullable Duration retryAfter;

  /** Creates the exception with a message that says what is down. */
  public OutageException(String message) {
    super(message);
    retryAfter = null;
  }

  /** Creates the exception with a message and the failure that showed the outage. */
  public OutageException(String message, @Nullable Throwable cause) {
    super(message, cause);
    retryAfter = null;
  }

  /**
   * Creates the exception for a 429 or a quota, with a time in which Weir starts no call for the
   * record's key.
   *
   * <p>With parking, Weir sleeps through a wait of up to a second, unless the shard is behind.
   * Otherwise it parks the key at once, and the time holds in every execution environment. Without
   * parking, or while {@code maxParkedKeys} are parked, the time holds only within the invocation.
   * An operator's {@code weir parked retry} ends the wait.
   *
   * <p>Thrown for a bulk handler's whole list, it makes every key in the list wait. To name one
   * record, put it in a {@link PartialFailureException}.
   *
   * @param retryAfter how long to wait. More than an hour counts as an hour. Null, zero and a
   *     negative time leave the wait to Weir
   */
  public OutageException(String message, @Nullable Duration retryAfter) {
    super(message);
    this.retryAfter = capped(retryAfter);
  }

  /**
   * Creates the exception with a {@linkplain #OutageException(String, Duration) wait} and a cause.
   */
  public OutageException(String message, @Nullable Duration retryAfter, @Nullable Throwable cause) {
    super(message, cause);
    this.retryAfter = capped(retryAfter);
  }

  private static @Nullable Duration capped(@Nullable Duration wait) {
    if (wait == null || wait.isNegative() || wait.isZero()) {
      return null;
    }
    return wait.compareTo(LONGEST_WAIT) < 0 ? wait : LONGEST_WAIT;
  }

  /** Returns the wait that this exception asks for, which is positive and at most an hour. */
  public final Optional<Duration> retryAfter() {
    return Optional.ofNullable(retryAfter);
  }
}
