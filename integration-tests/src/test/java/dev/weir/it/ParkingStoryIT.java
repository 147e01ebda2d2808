package dev.weir.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import dev.weir.it.fixtures.LocalFunction;
import dev.weir.it.fixtures.ParkingStack;
import dev.weir.it.fixtures.Webhooks;
import dev.weir.it.handlers.TenantHandler;
import dev.weir.localservices.AwsProxy;
import dev.weir.localservices.Loopback;
import dev.weir.testing.TestEvent;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/**
 * One tenant's database is down. The packaged jar runs in two execution environments, one for the
 * stream and one for wake-ups and sweeps, and this test plays Lambda and the databases.
 */
@EnabledOnOs(OS.LINUX)
@Timeout(300)
class ParkingStoryIT {
  /** Short, as a lease outlasts it. */
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  private static final String DOWN = "down";
  private static final List<String> TENANTS = List.of("first", DOWN, "last");
  private static final int LARGE = 20;
  private static final String STREAM = "stream";
  private static final String RETRY = "retry";

  /** A record that a database took, and whether its bytes were those that were sent. */
  private record Effect(String side, String tenant, int number, boolean intact) {}

  private final List<Effect> effects = new CopyOnWriteArrayList<>();
  private volatile int refusedFrom = 5;
  private volatile int killRetryAt = -1;
  private volatile String killStreamAfter = "";

  private ParkingStack stack;
  private AwsProxy streamsDynamoDb;
  private Loopback databases;
  private volatile LocalFunction stream;
  private volatile LocalFunction retry;

  @BeforeEach
  void start() throws Exception {
    stack = new ParkingStack(TIMEOUT);
    streamsDynamoDb = new AwsProxy(stack.local().dynamoDbEndpoint(), this::streamWasServed);
    databases = new Loopback(this::store);
    stream = environment(STREAM);
    retry = environment(RETRY);
  }

  @AfterEach
  void stop() {
    stream.close();
    retry.close();
    databases.close();
    streamsDynamoDb.close();
    stack.close();
  }

  @Test
  void theOthersGoOnAndTheTenantCatchesUpInOrderThroughKillsOnBothSides() throws Exception {
    deliver(batch(0, 10));
    assertThat(reached(DOWN)).isEqualTo(upTo(5));

    // Killed with a segment written, but not yet counted in the header.
    TestEvent second = batch(10, LARGE);
    killStreamAfter("PutItem", second);
    assertThat(segmentItems()).isEqualTo(nextInHeader() + 1);
    deliver(second);

    // Killed with some of the large record's chunks written, and nothing that names them.
    TestEvent third = batch(LARGE, 30);
    killStreamAfter("BatchWriteItem", third);
    assertThat(stack.local().items().map(item -> item.get("sk").s()))
        .anyMatch(sk -> sk.contains("#"));
    assertThat(segmentItems()).isEqualTo(nextInHeader());
    deliver(third);

    assertThat(reached("last")).isEqualTo(upTo(30));
    assertThat(reached(DOWN)).isEqualTo(upTo(5));
    assertThat(stack.sweep(retry).log()).contains("\"ParkedKeys\":1");

    // The database comes back for three records, and fails again.
    refusedFrom = 8;
    while (reached(DOWN).size() == 5) {
      assertThat(stack.deliverWakeUp(retry)).as("the wake-up is finished").isFalse();
    }
    assertThat(reached(DOWN)).isEqualTo(upTo(8));

    // Killed in a call that the database has carried out.
    refusedFrom = Integer.MAX_VALUE;
    killRetryAt = 12;
    assertKilled(this::drain);
    assertThat(reached(DOWN)).isEqualTo(upTo(13));
    killRetryAt = -1;
    retry = environment(RETRY);

    deliver(batch(30, 40));
    assertThat(reached(DOWN)).isEqualTo(upTo(13));
    drain();
    deliver(batch(40, 50));
    assertThat(stack.sweep(retry).log()).contains("\"ParkedKeys\":0");

    TENANTS.forEach(tenant -> Webhooks.assertAllInOrder(tenant, numbers(tenant), 50));
    assertThat(effects)
        .allMatch(Effect::intact)
        .allSatisfy(
            effect -> {
              boolean parked =
                  effect.tenant().equals(DOWN) && effect.number() >= 5 && effect.number() < 40;
              assertThat(effect.side()).isEqualTo(parked ? RETRY : STREAM);
            });
    stack.assertNothingIsLeft();
  }

  private LocalFunction environment(String side) throws IOException {
    Map<String, String> variables =
        stack.variables(Map.of(TenantHandler.DATABASE_VARIABLE, databases.endpoint() + "/" + side));
    if (side.equals(STREAM)) {
      variables.put("AWS_ENDPOINT_URL_DYNAMODB", streamsDynamoDb.endpoint().toString());
    }
    return LocalFunction.scripted(TenantHandler.class, variables);
  }

  private void store(HttpExchange call) throws IOException {
    String[] path = call.getRequestURI().getPath().split("/", -1);
    String tenant = path[2];
    byte[] body = call.getRequestBody().readAllBytes();
    int number = ByteBuffer.wrap(body).getInt();
    if (tenant.equals(DOWN) && number >= refusedFrom) {
      call.sendResponseHeaders(503, -1);
      return;
    }
    effects.add(new Effect(path[1], tenant, number, Arrays.equals(body, payload(tenant, number))));
    if (path[1].equals(RETRY) && number == killRetryAt) {
      retry.close();
    } else {
      call.sendResponseHeaders(204, -1);
    }
  }

  private boolean streamWasServed(String operation, String request) {
    boolean kill = operation.equals(killStreamAfter);
    if (kill) {
      stream.close();
    }
    return !kill;
  }

  private void killStreamAfter(String operation, TestEvent batch) throws IOException {
    killStreamAfter = operation;
    assertKilled(() -> deliver(batch));
    killStreamAfter = "";
    stream = environment(STREAM);
  }

  private static void assertKilled(ThrowingCallable invocation) {
    assertThatThrownBy(invocation).hasMessageStartingWith("the function exited with 137");
  }

  private void deliver(TestEvent batch) throws Exception {
    stack.deliver(batch, stream);
  }

  private void drain() throws Exception {
    boolean finished = false;
    while (!finished) {
      finished = stack.deliverWakeUp(retry);
    }
  }

  private long segmentItems() {
    return stack.local().items().filter(item -> item.containsKey("writeId")).count();
  }

  private long nextInHeader() {
    return stack
        .local()
        .items()
        .filter(item -> item.containsKey("next"))
        .map(header -> Long.parseLong(header.get("next").n()))
        .findFirst()
        .orElseThrow();
  }

  private List<Integer> numbers(String tenant) {
    return effects.stream().filter(e -> e.tenant().equals(tenant)).map(Effect::number).toList();
  }

  private List<Integer> reached(String tenant) {
    return numbers(tenant).stream().distinct().toList();
  }

  private static List<Integer> upTo(int end) {
    return IntStream.range(0, end).boxed().toList();
  }

  private static TestEvent batch(int from, int to) {
    TestEvent batch = new TestEvent();
    for (int number = from; number < to; number++) {
      for (String tenant : TENANTS) {
        batch.bytes(tenant, payload(tenant, number));
      }
    }
    return batch;
  }

  /** The record's number, and then bytes that do not compress. */
  private static byte[] payload(String tenant, int number) {
    byte[] payload = new byte[tenant.equals(DOWN) && number == LARGE ? 4 * 1024 * 1024 : 100];
    new Random(31L * tenant.hashCode() + number).nextBytes(payload);
    ByteBuffer.wrap(payload).putInt(number);
    return payload;
  }
}
