package dev.weir.operations.rescue;

import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a pointer on the failed-batch queue says, for showing to a person.
 *
 * @param count the records in the batch; 0 if the pointer does not say
 * @param time when Lambda gave the batch up
 * @param firstArrival when its first record arrived, from which the stream's retention counts
 * @param condition Lambda's reason, such as {@code RecordAgeExceeded}
 * @param rescuedThrough the sequence number of the last record that has a letter, if any has
 */
public record FailedBatch(
    String functionName,
    String streamArn,
    String shardId,
    String firstSequenceNumber,
    String lastSequenceNumber,
    int count,
    Instant time,
    Instant firstArrival,
    String condition,
    @Nullable String rescuedThrough) {

  /**
   * Reads a message's body as the rescue function does.
   *
   * @throws RescueException if it is no pointer. The message says what it is, and can be shown
   */
  public static FailedBatch parse(String body) throws RescueException {
    var message = Json.object(body);
    if (S3Notification.is(message)) {
      throw new RescueException("S3's notification of " + S3Notification.objects(message));
    }
    Pointer pointer = Pointer.of(message);
    var through = pointer.progress().rescuedThrough();
    return new FailedBatch(
        Objects.requireNonNull(pointer.sender().functionName()),
        pointer.streamArn(),
        pointer.shardId(),
        pointer.first().text(),
        pointer.last().text(),
        pointer.count(),
        pointer.sender().time(),
        pointer.firstArrival(),
        pointer.condition(),
        through == null ? null : through.text());
  }
}
