package dev.weir.runtime;

import dev.weir.Decoder;
import dev.weir.HandlerOptions;
import dev.weir.KinesisRecord;
import dev.weir.PartialFailureException;
import dev.weir.runtime.internal.records.DefaultDecoder;
import java.util.List;
import java.util.Objects;

/**
 * A {@link KinesisHandler} for JDBC batches and bulk APIs, which takes records a list at a time.
 *
 * <p>The constructors throw {@link IllegalArgumentException} for a concurrency above 1, and {@link
 * IllegalStateException} if no decoder is given and the subclass does not say what {@code T} is.
 *
 * @param <T> the type of the payload
 */
public abstract class KinesisBulkHandler<T> extends KinesisHandler<T> {
  /** Creates a handler with the default options. */
  protected KinesisBulkHandler() {
    this(HandlerOptions.defaults());
  }

  /** Creates a handler with the given options. */
  protected KinesisBulkHandler(HandlerOptions options) {
    super(options, null, true);
  }

  /** Creates a handler with the given options and its own decoder. */
  protected KinesisBulkHandler(HandlerOptions options, Decoder<T> decoder) {
    super(options, Objects.requireNonNull(decoder, "decoder must not be null"), true);
  }

  /**
   * Returns a handler that needs no subclass, for an application that has a container of its own.
   * The type picks the decoder as a subclass's {@code T} does.
   */
  public static <T> KinesisBulkHandler<T> of(
      Class<T> type, HandlerOptions options, ListConsumer<T> consumer) {
    return of(DefaultDecoder.forClass(type), options, consumer);
  }

  /** Returns a handler that needs no subclass, with its own decoder. */
  public static <T> KinesisBulkHandler<T> of(
      Decoder<T> decoder, HandlerOptions options, ListConsumer<T> consumer) {
    Objects.requireNonNull(consumer, "consumer must not be null");
    return new KinesisBulkHandler<>(options, decoder) {
      @Override
      protected void handleAll(List<KinesisRecord<T>> records) throws Exception {
        consumer.handleAll(records);
      }
    };
  }

  /**
   * Handles a list of records. Returning acknowledges <b>all</b> of them, so throw a {@link
   * PartialFailureException} if a bulk API says that some items failed. An invocation makes one
   * call at a time.
   *
   * <p><b>This method must be idempotent.</b> When it throws anything else, none of the list counts
   * as handled: Weir calls it with each half in turn until the record at fault is alone, and that
   * record is then treated as if {@link KinesisBatchHandler#handle} had thrown. A known outage is
   * not halved.
   *
   * @param records 1 to {@link HandlerOptions.Builder#bulkSize} records in stream order, possibly
   *     several with one key. The list cannot be changed
   */
  protected abstract void handleAll(List<KinesisRecord<T>> records) throws Exception;

  @Override
  final void dispatch(List<KinesisRecord<T>> records) throws Exception {
    handleAll(records);
  }
}
