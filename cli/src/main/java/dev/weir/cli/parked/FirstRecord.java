package dev.weir.cli.parked;

import dev.weir.DeadLetter;
import dev.weir.Position;
import dev.weir.runtime.internal.event.Batch;
import dev.weir.runtime.internal.event.RawRecord;
import dev.weir.runtime.internal.event.RedriveWire;
import dev.weir.runtime.internal.parking.LastTry;
import dev.weir.runtime.internal.parking.Progress;
import dev.weir.runtime.internal.policy.Kind;
import dev.weir.runtime.internal.records.StreamRecord;
import dev.weir.testing.internal.EventJson;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The record that a parked key waits on. */
record FirstRecord(RawRecord raw, Batch.Place place) {
  /** Returns whether an operator has asked for a key's first record to be dead-lettered. */
  static boolean isGivenUp(Progress progress) {
    return progress.head().giveUp() || progress.head().segment() < progress.giveUpBelow();
  }

  /**
   * Returns whether a key's first record is known to have failed. A key keeps its old cause when it
   * gets past a record, so the cause alone does not tell. Where this is false, the next try does.
   */
  static boolean hasFailed(Progress progress) {
    if (progress.head().done() == 0 || progress.head().unknownSince() != null) {
      return true;
    }
    if (progress.leasedUntil() != null) {
      // A try that died has left the outcome of the try before it, perhaps for an earlier record.
      return false;
    }
    // A try that a store stopped counts too, but has other words for its cause.
    LastTry last = progress.lastTry();
    return last.notBefore() != null || (last.tries() > 0 && namesAKind(last.cause()));
  }

  private static boolean namesAKind(String cause) {
    return Stream.of(Kind.values())
        .anyMatch(kind -> cause.startsWith(kind.name().toLowerCase(Locale.ROOT) + ": "));
  }

  Position position() {
    return new Position(raw.sequenceNumber(), place.subSequenceNumber(), place.part());
  }

  String id() {
    return StreamRecord.placed(raw, place).id();
  }

  /** Returns an event for {@code weir invoke}, with the same id, position and bytes. */
  byte[] event() {
    if (place.whole() && place.subSequenceNumber() == 0) {
      return EventJson.write(List.of(raw));
    }
    // A Kinesis event cannot place a part of a record. Only the origin and the bytes are written.
    DeadLetter.Origin origin =
        new DeadLetter.Origin(
            raw.streamArn(),
            raw.shardId(),
            position(),
            raw.partitionKey(),
            raw.arrivalTime(),
            place.whole());
    return RedriveWire.event(
        List.of(
            new DeadLetter(
                id(),
                origin,
                ByteBuffer.wrap(raw.data()),
                new DeadLetter.Failure(DeadLetter.Reason.KEPT_FAILING, "parked", List.of(), 0),
                new DeadLetter.Sender(null, null, null, raw.arrivalTime()))));
  }
}
