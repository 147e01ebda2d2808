package dev.weir.dynamodb;

import dev.weir.ParkingStore;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.sqs.SqsClient;

/**
 * Parks records in a DynamoDB table, and sends the wake-ups to a standard SQS queue. Thread-safe.
 *
 * <p>The table's keys must be the strings {@code pk} and {@code sk}. It needs no index and <b>must
 * have no time to live</b>. The role needs {@code GetItem}, {@code BatchGetItem}, {@code PutItem},
 * {@code UpdateItem}, {@code DeleteItem}, {@code BatchWriteItem}, {@code Query} and {@code Scan} on
 * the table, and {@code SendMessage} and {@code ChangeMessageVisibility} on the queue.
 *
 * <p>The queue's name is part of every key, so consumers with different queues can share a table,
 * and <b>a consumer that moves to a queue of another name leaves its parked records behind</b>.
 *
 * <p>An item that is damaged or of a newer version is reported by its keys and left as it is. Every
 * method throws an {@link IOException} if a request fails or the time runs out.
 */
public final class DynamoDbParkingStore implements ParkingStore {
  private final DynamoDbClient client;
  private final String tableName;
  private final WakeUpQueue queue;
  private final GateItem gate;
  private final HeaderItems headers;
  private final SegmentItems segments;

  /**
   * Creates a store with clients of its own, which take their region and credentials from the SDK's
   * default chains. It connects on first use, so it can be part of a SnapStart snapshot.
   *
   * @param tableName the table's name or ARN
   * @param queueUrl the queue's URL
   * @throws IllegalArgumentException if the name is null or blank, or the URL is not that of a
   *     standard queue
   */
  public DynamoDbParkingStore(String tableName, String queueUrl) {
    this(DefaultClients::dynamoDb, tableName, new WakeUpQueue(queueUrl, DefaultClients::sqs));
  }

  /**
   * Creates a store on clients that stay the caller's to close. Their retries apply to every
   * request but that of {@link #create}.
   *
   * @param tableName the table's name or ARN
   * @param queueUrl the queue's URL
   * @throws IllegalArgumentException if the name is null or blank, or the URL is not that of a
   *     standard queue
   */
  public DynamoDbParkingStore(
      DynamoDbClient dynamoDb, SqsClient sqs, String tableName, String queueUrl) {
    this(given(dynamoDb, "dynamoDb"), tableName, new WakeUpQueue(queueUrl, given(sqs, "sqs")));
  }

  private DynamoDbParkingStore(
      Supplier<DynamoDbClient> client, String tableName, WakeUpQueue queue) {
    if (tableName == null || tableName.isBlank()) {
      throw new IllegalArgumentException("the parking table's name must not be null or blank");
    }
    this.client = client.get();
    this.tableName = tableName;
    this.queue = queue;
    this.gate = new GateItem(queue.name());
    this.headers = new HeaderItems(queue.name());
    this.segments = new SegmentItems(queue.name());
  }

  @Override
  public Gate gate(Duration timeout) throws IOException {
    return gate.read(table(timeout));
  }

  @Override
  public void raiseGate(long entry, Duration timeout) throws IOException {
    gate.raise(table(timeout), entry);
  }

  @Override
  public void lowerGate(long raises, Duration timeout) throws IOException {
    gate.lower(table(timeout), raises);
  }

  @Override
  public void trimGate(Set<Long> entries, long keysChange, Duration timeout) throws IOException {
    gate.trim(table(timeout), entries, keysChange);
  }

  @Override
  public void mendGate(Set<Long> entries, long mendedRaises, Duration timeout) throws IOException {
    gate.mend(table(timeout), entries, mendedRaises);
  }

  /** Reads 100 ids a request. */
  @Override
  public List<Header> headers(Set<String> ids, Duration timeout)
      throws IOException, InterruptedException {
    return headers.read(table(timeout), ids);
  }

  /** Makes 256 queries, and reads no segment. */
  @Override
  public List<Header> allHeaders(Duration timeout) throws IOException, InterruptedException {
    return headers.readAll(table(timeout));
  }

  @Override
  public boolean create(Header header, Duration timeout) throws IOException {
    return headers.create(table(timeout), header);
  }

  @Override
  public boolean append(Epoch epoch, long segment, int records, Duration timeout)
      throws IOException {
    return headers.append(table(timeout), epoch, segment, records);
  }

  @Override
  public boolean save(Epoch epoch, String oldStamp, String stamp, String state, Duration timeout)
      throws IOException {
    return headers.save(table(timeout), epoch, oldStamp, stamp, state);
  }

  /** May return false for a header that it did delete, if the SDK had to repeat the request. */
  @Override
  public boolean release(Epoch epoch, String stamp, long next, Duration timeout)
      throws IOException {
    return headers.release(table(timeout), epoch, stamp, next);
  }

  @Override
  public boolean putSegment(Epoch epoch, long number, byte[] content, Duration timeout)
      throws IOException, InterruptedException {
    return segments.put(table(timeout), epoch, number, content);
  }

  /** Stops after about a megabyte. */
  @Override
  public List<byte[]> segments(Epoch epoch, long first, int most, Duration timeout)
      throws IOException, InterruptedException {
    return segments.read(table(timeout), epoch, first, most);
  }

  /** With {@link Long#MAX_VALUE}, also deletes what is left of writes that were cut short. */
  @Override
  public void deleteSegments(Epoch epoch, long below, Duration timeout)
      throws IOException, InterruptedException {
    segments.delete(table(timeout), epoch, below);
  }

  /** Scans the table, the items of other consumers included. */
  @Override
  public Set<Epoch> epochs(Duration timeout) throws IOException {
    return segments.epochs(table(timeout));
  }

  @Override
  public String queueName() {
    return queue.name();
  }

  @Override
  public void wake(String message, Duration delay, Duration timeout) throws IOException {
    queue.send(message, delay, timeout);
  }

  @Override
  public void postpone(String receipt, Duration delay, Duration timeout) throws IOException {
    queue.postpone(receipt, delay, timeout);
  }

  @Override
  public void warmUp() {
    DryRun.run();
  }

  private TableRequests table(Duration timeout) {
    return new TableRequests(client, tableName, timeout);
  }

  private static <C> Supplier<C> given(C client, String name) {
    Objects.requireNonNull(client, name + " must not be null");
    return () -> client;
  }
}
