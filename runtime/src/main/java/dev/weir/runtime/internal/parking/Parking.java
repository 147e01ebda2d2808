package dev.weir.runtime.internal.parking;

import com.amazonaws.services.lambda.runtime.Context;
import dev.weir.HandlerOptions;
import dev.weir.HandlerOptions.ParkingMode;
import dev.weir.ParkingStore;
import dev.weir.runtime.internal.dedupe.Dedupe;
import dev.weir.runtime.internal.event.ParkingEvent;
import dev.weir.runtime.internal.event.ParkingEvent.Message;
import dev.weir.runtime.internal.platform.Harness;
import dev.weir.runtime.internal.platform.Invocation;
import dev.weir.runtime.internal.policy.Decision;
import dev.weir.runtime.internal.policy.Memory;
import dev.weir.runtime.internal.policy.Room;
import dev.weir.runtime.internal.report.FailureLine;
import dev.weir.runtime.internal.schedule.Delivery;
import dev.weir.runtime.internal.schedule.Result;
import dev.weir.runtime.internal.schedule.Stage;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A handler's parking, which does nothing for an invocation that has no store. Thread-safe. */
public final class Parking {
  /** The stage for one batch from the stream. */
  public interface OfBatch extends Stage {
    OfBatch OFF = new OfBatch() {};

    /** Returns whether one more key could be parked. */
    default Room room() {
      return Room.NONE;
    }

    /** Returns whether nothing has been parked, and a request to the store has had no answer. */
    default boolean onlyWaited() {
      return false;
    }
  }

  /** Runs parked records through the engine. */
  public interface Runner {
    Dedupe dedupe(Invocation invocation);

    Result run(Delivery delivery, Invocation invocation);
  }

  final HandlerOptions options;
  private final ParkingSetup setup;
  private final Memory memory;

  public Parking(HandlerOptions options, ParkingSetup setup, Memory memory) {
    this.options = options;
    this.setup = setup;
    this.memory = memory;
  }

  boolean isDraining() {
    return setup.mode() == ParkingMode.DRAIN;
  }

  public OfBatch forStream(Dedupe dedupe, Invocation invocation) {
    ParkingStore store = setup.storeFor(invocation.harness);
    return store == null ? OfBatch.OFF : new ParkingStage(store, this, memory, dedupe, invocation);
  }

  /** Returns the stage that keeps a redrive off the keys that are parked. */
  public Stage forRedrive(Invocation invocation) {
    ParkingStore store = setup.storeFor(invocation.harness);
    return store == null
        ? Stage.NONE
        : new Lookups(
            store,
            invocation.deadline,
            entry -> Decision.of(Decision.Action.HOLD_KEY, "its key is parked"));
  }

  /** Returns the event, or null if it is none of parking's. */
  public @Nullable ParkingEvent read(InputStream input, @Nullable Context context)
      throws IOException {
    ParkingStore store = setup.storeFor(context instanceof Harness tool ? tool : null);
    return store == null ? null : ParkingEvent.read(input, store.queueName());
  }

  /**
   * Runs a sweep.
   *
   * @throws IOException if the store fails, so that Lambda counts an error
   */
  public void sweep(Invocation invocation) throws IOException {
    new Sweep(storeFor(invocation), new BlockingStore(invocation), invocation).run();
  }

  /** Retries the keys that the messages name, and returns the messages that stay on the queue. */
  public List<Message> retry(List<Message> messages, Runner runner, Invocation invocation) {
    ParkingStore store = storeFor(invocation);
    BlockingStore requests = new BlockingStore(invocation);
    List<Message> kept = new ArrayList<>();
    for (Message message : messages) {
      ParkingStore.Epoch epoch = ParkedKey.epochOf(message.body());
      if (epoch == null) {
        new FailureLine(
                invocation, "a message on the parking queue is not a wake-up, and is left there")
            .with("messageId", message.id())
            .log();
        kept.add(message);
        continue;
      }
      Instant again =
          new Retry(store, options, runner, requests, invocation, memory, epoch, message.id())
              .run();
      if (again != null) {
        kept.add(message);
        postpone(message, again, store, requests, invocation);
      }
    }
    return kept;
  }

  /** To send a new message instead would trip Lambda's detection of loops. */
  private static void postpone(
      Message message,
      Instant until,
      ParkingStore store,
      BlockingStore requests,
      Invocation invocation) {
    // SQS counts in seconds, and a wake-up that came early would only be postponed again.
    long millis = Duration.between(invocation.now(), until).toMillis();
    Duration delay = Duration.ofSeconds(Math.max(0, Math.min((millis + 999) / 1000, 3600)));
    try {
      requests.tell(timeout -> store.postpone(message.receipt(), delay, timeout));
    } catch (IOException e) {
      new FailureLine(
              invocation, "a wake-up comes again after the queue's own timeout: " + e.getMessage())
          .log();
    }
  }

  private ParkingStore storeFor(Invocation invocation) {
    return Objects.requireNonNull(setup.storeFor(invocation.harness));
  }
}
