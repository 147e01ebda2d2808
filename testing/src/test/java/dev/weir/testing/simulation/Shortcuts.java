package dev.weir.testing.simulation;

import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.weir.ParkingStore;
import dev.weir.runtime.internal.event.FlatJson;
import dev.weir.runtime.internal.event.Segment;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;

/**
 * Ways to get the parking protocol wrong. Each wraps the store of one invocation, so its requests
 * still meet the simulator's faults, except the two releases, which are the store's own mistake.
 */
final class Shortcuts {
  private Shortcuts() {}

  /** Leaves the sweep's wake-ups as they are, and lets a shortcut decide about the stream's. */
  private abstract static class OfTheStream extends ForwardingStore {
    private boolean sweeping;

    OfTheStream(ParkingStore store) {
      super(store);
    }

    abstract boolean wakes(String message);

    @Override
    public List<Header> allHeaders(Duration timeout) throws Exception {
      sweeping = true;
      return store.allHeaders(timeout);
    }

    @Override
    public void wake(String message, Duration delay, Duration timeout) throws Exception {
      if (sweeping || wakes(message)) {
        store.wake(message, delay, timeout);
      }
    }

    void wakeFor(Header header, Duration timeout) throws Exception {
      Map<String, Object> fields =
          Map.of("weirWakeUp", 1, "id", header.id(), "epoch", header.epoch());
      store.wake(FlatJson.write(fields), ofSeconds(10), timeout);
    }
  }

  static ParkingStore onlyTheCreatorWakes(ParkingStore real) {
    return new OfTheStream(real) {
      private final Set<String> created = new HashSet<>();

      @Override
      public boolean create(Header header, Duration timeout) throws Exception {
        created.add(header.epoch());
        return store.create(header, timeout);
      }

      @Override
      boolean wakes(String message) {
        return created.contains(FlatJson.read(message).get("epoch"));
      }
    };
  }

  static ParkingStore wakesBeforeTheHeaderExists(ParkingStore real) {
    return new OfTheStream(real) {
      @Override
      public boolean create(Header header, Duration timeout) throws Exception {
        wakeFor(header, timeout);
        return store.create(header, timeout);
      }

      @Override
      boolean wakes(String message) {
        return false;
      }
    };
  }

  static ParkingStore createsTheHeaderWithItsFirstRecords(ParkingStore real) {
    return new OfTheStream(real) {
      private final Map<String, Header> putOff = new HashMap<>();

      @Override
      public boolean create(Header header, Duration timeout) {
        putOff.put(header.epoch(), header);
        return true;
      }

      @Override
      boolean wakes(String message) {
        return !putOff.containsKey(FlatJson.read(message).get("epoch"));
      }

      @Override
      public boolean append(Epoch epoch, long segment, int records, Duration timeout)
          throws Exception {
        Header empty = putOff.remove(epoch.epoch());
        if (empty == null) {
          return store.append(epoch, segment, records, timeout);
        }
        Header full =
            new Header(empty.id(), empty.epoch(), 1, records, empty.stamp(), empty.state(), null);
        if (!store.create(full, timeout)) {
          return false;
        }
        wakeFor(full, timeout);
        return true;
      }
    };
  }

  static ParkingStore reservesTheIndexFirst(ParkingStore real) {
    return new ForwardingStore(real) {
      private final Set<Epoch> reserved = new HashSet<>();

      @Override
      public boolean putSegment(Epoch epoch, long number, byte[] content, Duration timeout)
          throws Exception {
        if (store.append(epoch, number, Segment.read(content).records().size(), timeout)) {
          reserved.add(epoch);
          store.putSegment(epoch, number, content, timeout);
        }
        return true;
      }

      @Override
      public boolean append(Epoch epoch, long segment, int records, Duration timeout) {
        return reserved.remove(epoch);
      }
    };
  }

  /** The first copy is held up, and the second gets through. */
  static ParkingStore repeatsTheCreate(ParkingStore real) {
    return new ForwardingStore(real) {
      @Override
      public boolean create(Header header, Duration timeout) throws Exception {
        landLate(real, header.id(), items -> items.create(header, timeout));
        return store.create(header, timeout);
      }
    };
  }

  /** No shortcut, since only the create must be sent once. It makes late deletes frequent. */
  static ParkingStore repeatsTheDelete(ParkingStore store, ParkingStore real) {
    World world = ((FaultyParkingStore) real).world();
    return new ForwardingStore(store) {
      @Override
      public void deleteSegments(Epoch epoch, long below, Duration timeout) throws Exception {
        landLate(
            real,
            epoch.id(),
            items -> {
              items.deleteSegments(epoch, below, timeout);
              world.parking.table.spell(epoch).deleted(below, world.timeline.now());
            });
        store.deleteSegments(epoch, below, timeout);
      }
    };
  }

  /** No shortcut, since only the create must be sent once. It makes late releases frequent. */
  static ParkingStore repeatsTheRelease(ParkingStore real) {
    return new ForwardingStore(real) {
      @Override
      public boolean release(Epoch epoch, String stamp, long next, Duration timeout)
          throws Exception {
        landLate(real, epoch.id(), items -> items.release(epoch, stamp, next, timeout));
        return store.release(epoch, stamp, next, timeout);
      }
    };
  }

  /** No shortcut either. It makes creates that time out and land late frequent. */
  static ParkingStore holdsCreatesUp(ParkingStore real) {
    return new ForwardingStore(real) {
      @Override
      public boolean create(Header header, Duration timeout) throws Exception {
        FaultyParkingStore network = (FaultyParkingStore) real;
        if (network.world().chance(0.5)) {
          network.delivery().parkingFailed = true;
          landLate(real, header.id(), items -> items.create(header, timeout));
          throw new IOException("timed out");
        }
        return store.create(header, timeout);
      }
    };
  }

  private interface Write {
    void to(ParkingStore items) throws Exception;
  }

  /** Lets a copy of a request reach the store in 15 seconds. */
  private static void landLate(ParkingStore real, String id, Write write) {
    ParkingService parking = ((FaultyParkingStore) real).world().parking;
    parking.landLate(
        SECONDS.toNanos(15),
        () -> {
          try {
            write.to(parking.table.items);
            parking.table.headerWritten(id);
          } catch (Exception e) {
            throw new IllegalStateException(e);
          }
        });
  }

  /** A store whose gate tells its entries apart by the key alone. */
  static ParkingStore listsKeysWithoutTheirEpochs(ParkingStore real) {
    return new ForwardingStore(real) {
      @Override
      public void trimGate(Set<Long> entries, long keysChange, Duration timeout) throws Exception {
        Set<Long> ofTheSameKeys = new HashSet<>(store.gate(timeout).entries());
        ofTheSameKeys.removeIf(
            listed -> entries.stream().noneMatch(entry -> entry >>> 40 == listed >>> 40));
        store.trimGate(ofTheSameKeys, keysChange, timeout);
      }
    };
  }

  /** No shortcut. Some raises add no entry, as those of Weir 0.2.0 during an upgrade. */
  static UnaryOperator<ParkingStore> sharedWithTheLastRelease(long seed) {
    return real ->
        new ForwardingStore(real) {
          private final SplittableRandom random = new SplittableRandom(seed);
          private long unlisted;

          @Override
          public void raiseGate(long entry, Duration timeout) throws Exception {
            boolean wasListed = store.gate(timeout).entries().contains(entry);
            store.raiseGate(entry, timeout);
            if (random.nextBoolean()) {
              unlisted++;
              store.trimGate(wasListed ? Set.of() : Set.of(entry), 0, timeout);
            }
          }

          @Override
          public Gate gate(Duration timeout) throws Exception {
            Gate gate = store.gate(timeout);
            return new Gate(
                gate.raised(),
                gate.raises(),
                gate.keys(),
                gate.entries(),
                unlisted,
                gate.mendedRaises());
          }
        };
  }

  static ParkingStore releasesAnyEpoch(ParkingStore real) {
    return releasing(real, true);
  }

  static ParkingStore releasesAnyEpochAndStamp(ParkingStore real) {
    return releasing(real, false);
  }

  private static ParkingStore releasing(ParkingStore real, boolean checksTheStamp) {
    return new ForwardingStore(real) {
      @Override
      public boolean release(Epoch epoch, String stamp, long next, Duration timeout)
          throws Exception {
        List<Header> found = store.headers(Set.of(epoch.id()), timeout);
        if (found.isEmpty()) {
          return false;
        }
        Header header = found.get(0);
        Epoch current = new Epoch(header.id(), header.epoch());
        return store.release(current, checksTheStamp ? stamp : header.stamp(), next, timeout);
      }
    };
  }
}
