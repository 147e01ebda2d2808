package dev.weir.testing.simulation;

import dev.weir.ParkingStore;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** Passes every request on, so that a test can change one. */
class ForwardingStore implements ParkingStore {
  final ParkingStore store;

  ForwardingStore(ParkingStore store) {
    this.store = store;
  }

  @Override
  public Gate gate(Duration timeout) throws Exception {
    return store.gate(timeout);
  }

  @Override
  public void raiseGate(long entry, Duration timeout) throws Exception {
    store.raiseGate(entry, timeout);
  }

  @Override
  public void lowerGate(long raises, Duration timeout) throws Exception {
    store.lowerGate(raises, timeout);
  }

  @Override
  public void trimGate(Set<Long> entries, long keysChange, Duration timeout) throws Exception {
    store.trimGate(entries, keysChange, timeout);
  }

  @Override
  public void mendGate(Set<Long> entries, long mendedRaises, Duration timeout) throws Exception {
    store.mendGate(entries, mendedRaises, timeout);
  }

  @Override
  public List<Header> headers(Set<String> ids, Duration timeout) throws Exception {
    return store.headers(ids, timeout);
  }

  @Override
  public List<Header> allHeaders(Duration timeout) throws Exception {
    return store.allHeaders(timeout);
  }

  @Override
  public boolean create(Header header, Duration timeout) throws Exception {
    return store.create(header, timeout);
  }

  @Override
  public boolean append(Epoch epoch, long segment, int records, Duration timeout) throws Exception {
    return store.append(epoch, segment, records, timeout);
  }

  @Override
  public boolean save(Epoch epoch, String oldStamp, String stamp, String state, Duration timeout)
      throws Exception {
    return store.save(epoch, oldStamp, stamp, state, timeout);
  }

  @Override
  public boolean release(Epoch epoch, String stamp, long next, Duration timeout) throws Exception {
    return store.release(epoch, stamp, next, timeout);
  }

  @Override
  public boolean putSegment(Epoch epoch, long number, byte[] content, Duration timeout)
      throws Exception {
    return store.putSegment(epoch, number, content, timeout);
  }

  @Override
  public List<byte[]> segments(Epoch epoch, long first, int most, Duration timeout)
      throws Exception {
    return store.segments(epoch, first, most, timeout);
  }

  @Override
  public void deleteSegments(Epoch epoch, long below, Duration timeout) throws Exception {
    store.deleteSegments(epoch, below, timeout);
  }

  @Override
  public Set<Epoch> epochs(Duration timeout) throws Exception {
    return store.epochs(timeout);
  }

  @Override
  public void wake(String message, Duration delay, Duration timeout) throws Exception {
    store.wake(message, delay, timeout);
  }

  @Override
  public void postpone(String receipt, Duration delay, Duration timeout) throws Exception {
    store.postpone(receipt, delay, timeout);
  }

  @Override
  public String queueName() {
    return store.queueName();
  }
}
