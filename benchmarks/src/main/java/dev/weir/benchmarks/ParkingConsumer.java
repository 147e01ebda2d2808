package dev.weir.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.HandlerOptions;
import dev.weir.KinesisRecord;
import dev.weir.OutageException;
import dev.weir.ParkingStore;
import dev.weir.dynamodb.DynamoDbParkingStore;
import dev.weir.localservices.LocalParking;
import dev.weir.runtime.KinesisBatchHandler;
import dev.weir.runtime.internal.event.ParkingEvent;
import dev.weir.runtime.internal.parking.Operator;
import dev.weir.runtime.internal.parking.ParkedKey;
import dev.weir.runtime.internal.platform.LocalContext;
import dev.weir.testing.TestEvent;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.IntFunction;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.Message;

/** A handler that parks in an empty table on dynalite, with every request of its own metered. */
final class ParkingConsumer implements AutoCloseable {
  static final String KEY = "tenant";
  private static final Duration AMPLE = Duration.ofMinutes(1);

  /** What a call does. */
  interface Work {
    void run(long handledBefore) throws InterruptedException;
  }

  final Meter meter = new Meter();

  private final LocalParking local;
  private final DynamoDbClient dynamoDb;
  private final SqsClient sqs;
  private final Tenants handler;

  ParkingConsumer(LocalParking local, Work work) throws InterruptedException {
    local.reset();
    this.local = local;
    dynamoDb =
        DynamoDbClient.builder()
            .endpointOverride(local.dynamoDbEndpoint())
            .overrideConfiguration(calls -> calls.addExecutionInterceptor(meter))
            .build();
    sqs =
        SqsClient.builder()
            .endpointOverride(local.sqsEndpoint())
            .overrideConfiguration(calls -> calls.addExecutionInterceptor(meter))
            .build();
    handler = new Tenants(store(dynamoDb, sqs), work);
  }

  /** Sends records down the stream, and returns the seconds that the invocations took. */
  double stream(int records, int batchSize, IntFunction<String> key, List<byte[]> payloads)
      throws IOException {
    // A young record would hold the shard for a while before it is parked.
    Instant arrival = Instant.now().minusSeconds(60);
    double seconds = 0;
    for (int from = 0; from < records; from += batchSize) {
      TestEvent batch = new TestEvent().arrivedAt(arrival);
      for (int i = from; i < Math.min(records, from + batchSize); i++) {
        batch.bytes(key.apply(i), payloads.get(i % payloads.size()));
      }
      seconds += Invoker.invoke(handler, batch.toJson());
    }
    return seconds;
  }

  /** Parks records of {@link #KEY}, which stays down until it is drained. */
  void park(int records, int perBatch, List<byte[]> payloads) throws IOException {
    handler.down = true;
    stream(records, perBatch, i -> KEY, payloads);
  }

  /** Drains the key, which must have this many records, and returns the seconds that it took. */
  double drain(int records) throws Exception {
    handler.down = false;
    ParkingStore unmetered = store(local.dynamoDb(), local.sqs());
    ParkedKey key = ParkedKey.read(unmetered, ParkedKey.idOf(KEY), AMPLE).orElseThrow();
    Operator.tryNow(unmetered, key, Operator.Wish.RETRY, Instant.now(), AMPLE);
    Message wakeUp =
        local
            .sqs()
            .receiveMessage(receive -> receive.queueUrl(local.queueUrl()).waitTimeSeconds(20))
            .messages()
            .get(0);
    byte[] event =
        ParkingEvent.of(
            new ParkingEvent.Message(wakeUp.messageId(), wakeUp.receiptHandle(), wakeUp.body()),
            unmetered.queueName());
    long before = handler.handled;
    double seconds = Invoker.invoke(handler, event);
    if (handler.handled - before != records || local.items().count() != 1) {
      throw new IllegalStateException(
          (handler.handled - before) + " of " + records + " were drained, or items are left");
    }
    return seconds;
  }

  void sweep() throws IOException {
    handler.handleRequest(
        new ByteArrayInputStream(ParkingEvent.SWEEP.getBytes(UTF_8)),
        OutputStream.nullOutputStream(),
        new LocalContext(AMPLE));
  }

  @Override
  public void close() {
    dynamoDb.close();
    sqs.close();
  }

  private ParkingStore store(DynamoDbClient tables, SqsClient queues) {
    return new DynamoDbParkingStore(tables, queues, local.tableName(), local.queueUrl());
  }

  private static final class Tenants extends KinesisBatchHandler<byte[]> {
    private final Work work;
    private boolean down;
    private long handled;

    Tenants(ParkingStore store, Work work) {
      super(HandlerOptions.builder().parking(store).build());
      this.work = work;
    }

    @Override
    protected void handle(KinesisRecord<byte[]> record) throws InterruptedException {
      if (down && KEY.equals(record.partitionKey())) {
        throw new OutageException("the tenant's database is down");
      }
      work.run(handled++);
    }
  }
}
