package dev.weir.runtime.internal.parking;

import dev.weir.ParkingStore;
import dev.weir.ParkingStore.Header;
import dev.weir.runtime.internal.event.Segment;
import dev.weir.runtime.internal.platform.Invocation;
import dev.weir.runtime.internal.platform.Step;
import dev.weir.runtime.internal.policy.Failure;
import dev.weir.runtime.internal.records.StreamRecord;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Adds one segment to a key, a request at a time, so that a thread which is abandoned takes the
 * protocol no further. The order of the requests is what makes it safe; each other order that was
 * tried strands or loses a record.
 */
final class Append {
  /** Takes the result, inside the job. */
  interface Owner {
    /** The records are safe, and the header is now as given. */
    void appended(ParkedKey key);

    /** The key has returned to the stream, and nothing was added. */
    void keyIsFree();

    void failed(String why);
  }

  private final ParkingStore store;
  private final Invocation invocation;
  private final Owner owner;
  private final String id;
  private final @Nullable String partitionKey;
  private final List<Segment.Item> items;

  /** Why the first record must be parked; null if it only follows others that may have left. */
  private final @Nullable Failure cause;

  private @Nullable LongFunction<Step> nextRequest;

  Append(
      ParkingStore store,
      Invocation invocation,
      List<StreamRecord> records,
      @Nullable Failure cause,
      Owner owner) {
    this.store = store;
    this.invocation = invocation;
    this.owner = owner;
    this.cause = cause;
    this.id = ParkedKey.idOf(records.get(0));
    this.partitionKey = records.get(0).partitionKey();
    this.items =
        records.stream()
            .map(
                record ->
                    new Segment.Item(record.origin(), record.data(), record.source().defect()))
            .toList();
  }

  /** Returns the next request, unless one is under way or the append has ended. */
  @Nullable Step next(long now) {
    LongFunction<Step> request = nextRequest;
    nextRequest = null;
    return request == null ? null : request.apply(now);
  }

  /** Goes on from the header as it was last seen, which may be out of date. */
  void startFrom(@Nullable ParkedKey key) {
    if (key == null && cause != null) {
      create(cause);
    } else if (key == null) {
      owner.keyIsFree();
    } else if (key.header().next() == 0) {
      announce(key);
    } else {
      put(key, key.header().next());
    }
  }

  /** The header is created empty, so that a create that lands late strands nothing. */
  private void create(Failure failure) {
    Instant now = invocation.now();
    Progress progress = Progress.first(partitionKey, LastTry.failed(failure, 0, now), now);
    String state = ProgressFormat.write(progress);
    Header header = new Header(id, invocation.platform.uniqueId(), 0, 0, "new", state, null);
    ask(
        timeout -> store.create(header, timeout),
        created -> {
          if (created) {
            startFrom(new ParkedKey(header, progress));
          } else {
            ask(
                timeout -> ParkedKey.read(store, id, timeout),
                current -> startFrom(current.orElse(null)));
          }
        });
  }

  /** Whoever sees an empty header does this, since its creator may have died before it could. */
  private void announce(ParkedKey key) {
    tell(
        timeout -> store.raiseGate(GateEntries.of(key.epoch()), timeout),
        () ->
            tell(
                timeout -> store.wake(key.wakeUp(), LastTry.FIRST_BACKOFF, timeout),
                () -> put(key, 0)));
  }

  /** A number that is taken holds an append that a crash cut short, which this one adopts. */
  private void put(ParkedKey key, long number) {
    Instant now = invocation.now();
    ask(
        timeout -> store.putSegment(key.epoch(), number, Segment.write(items, now), timeout),
        stored -> {
          if (stored) {
            commit(key, number);
          } else {
            put(key, number + 1);
          }
        });
  }

  private void commit(ParkedKey key, long number) {
    ask(
        timeout -> store.append(key.epoch(), number, items.size(), timeout),
        counted -> {
          if (counted) {
            owner.appended(key.appended(number, items.size()));
          } else {
            ask(
                timeout -> ParkedKey.read(store, id, timeout),
                current -> startOver(key, current.orElse(null)));
          }
        });
  }

  private void startOver(ParkedKey old, @Nullable ParkedKey current) {
    if (current != null && current.epoch().equals(old.epoch())) {
      startFrom(current);
    } else {
      tell(
          timeout -> store.deleteSegments(old.epoch(), Long.MAX_VALUE, timeout),
          () -> startFrom(current));
    }
  }

  private void tell(BlockingStore.Order order, Runnable then) {
    ask(order.asQuestion(), done -> then.run());
  }

  private <R> void ask(StoreRequest.Question<R> question, Consumer<R> then) {
    nextRequest =
        now ->
            new StoreRequest<>(
                now, StoreRequest.limit(now, invocation.deadline), question, then, owner::failed);
  }
}
