package dev.weir.runtime;

import dev.weir.Decoder;
import dev.weir.HandlerOptions;
import dev.weir.KinesisRecord;
import dev.weir.OutageException;
import dev.weir.PoisonRecordException;
import dev.weir.runtime.internal.records.DefaultDecoder;
import java.util.List;
import java.util.Objects;

/**
 * A {@link KinesisHandler} that takes one record at a time. Extend it and write {@link #handle}.
 *
 * <p>The constructors throw {@link IllegalStateException} if no decoder is given and the subclass
 * does not say what {@code T} is.
 *
 * @param <T> the type of the payload
 */
public abstract class KinesisBatchHandler<T> extends KinesisHandler<T> {
  /** Creates a handler with the default options. */
  protected KinesisBatchHandler() {
    this(HandlerOptions.defaults());
  }

  /** Creates a handler with the given options. */
  protected KinesisBatchHandler(HandlerOptions options) {
    super(options, null, false);
  }

  /** Creates a handler with the given options and its own decoder. */
  protected KinesisBatchHandler(HandlerOptions options, Decoder<T> decoder) {
    super(options, Objects.requireNonNull(decoder, "decoder must not be null"), false);
  }

  /**
   * Returns a handler that needs no subclass, for an application that has a container of its own.
   * The type picks the decoder as a subclass's {@code T} does.
   */
  public static <T> KinesisBatchHandler<T> of(
      Class<T> type, HandlerOptions options, RecordConsumer<T> consumer) {
    return of(DefaultDecoder.forClass(type), options, consumer);
  }

  /** Returns a handler that needs no subclass, with its own decoder. */
  public static <T> KinesisBatchHandler<T> of(
      Decoder<T> decoder, HandlerOptions options, RecordConsumer<T> consumer) {
    Objects.requireNonNull(consumer, "consumer must not be null");
    return new KinesisBatchHandler<>(options, decoder) {
      @Override
      protected void handle(KinesisRecord<T> record) throws Exception {
        consumer.handle(record);
      }
    };
  }

  /**
   * Handles one record. Returning acknowledges it, so its effect must be durable by then.
   *
   * <p><b>This method must be idempotent</b>, because delivery is at least once. It runs on one of
   * Weir's threads, and only after the earlier records of its key are settled.
   *
   * @throws PoisonRecordException if the record can never succeed: it is dead-lettered and the
   *     batch goes on
   * @throws OutageException if something else is down: the record waits, and is never given up
   * @throws Exception if it may succeed later: it is tried again in place and then reported, and
   *     Lambda delivers it again with all behind it. How long that goes on depends on the
   *     exception; see {@link HandlerOptions.Builder#poisonAfter}
   */
  protected abstract void handle(KinesisRecord<T> record) throws Exception;

  @Override
  final void dispatch(List<KinesisRecord<T>> records) throws Exception {
    handle(records.get(0));
  }
}
