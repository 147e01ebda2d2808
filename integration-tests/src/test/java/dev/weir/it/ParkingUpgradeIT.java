package dev.weir.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.ParkingStore.Gate;
import dev.weir.it.fixtures.LocalFunction;
import dev.weir.it.fixtures.ParkingStack;
import dev.weir.it.fixtures.Webhooks;
import dev.weir.it.fixtures.Webhooks.Call;
import dev.weir.it.fixtures.Webhooks.Reply;
import dev.weir.it.handlers.TenantHandler;
import dev.weir.localservices.RuntimeClient;
import dev.weir.runtime.internal.parking.ParkedKey;
import dev.weir.samples.WebhookHandler;
import dev.weir.testing.TestEvent;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import software.amazon.awssdk.services.sqs.model.Message;

/**
 * The last release and this build, each from its packaged sample jar, on one table and one queue.
 * {@code .ci/upgrade-check} builds the release and runs this.
 */
@EnabledOnOs(OS.LINUX)
@EnabledIfSystemProperty(named = ParkingUpgradeIT.RELEASED_JAR, matches = ".+")
@Timeout(600)
class ParkingUpgradeIT {
  static final String RELEASED_JAR = "weir.releasedJar";
  private static final Duration TIMEOUT = Duration.ofMinutes(1);
  private static final List<String> TENANTS = List.of("a", "b", "c", "d", "e");
  private static final int EVENTS_A_BATCH = 2;
  private static final String OLD = "released";
  private static final String NEW = "current";

  private final Map<String, Reply> failing = new ConcurrentHashMap<>();
  private int sent;

  private ParkingStack stack;
  private Webhooks webhooks;
  private LocalFunction released;
  private LocalFunction current;

  @BeforeEach
  void start() throws Exception {
    stack = new ParkingStack(TIMEOUT);
    webhooks = new Webhooks(Duration.ZERO, tenant -> failing.getOrDefault(tenant, Reply.TAKEN));
    released =
        new LocalFunction(
            TenantHandler.class.getName(),
            List.of(
                Path.of(System.getProperty(RELEASED_JAR)), RuntimeClient.home(TenantHandler.class)),
            stack.variables(Map.of(TenantHandler.DATABASE_VARIABLE, webhooks.urlFor(OLD))));
    current =
        LocalFunction.sample(
            WebhookHandler.class, stack.variables(Map.of("WEBHOOK_URL", webhooks.urlFor(NEW))));
  }

  @AfterEach
  void stop() {
    released.close();
    current.close();
    webhooks.close();
    stack.close();
  }

  @Test
  void keysThatTheReleaseParkedStayParkedAreListedByASweepAndDrain() throws Exception {
    failing.putAll(Map.of("a", Reply.DOWN, "b", Reply.DOWN));
    sendBatch(released);
    failing.clear(); // So that a record which overtook would be taken.

    assertThat(gate().isWhole()).isFalse();
    sendBatch(current);
    stack.sweep(current);
    assertThat(gate().isWhole()).isTrue();
    assertThat(gate().entries()).hasSize(2);
    sendBatch(current);
    assertOnlyAAndBWait();

    drain(current);
    assertThat(callersOf("a")).containsOnly(NEW);
    assertAllArrivedOnceAndNothingIsLeft();
  }

  @Test
  void afterARollbackTheReleaseDrainsWhatThisBuildParked() throws Exception {
    // Their headers get fields that the release does not know.
    failing.putAll(Map.of("a", new Reply(429, 2), "b", Reply.DOWN));
    sendBatch(current);
    stack.deliverWakeUp(current);
    failing.clear();

    sendBatch(released);
    assertThat(stack.sweep(released).log())
        .contains("\"ParkedKeys\":2", "\"UnreadableParkedKeys\":0");
    assertOnlyAAndBWait();
    drain(released);
    assertThat(callersOf("a")).containsOnly(OLD);

    // The release leaves the old entries, and adds none for the keys that it parks.
    failing.put("c", Reply.DOWN);
    sendBatch(released);
    failing.clear();
    assertThat(gate().entries()).hasSize(2);
    sendBatch(current);
    stack.sweep(current);
    assertThat(gate().isWhole()).isTrue();
    assertThat(gate().entries()).hasSize(1);
    sendBatch(current);
    drain(current);
    assertAllArrivedOnceAndNothingIsLeft();
  }

  @Test
  void whileBothRunNothingIsOvertakenOrLost() throws Exception {
    Random random = new Random(1);
    List<LocalFunction> both = List.of(released, current);
    for (int round = 0; round < 60; round++) {
      failing.clear();
      TENANTS.stream()
          .filter(any -> random.nextInt(4) == 0)
          .forEach(tenant -> failing.put(tenant, Reply.DOWN));
      sendBatch(both.get(round % 2));
      if (random.nextBoolean()) {
        stack.sweep(both.get(random.nextInt(2)));
      }
      makeDue(TENANTS.get(random.nextInt(TENANTS.size())));
      Optional<Message> wakeUp = stack.receiveWakeUp(0);
      while (wakeUp.isPresent()) {
        stack.deliver(wakeUp.get(), both.get(random.nextInt(2)));
        wakeUp = stack.receiveWakeUp(0);
      }
    }
    assertThat(List.of(released.output(), current.output()))
        .allSatisfy(log -> assertThat(log).contains("a parked key is back on the stream"));
    assertThat(gate().unlistedRaises()).as("keys that the release parked").isPositive();
    assertThat(gate().raises())
        .as("keys that either parked")
        .isGreaterThan(gate().unlistedRaises());
    System.out.printf(
        "keys were parked %d times, %d of them by the release%n",
        gate().raises(), gate().unlistedRaises());

    failing.clear();
    drain(current);
    assertAllArrivedOnceAndNothingIsLeft();
  }

  private void sendBatch(LocalFunction function) throws Exception {
    // Release 0.2.0 parks only a record that is 30 seconds old.
    TestEvent batch = new TestEvent().arrivedAt(Instant.now().minusSeconds(60));
    for (int i = 0; i < EVENTS_A_BATCH; i++, sent++) {
      for (String tenant : TENANTS) {
        batch.text(tenant, Integer.toString(sent));
      }
    }
    stack.deliver(batch, function);
  }

  /** Spares the test the back-off. */
  private void makeDue(String tenant) throws Exception {
    Optional<ParkedKey> key = ParkedKey.read(stack.store(), ParkedKey.idOf(tenant), TIMEOUT);
    if (key.isPresent()) {
      stack.makeDue(key.get());
    }
  }

  private void drain(LocalFunction function) throws Exception {
    while (stack.wakeUps() > 0) {
      stack.deliverWakeUp(function);
    }
  }

  private Gate gate() throws Exception {
    return stack.store().gate(TIMEOUT);
  }

  private List<String> callersOf(String tenant) {
    return webhooks.calls().stream()
        .filter(call -> call.taken() && call.tenant().equals(tenant))
        .map(Call::caller)
        .toList();
  }

  private void assertOnlyAAndBWait() {
    assertThat(TENANTS)
        .map(tenant -> webhooks.taken(tenant).size())
        .containsExactly(0, 0, sent, sent, sent);
  }

  private void assertAllArrivedOnceAndNothingIsLeft() throws Exception {
    sendBatch(current);
    for (String tenant : TENANTS) {
      Webhooks.assertAllInOrder(tenant, webhooks.taken(tenant), sent);
      assertThat(webhooks.taken(tenant)).doesNotHaveDuplicates();
    }
    stack.sweep(current);
    stack.assertNothingIsLeft();
  }
}
