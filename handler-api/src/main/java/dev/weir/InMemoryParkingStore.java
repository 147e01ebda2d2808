package dev.weir;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Parks in memory, for tests and local runs. Nothing delivers its wake-ups but a tool that asks for
 * them, as the test kit does.
 *
 * <p><b>Not for Lambda</b>, where the parked records would end with the execution environment.
 */
public final class InMemoryParkingStore implements ParkingStore {
  /**
   * A message on the queue.
   *
   * @param receipt names it, as its id and its receipt handle
   * @param body what was sent
   * @param dueAt when it is to be delivered
   */
  public record WakeUp(String receipt, String body, Instant dueAt) {}

  private final InstantSource clock;
  private final Map<String, Header> headers = new LinkedHashMap<>();
  private final Map<Epoch, NavigableMap<Long, byte[]>> segments = new LinkedHashMap<>();
  private final Map<String, WakeUp> queue = new LinkedHashMap<>();
  private long messages;

  // The gate.
  private final Set<Long> entries = new HashSet<>();
  private boolean raised;
  private long raises;
  private long keys;
  private long unlistedRaises;
  private long mendedRaises;

  /** Creates an empty store on the system's clock. */
  public InMemoryParkingStore() {
    this(InstantSource.system());
  }

  /** Creates an empty store whose wake-ups are due by the given clock. */
  public InMemoryParkingStore(InstantSource clock) {
    this.clock = clock;
  }

  /** Returns the messages on the queue, the one that is due first at the front. */
  public synchronized List<WakeUp> wakeUps() {
    return queue.values().stream().sorted(Comparator.comparing(WakeUp::dueAt)).toList();
  }

  /** Takes a message off the queue, as Lambda does unless the answer names it. */
  public synchronized void deleteWakeUp(String receipt) {
    queue.remove(receipt);
  }

  @Override
  public synchronized Gate gate(Duration timeout) {
    return new Gate(raised, raises, keys, entries, unlistedRaises, mendedRaises);
  }

  @Override
  public synchronized void raiseGate(long entry, Duration timeout) {
    boolean fits = entries.size() < Gate.MOST_ENTRIES;
    if (fits) {
      entries.add(entry);
    }
    unlistedRaises += fits ? 0 : 1;
    raised = true;
    raises++;
    keys++;
  }

  @Override
  public synchronized void lowerGate(long raises, Duration timeout) {
    raised &= this.raises != raises;
  }

  @Override
  public synchronized void trimGate(Set<Long> entries, long keysChange, Duration timeout) {
    this.entries.removeAll(entries);
    keys += keysChange;
  }

  @Override
  public synchronized void mendGate(Set<Long> entries, long mendedRaises, Duration timeout) {
    this.entries.addAll(entries);
    this.mendedRaises = mendedRaises;
  }

  @Override
  public synchronized List<Header> headers(Set<String> ids, Duration timeout) {
    return ids.stream().map(headers::get).filter(Objects::nonNull).toList();
  }

  @Override
  public synchronized List<Header> allHeaders(Duration timeout) {
    return List.copyOf(headers.values());
  }

  @Override
  public synchronized boolean create(Header header, Duration timeout) {
    return headers.putIfAbsent(header.id(), header) == null;
  }

  @Override
  public synchronized boolean append(Epoch epoch, long segment, int records, Duration timeout) {
    Header old = headerOf(epoch);
    if (old == null || old.next() > segment) {
      return false;
    }
    headers.put(
        old.id(),
        new Header(
            old.id(),
            old.epoch(),
            segment + 1,
            old.appended() + records,
            old.stamp(),
            old.state(),
            null));
    return true;
  }

  @Override
  public synchronized boolean save(
      Epoch epoch, String oldStamp, String stamp, String state, Duration timeout) {
    Header old = headerOf(epoch);
    if (old == null || !(old.stamp().equals(oldStamp) || old.stamp().equals(stamp))) {
      return false;
    }
    headers.put(
        old.id(),
        new Header(old.id(), old.epoch(), old.next(), old.appended(), stamp, state, null));
    return true;
  }

  @Override
  public synchronized boolean release(Epoch epoch, String stamp, long next, Duration timeout) {
    Header old = headerOf(epoch);
    return old != null
        && old.stamp().equals(stamp)
        && old.next() == next
        && headers.remove(old.id(), old);
  }

  @Override
  public synchronized boolean putSegment(
      Epoch epoch, long number, byte[] content, Duration timeout) {
    return segments
            .computeIfAbsent(epoch, absent -> new TreeMap<>())
            .putIfAbsent(number, content.clone())
        == null;
  }

  @Override
  public synchronized List<byte[]> segments(Epoch epoch, long first, int most, Duration timeout) {
    Map<Long, byte[]> stored = segments.getOrDefault(epoch, Collections.emptyNavigableMap());
    List<byte[]> found = new ArrayList<>();
    for (byte[] content;
        found.size() < most && (content = stored.get(first + found.size())) != null; ) {
      found.add(content.clone());
    }
    return found;
  }

  @Override
  public synchronized void deleteSegments(Epoch epoch, long below, Duration timeout) {
    NavigableMap<Long, byte[]> stored = segments.get(epoch);
    if (stored != null) {
      stored.headMap(below).clear();
      if (stored.isEmpty()) {
        segments.remove(epoch);
      }
    }
  }

  @Override
  public synchronized Set<Epoch> epochs(Duration timeout) {
    return new LinkedHashSet<>(segments.keySet());
  }

  @Override
  public String queueName() {
    return "in-memory";
  }

  @Override
  public synchronized void wake(String message, Duration delay, Duration timeout) {
    String receipt = Long.toString(++messages);
    queue.put(receipt, new WakeUp(receipt, message, clock.instant().plus(delay)));
  }

  @Override
  public synchronized void postpone(String receipt, Duration delay, Duration timeout) {
    queue.computeIfPresent(
        receipt, (same, old) -> new WakeUp(receipt, old.body(), clock.instant().plus(delay)));
  }

  private @Nullable Header headerOf(Epoch epoch) {
    Header header = headers.get(epoch.id());
    return header != null && header.epoch().equals(epoch.epoch()) ? header : null;
  }
}
