package dev.weir;

import java.util.Map;

/**
 * Says that a bulk call failed for some of its records, and succeeded for the rest. Throw it from
 * {@code handleAll} itself: wrapped in another exception, it fails the whole list.
 *
 * <p>Each named record meets the failure policy with its own cause. The later records of its key in
 * the list run again after it, so that the newest effect stays last. <b>All other records are
 * acknowledged</b>, so their effects must be durable. A handler of {@code weir-jdbc} rolls them
 * back and runs them again instead.
 */
public final class PartialFailureException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final transient Map<KinesisRecord<?>, Throwable> causes;

  /**
   * Creates the exception.
   *
   * @param causes why each record failed. The keys must be the very objects in the list; any other
   *     fails the whole list
   * @throws IllegalArgumentException if there are none
   */
  public PartialFailureException(Map<? extends KinesisRecord<?>, ? extends Throwable> causes) {
    super(causes.size() + " of a list's records failed", firstOf(causes));
    this.causes = Map.copyOf(causes);
  }

  private static Throwable firstOf(Map<?, ? extends Throwable> causes) {
    if (causes.isEmpty()) {
      throw new IllegalArgumentException(
          "a partial failure must name a record; if none failed, return");
    }
    return causes.values().iterator().next();
  }

  /** Returns each failed record with its cause. */
  public Map<KinesisRecord<?>, Throwable> causes() {
    return causes;
  }
}
