package dev.weir.runtime.internal.schedule;

import dev.weir.HandlerOptions;
import dev.weir.KinesisRecord;
import dev.weir.PartialFailureException;
import dev.weir.runtime.internal.policy.Classifier;
import dev.weir.runtime.internal.policy.Failure;
import dev.weir.runtime.internal.records.RolledBackException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The waits that a failed list asks for. Most of its records are not judged by that call but run
 * again in shorter lists, which must not start before the time.
 */
final class AskedWaits {
  private AskedWaits() {}

  /**
   * Returns the waits by their records' places in the list. It runs the user's code.
   *
   * @param decoded how many of the records had been decoded
   */
  static Map<Integer, Failure> in(
      Throwable thrown, KinesisRecord<?>[] list, int decoded, HandlerOptions options) {
    Throwable error = thrown instanceof RolledBackException ? thrown.getCause() : thrown;
    Map<Integer, Failure> waits = new HashMap<>();
    if (decoded < list.length) {
      waits.compute(decoded, (place, none) -> askedBy(error, options));
    } else if (error instanceof PartialFailureException partial) {
      for (int i = 0; i < list.length; i++) {
        waits.compute(i, (place, none) -> askedBy(partial.causes().get(list[place]), options));
      }
    } else {
      Failure ofAll = askedBy(error, options);
      for (int i = 0; ofAll != null && i < list.length; i++) {
        waits.put(i, ofAll);
      }
    }
    return waits;
  }

  private static @Nullable Failure askedBy(@Nullable Throwable error, HandlerOptions options) {
    return error == null ? null : Classifier.askedWait(error, options);
  }
}
