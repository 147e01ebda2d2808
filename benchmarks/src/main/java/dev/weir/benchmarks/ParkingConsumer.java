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
import java.io.ByteArrayOutputStream;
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
  private static final String GONE = "gone-";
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
    double seconds = 0;
    for (int from = 0; from < records; from += batchSize) {
      TestEvent batch = new TestEvent();
      for (int i = from; i < Math.min(records, from + batchSize); i++) {
        batch.bytes(key.apply(i), payloads.get(i % payloads.size()));
      }
      seconds += Invoker.invoke(handler, batch.toJson());
    }
    return seconds;
  }

  /** Parks records of {@link #KEY}, which stays down until it is repaired or drained. */
  void park(int records, int perBatch, List<byte[]> payloads) throws IOException {
    handler.down = true;
    stream(records, perBatch, i -> KEY, payloads);
  }

  /** Parks this many other keys, which stay down. */
  void parkOthers(int keys, List<byte[]> payloads) throws IOException {
    stream(keys, 100, i -> GONE + i, payloads);
  }

  /** Lets the calls for {@link #KEY} through again. */
  void repair() {
    handler.down = false;
  }

  /** Drains the key, which must have this many records, and returns the seconds that it took. */
  double drain(int records) throws Exception {
    repair();
    ParkingStore unmetered = store(local.dynamoDb(), local.sqs());
    ParkedKey key = ParkedKey.read(unmetered, ParkedKey.idOf(KEY), AMPLE).orElseThrow();
    Operator.tryNow(unmetered, key, Operator.Wish.RETRY, Instant.now(), AMPLE);
    Message wakeUp = receiveWakeUp();
    while (!key.epoch().equals(ParkedKey.epochOf(wakeUp.body()))) {
      wakeUp = receiveWakeUp();
    }
    long before = handler.handled;
    double seconds = Invoker.invoke(handler, eventOf(wakeUp));
    if (handler.handled - before != records || unmetered.epochs(AMPLE).contains(key.epoch())) {
      throw new IllegalStateException(
          (handler.handled - before) + " of " + records + " were drained, or segments are left");
    }
    return seconds;
  }

  /** Waits for a wake-up, and delivers it as the template's mapping does. */
  void deliverWakeUp() throws IOException {
    Message wakeUp = receiveWakeUp();
    ByteArrayOutputStream answer = new ByteArrayOutputStream();
    handler.handleRequest(
        new ByteArrayInputStream(eventOf(wakeUp)), answer, new LocalContext(AMPLE));
    if (answer.toString(UTF_8).equals(Invoker.SUCCESS)) {
      local
          .sqs()
          .deleteMessage(d -> d.queueUrl(local.queueUrl()).receiptHandle(wakeUp.receiptHandle()));
    }
  }

  long handled() {
    return handler.handled;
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

  private Message receiveWakeUp() {
    return local
        .sqs()
        .receiveMessage(
            r -> r.queueUrl(local.queueUrl()).waitTimeSeconds(20).visibilityTimeout(600))
        .messages()
        .get(0);
  }

  private byte[] eventOf(Message wakeUp) {
    return ParkingEvent.of(
        new ParkingEvent.Message(wakeUp.messageId(), wakeUp.receiptHandle(), wakeUp.body()),
        store(dynamoDb, sqs).queueName());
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
      if (String.valueOf(record.partitionKey()).startsWith(GONE)) {
        throw new OutageException("the tenant is gone", Duration.ofHours(1));
      }
      work.run(handled);
      handled++;
    }
  }
}
