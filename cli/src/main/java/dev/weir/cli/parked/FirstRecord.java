package dev.weir.cli.parked;

import dev.weir.DeadLetter;
import dev.weir.Position;
import dev.weir.runtime.internal.event.Batch;
import dev.weir.runtime.internal.event.RawRecord;
import dev.weir.runtime.internal.event.RedriveWire;
import dev.weir.runtime.internal.records.StreamRecord;
import dev.weir.testing.internal.EventJson;
import java.nio.ByteBuffer;
import java.util.List;

/** The record that a parked key waits on. */
record FirstRecord(RawRecord raw, Batch.Place place) {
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
