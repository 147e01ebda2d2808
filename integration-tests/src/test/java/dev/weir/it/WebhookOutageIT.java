package dev.weir.it;

import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.weir.ParkingStore.Header;
import dev.weir.it.fixtures.Checkout;
import dev.weir.it.fixtures.LocalFunction;
import dev.weir.it.fixtures.ParkingStack;
import dev.weir.it.fixtures.ReplacedFunction;
import dev.weir.it.fixtures.ShardMapping;
import dev.weir.it.fixtures.Webhooks;
import dev.weir.it.fixtures.Webhooks.Call;
import dev.weir.it.fixtures.Webhooks.Reply;
import dev.weir.runtime.internal.parking.ParkedKey;
import dev.weir.samples.WebhookHandler;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import software.amazon.awssdk.services.sqs.model.Message;

/**
 * One tenant of the webhook sample answers 429, then all are down, and then all come back, while
 * events keep coming and JVMs are killed. This test plays Lambda and the tenants.
 *
 * <p>With {@code -Dweir.fullOutage} there are 100 tenants, the outage lasts two minutes, and the
 * run about five.
 */
@EnabledOnOs(OS.LINUX)
@Timeout(value = 15, unit = MINUTES)
class WebhookOutageIT {
  /**
   * The size of a run. It has fewer JVMs for retries than the template allows, to spare the
   * machine.
   *
   * @param kills how many JVMs are killed in the outage, and again after it. Every second one is in
   *     a retry, whose lease then takes over a minute to end
   */
  private record Form(
      int tenants,
      int eventsASecond,
      int limitedSeconds,
      int downSeconds,
      int retryJvms,
      int kills) {}

  private static final Form FORM =
      Boolean.getBoolean("weir.fullOutage")
          ? new Form(100, 50, 30, 120, 8, 8)
          : new Form(10, 10, 0, 0, 1, 1);
  private static final Duration CALL_TIME = Duration.ofMillis(20);
  private static final List<String> TENANTS =
      IntStream.range(0, FORM.tenants()).mapToObj(i -> "tenant-" + i).toList();
  private static final String LIMITED = TENANTS.get(0);
  private static final String STREAM = "stream";

  private enum Phase {
    ONE_IS_LIMITED,
    ALL_ARE_DOWN,
    REPAIRED
  }

  private interface Chore {
    void run() throws Exception;
  }

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Future<?>> chores = new ArrayList<>();
  private final List<ReplacedFunction> retries = new ArrayList<>();
  private final AtomicInteger events = new AtomicInteger();
  private final AtomicInteger refusals = new AtomicInteger();
  private volatile Phase phase = Phase.ONE_IS_LIMITED;
  private volatile boolean running = true;
  private boolean producing = true;

  private ParkingStack stack;
  private Webhooks webhooks;
  private ShardMapping shard;
  private ReplacedFunction stream;

  @BeforeEach
  void start() throws Exception {
    JsonNode function =
        new YAMLMapper()
            .readTree(Checkout.file("template.yaml").toFile())
            .requiredAt("/Resources/BookingFunction/Properties");
    stack = new ParkingStack(Duration.ofSeconds(function.required("Timeout").asInt()));
    shard = new ShardMapping(function);
    webhooks = new Webhooks(CALL_TIME, this::reply);
    stream = environment(STREAM);
    for (int i = 0; i < FORM.retryJvms(); i++) {
      retries.add(environment("retry-" + i));
    }
  }

  @AfterEach
  void stop() throws InterruptedException {
    running = false;
    threads.shutdownNow();
    threads.awaitTermination(1, MINUTES);
    stream.close();
    retries.forEach(ReplacedFunction::close);
    webhooks.close();
    stack.close();
  }

  @Test
  void aLimitedTenantCostsTheOthersNothingAndAllReturnInOrderAfterAnOutage() throws Exception {
    repeat(this::produce);
    repeat(() -> shard.poll(stream));
    retries.forEach(function -> repeat(() -> pollWakeUps(function)));

    pass(Duration.ofSeconds(FORM.limitedSeconds()));
    await(() -> webhooks.calls().stream().filter(call -> !call.taken()).count() >= 3);
    await(() -> tenantsOnTheStreamSince(Instant.MIN) == TENANTS.size() - 1);
    List<Call> whileLimited = webhooks.calls();
    assertEachHealthyEventWasSentOnce(whileLimited);
    report(
        "one tenant was limited: %d requests to it and %d to the others",
        refusals.get(), whileLimited.stream().filter(Call::taken).count());

    phase = Phase.ALL_ARE_DOWN;
    killDuring(Duration.ofSeconds(FORM.downSeconds()));
    await(() -> stack.parkedKeys() == TENANTS.size());
    report("all were down: %d events wait", events.get() - eventsTaken());

    phase = Phase.REPAIRED;
    Instant repaired = Instant.now();
    killDuring(Duration.ofSeconds(FORM.downSeconds() / 2));
    await(() -> tenantsOnTheStreamSince(repaired) == TENANTS.size() && stack.parkedKeys() == 0);
    report("all were back after %d s", Duration.between(repaired, Instant.now()).toSeconds());

    stopProducing();
    await(() -> shard.backlog() == 0);
    wakeEmptyHeaders();
    await(() -> stack.wakeUps() == 0);
    running = false;
    for (Future<?> chore : chores) {
      chore.get();
    }
    retries.get(0).run(stack::sweep);

    for (int i = 0; i < TENANTS.size(); i++) {
      int sent = (events.get() + TENANTS.size() - 1 - i) / TENANTS.size();
      Webhooks.assertAllInOrder(TENANTS.get(i), webhooks.taken(TENANTS.get(i)), sent);
    }
    assertNoRequestCameBeforeItsRetryAfter(whileLimited);
    stack.assertNothingIsLeft();
    report(
        "%d events were taken in order, with %d repeats; kills cut short %d batches and %d retries",
        events.get(),
        webhooks.calls().stream().filter(Call::taken).count() - events.get(),
        stream.cutShort(),
        cutShort(retries));
  }

  /** A kill can leave one without a wake-up. It holds nothing back, and a sweep waits 2 minutes. */
  private void wakeEmptyHeaders() throws Exception {
    for (Header header : stack.store().allHeaders(Duration.ofMinutes(1))) {
      assertThat(header.appended()).as("records of %s", header).isZero();
      stack.makeDue(ParkedKey.of(header));
    }
  }

  private static void assertEachHealthyEventWasSentOnce(List<Call> calls) {
    assertThat(calls.stream().filter(call -> !call.tenant().equals(LIMITED)))
        .allMatch(call -> call.caller().equals(STREAM))
        .extracting(call -> call.tenant() + "/" + call.number())
        .doesNotHaveDuplicates();
  }

  /** A slow machine only makes a request later. */
  private static void assertNoRequestCameBeforeItsRetryAfter(List<Call> calls) {
    List<Call> limited = calls.stream().filter(call -> call.tenant().equals(LIMITED)).toList();
    assertThat(limited)
        .extracting(Call::caller)
        .contains(STREAM)
        .anyMatch(caller -> !caller.equals(STREAM));
    for (int i = 1; i < limited.size(); i++) {
      Call refused = limited.get(i - 1);
      assertThat(limited.get(i).at())
          .isAfter(refused.at().plusSeconds(refused.reply().retryAfter()));
    }
  }

  private Reply reply(String tenant) {
    return switch (phase) {
      // Weir sleeps through one second, and gives the key a later turn for two.
      case ONE_IS_LIMITED ->
          tenant.equals(LIMITED) ? new Reply(429, 1 + refusals.getAndIncrement() % 2) : Reply.TAKEN;
      case ALL_ARE_DOWN -> Reply.DOWN;
      case REPAIRED -> Reply.TAKEN;
    };
  }

  private ReplacedFunction environment(String name) throws Exception {
    Map<String, String> variables = stack.variables(Map.of("WEBHOOK_URL", webhooks.urlFor(name)));
    return new ReplacedFunction(() -> LocalFunction.sample(WebhookHandler.class, variables));
  }

  private void produce() throws Exception {
    Thread.sleep(1_000 / FORM.eventsASecond());
    synchronized (this) {
      if (producing) {
        int event = events.getAndIncrement();
        shard.put(TENANTS.get(event % TENANTS.size()), Integer.toString(event / TENANTS.size()));
      }
    }
  }

  private synchronized void stopProducing() {
    producing = false;
  }

  private void pollWakeUps(ReplacedFunction function) throws Exception {
    Optional<Message> wakeUp = stack.receiveWakeUp(1);
    if (wakeUp.isPresent()) {
      function.run(jvm -> stack.deliver(wakeUp.get(), jvm));
    }
  }

  /** Spreads the kills over this time. A JVM that answered before it died does not count. */
  private void killDuring(Duration time) throws Exception {
    Instant start = Instant.now();
    for (int kill = 0; kill < FORM.kills(); kill++) {
      pass(
          Duration.between(
              Instant.now(), start.plus(time.multipliedBy(kill).dividedBy(FORM.kills()))));
      List<ReplacedFunction> side = kill % 2 == 0 ? List.of(stream) : retries;
      int before = cutShort(side);
      // No retry runs any more once every key is back.
      await(
          () -> {
            if (cutShort(side) > before || (!side.contains(stream) && stack.wakeUps() == 0)) {
              return true;
            }
            for (ReplacedFunction function : side) {
              if (function.killIfBusy()) {
                break;
              }
            }
            return false;
          });
    }
    pass(Duration.between(Instant.now(), start.plus(time)));
  }

  private static int cutShort(List<ReplacedFunction> functions) {
    return functions.stream().mapToInt(ReplacedFunction::cutShort).sum();
  }

  private int tenantsOnTheStreamSince(Instant since) {
    return taken()
        .filter(call -> call.caller().equals(STREAM) && call.at().isAfter(since))
        .map(Call::tenant)
        .collect(toSet())
        .size();
  }

  private long eventsTaken() {
    return taken().map(call -> call.tenant() + "/" + call.number()).distinct().count();
  }

  private Stream<Call> taken() {
    return webhooks.calls().stream().filter(Call::taken);
  }

  private void repeat(Chore chore) {
    chores.add(
        threads.submit(
            () -> {
              while (running) {
                chore.run();
              }
              return null;
            }));
  }

  private void pass(Duration time) throws Exception {
    Instant end = Instant.now().plus(time);
    await(() -> !Instant.now().isBefore(end));
  }

  /** Waits for the condition, and throws what has ended a chore. */
  private void await(Callable<Boolean> condition) throws Exception {
    while (!condition.call()) {
      for (Future<?> chore : chores) {
        if (chore.isDone()) {
          chore.get();
        }
      }
      Thread.sleep(170); // Out of step with the batching window, so that kills land anywhere.
    }
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency of its own.
  private void report(String format, Object... figures) {
    System.out.println(
        format.formatted(figures)
            + "; the shard lagged "
            + shard.takeMostLag().toMillis()
            + " ms at most");
  }
}
