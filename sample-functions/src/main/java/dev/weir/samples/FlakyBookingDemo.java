package dev.weir.samples;

import dev.weir.HandlerOptions;
import dev.weir.KinesisRecord;
import dev.weir.Position;
import dev.weir.runtime.KinesisBatchHandler;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A demonstration for {@code weir run}, not for deploying: {@link BookingHandler} on a store that
 * keeps nothing, and pretends to be locked for the first three writes to the property "lighthouse".
 * That is one invocation's attempts, so the record is parked, and succeeds at its first retry.
 */
public final class FlakyBookingDemo extends KinesisBatchHandler<Booking> {
  private final AtomicInteger refusalsLeft = new AtomicInteger(3);
  private final BookingHandler bookings = new BookingHandler(this::save, HandlerOptions.defaults());

  /** Creates the demonstration. */
  public FlakyBookingDemo() {}

  @Override
  protected void handle(KinesisRecord<Booking> record) {
    bookings.handle(record);
  }

  private void save(Booking booking, Position position) {
    if (booking.propertyId().equals("lighthouse") && refusalsLeft.get() > 0) {
      refusalsLeft.decrementAndGet();
      throw new IllegalStateException("the calendar is locked");
    }
  }
}
