package dev.weir.benchmarks;

import dev.weir.benchmarks.Meter.Usage;
import dev.weir.localservices.LocalParking;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** What parking costs in requests and capacity units, against dynalite and ElasticMQ. */
final class Parking {
  private static final int RECORD_BYTES = 1_024;
  static final int[] SEGMENT_RECORDS = {2, 33, 100};

  private final LocalParking local;

  private final List<byte[]> orders = orders();
  private final List<byte[]> noise = IntStream.range(0, 500).mapToObj(Parking::noise).toList();

  private Parking(LocalParking local) {
    this.local = local;
  }

  static void run() throws Exception {
    try (LocalParking local = new LocalParking()) {
      Parking benchmark = new Parking(local);
      benchmark.healthy();
      for (int others : new int[] {0, 9, 999}) {
        benchmark.besideParkedKeys(others);
      }
      for (int perSegment : SEGMENT_RECORDS) {
        benchmark.cost("orders", benchmark.orders, perSegment);
      }
      benchmark.cost("random bytes", benchmark.noise, 100);
    }
  }

  private void healthy() throws Exception {
    try (ParkingConsumer consumer = new ParkingConsumer(local, handled -> {})) {
      consumer.stream(100_000, 100, i -> "key-" + i % 100, orders);
      Usage usage = consumer.meter.take();
      long requests = usage.dynamoDbRequests() + usage.sqsRequests();
      Main.print("requests for a healthy batch: %.3f", requests / 1_000.0);
      if (requests != 1_000) {
        throw new IllegalStateException("a healthy batch must make one request");
      }
      perMillion("healthy, batches of 100", usage, 100_000);

      consumer.sweep();
      Usage sweep = consumer.meter.take();
      Main.print(
          "one sweep, nothing parked: %.0f read units, %.0f write units",
          sweep.readUnits(), sweep.writeUnits());
    }
  }

  /** Parks one more key, sends healthy batches, and releases that key. */
  private void besideParkedKeys(int others) throws Exception {
    try (ParkingConsumer consumer = new ParkingConsumer(local, handled -> {})) {
      consumer.parkOthers(others, orders);
      consumer.meter.take();
      consumer.park(1, 1, orders);
      Usage park = consumer.meter.take();
      consumer.stream(100_000, 100, i -> "key-" + i, orders);
      Usage healthy = consumer.meter.take();
      consumer.drain(1);
      Usage release = consumer.meter.take();

      perMillion("healthy, all keys different, " + (others + 1) + " parked", healthy, 100_000);
      Main.print("  requests for a batch: %.3f", healthy.dynamoDbRequests() / 1_000.0);
      perKey("parking", park);
      perKey("releasing", release);
    }
  }

  private static void perKey(String name, Usage usage) {
    Main.print(
        "  %s the last key: %d requests, %.0f read units, %.0f write units, %.0f of them to the gate",
        name,
        usage.dynamoDbRequests(),
        usage.readUnits(),
        usage.writeUnits(),
        usage.gateWriteUnits());
  }

  private void cost(String name, List<byte[]> payloads, int perSegment) throws Exception {
    int records = 1_000 * perSegment;
    try (ParkingConsumer consumer = new ParkingConsumer(local, handled -> {})) {
      consumer.park(records, perSegment, payloads);
      perMillion(
          "parking " + name + ", " + perSegment + " a batch", consumer.meter.take(), records);
      consumer.drain(records);
      perMillion("  and draining them", consumer.meter.take(), records);
    }
  }

  /** SQS requests go by keys and tries, not by records, so they are not scaled. */
  private static void perMillion(String name, Usage usage, int records) {
    double scale = 1e6 / records;
    Main.print(
        "%s, per million from %,d: %,.0f read units, %,.0f write units; SQS requests in all: %d",
        name, records, scale * usage.readUnits(), scale * usage.writeUnits(), usage.sqsRequests());
  }

  /** Far more than gzip's window holds, so repeating them helps no compression. */
  static List<byte[]> orders() {
    return IntStream.range(0, 500).mapToObj(i -> Events.order(i, RECORD_BYTES)).toList();
  }

  private static byte[] noise(int seed) {
    byte[] bytes = new byte[RECORD_BYTES];
    new Random(seed).nextBytes(bytes);
    bytes[0] = 0; // So that none looks like gzip or an aggregate.
    return bytes;
  }
}
