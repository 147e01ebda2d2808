package dev.weir.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import com.amazonaws.services.lambda.runtime.RequestStreamHandler;
import dev.weir.HandlerOptions;
import dev.weir.KinesisRecord;
import dev.weir.OutageException;
import dev.weir.testing.Payloads;
import dev.weir.testing.TestEvent;
import dev.weir.testing.TestResult;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An aggregate that comes again after 1,100 of its 1,200 members took effect. */
@Timeout(60)
class LongAggregateIT {
  private static final int MEMBERS = 1_200;
  private static final int DONE = 1_100;

  @RegisterExtension private static final Database database = new Database();

  private final HandlerOptions.Builder options = HandlerOptions.builder().attempts(1).bulkSize(10);
  private final TestEvent event =
      new TestEvent()
          .aggregate(
              "outer",
              IntStream.range(0, MEMBERS)
                  .mapToObj(n -> Map.entry("key" + n % 20, Payloads.text(Integer.toString(n))))
                  .toList());

  private Claims claims = database.claims;
  private boolean businessKeys;
  private volatile int failsFrom = DONE;
  private volatile Consumer<String> beforeKey = payload -> {};

  @BeforeEach
  void countAttemptsToClaim() throws SQLException {
    database.execute(
        """
        CREATE SEQUENCE tries OWNED BY weir_claims.claim;
        CREATE OR REPLACE FUNCTION count_try() RETURNS trigger LANGUAGE plpgsql
          AS 'BEGIN PERFORM nextval(''tries''); RETURN NEW; END';
        CREATE TRIGGER count_try BEFORE INSERT ON weir_claims FOR EACH ROW EXECUTE FUNCTION count_try()
        """);
  }

  private void write(List<KinesisRecord<String>> records, Connection connection)
      throws SQLException {
    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO effects (name) VALUES (?)")) {
      for (KinesisRecord<String> record : records) {
        if (Integer.parseInt(record.payload()) >= failsFrom) {
          throw new OutageException("down");
        }
        insert.setString(1, record.payload());
        insert.executeUpdate();
      }
    }
  }

  private String keyOf(KinesisRecord<String> record) {
    beforeKey.accept(record.payload());
    return businessKeys ? record.payload() : null;
  }

  private RequestStreamHandler handler(boolean bulk) {
    return Handlers.of(bulk, claims, options.build(), this::keyOf, this::write);
  }

  private void deliverUntilTheOutage() throws SQLException {
    assertThat(event.sendTo(handler(true)).reported()).hasSize(1);
    database.execute("ALTER SEQUENCE tries RESTART");
    failsFrom = MEMBERS;
  }

  private static int tries() throws SQLException {
    return Integer.parseInt(database.column("SELECT last_value FROM tries").get(0));
  }

  @ParameterizedTest
  @CsvSource({"false, 1, false", "false, 8, true", "true, 1, false", "true, 1, true"})
  void itGoesOnWhereItStoppedWithoutATransactionForEachDuplicate(
      boolean bulk, int concurrency, boolean byKey) throws Exception {
    businessKeys = byKey;
    deliverUntilTheOutage();
    options.concurrency(concurrency);

    assertThat(event.sendTo(handler(bulk)).reported()).isEmpty();

    assertThat(tries()).isBetween(MEMBERS - DONE, MEMBERS - DONE + 10);
    assertThat(database.effects()).hasSize(MEMBERS).doesNotHaveDuplicates();
  }

  @Test
  void membersWhoseKeysThrowFailAlone() throws Exception {
    businessKeys = true;
    options.poison(IllegalStateException.class);
    beforeKey =
        payload -> {
          if (payload.matches("10[1-5]")) {
            throw new IllegalStateException("no key");
          }
        };
    deliverUntilTheOutage();

    assertThat(event.sendTo(handler(false)).deadLetters()).hasSize(5);

    assertThat(tries()).isEqualTo(MEMBERS - DONE + 1);
    assertThat(database.effects()).hasSize(MEMBERS - 5).doesNotHaveDuplicates();
  }

  @Test
  void aKeyThatHangsIsChargedToItsMember() throws Exception {
    businessKeys = true;
    deliverUntilTheOutage();
    CountDownLatch never = new CountDownLatch(Integer.MAX_VALUE);
    beforeKey = payload -> passOrAwait(!payload.equals("1101"), never);

    TestResult result = event.sendTo(handler(false), Duration.ofSeconds(10));

    assertThat(tries()).as("one duplicate, and the member before it").isEqualTo(2);
    assertThat(String.join("", result.log())).contains("did not return within its limit");
  }

  @Test
  void aLaterAggregateDoesNotTakeThePlaceOfTheFirst() throws Exception {
    deliverUntilTheOutage();
    event.aggregate("other", Collections.nCopies(3, Map.entry("other", Payloads.text("-1"))));
    event.sendTo(handler(true));
    database.execute("ALTER SEQUENCE tries RESTART");
    // The first aggregate's calls wait until the later one has had a duplicate and its next call.
    CountDownLatch later = new CountDownLatch(2);
    beforeKey = payload -> passOrAwait(payload.equals("-1"), later);
    options.concurrency(32);

    assertThat(event.sendTo(handler(false)).reported()).isEmpty();

    assertThat(tries()).isLessThanOrEqualTo(20 + 3);
  }

  private static void passOrAwait(boolean passes, CountDownLatch latch) {
    try {
      if (passes) {
        latch.countDown();
      } else {
        latch.await();
      }
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  @Test
  void ifTheClaimsCannotBeReadEachMemberFindsItsOwn() throws Exception {
    deliverUntilTheOutage();
    AtomicInteger connections = new AtomicInteger();
    InvocationHandler refusesTheSecond =
        (proxy, method, arguments) -> {
          if (connections.incrementAndGet() == 2) {
            throw new SQLException("no connection");
          }
          return method.invoke(database.pool, arguments);
        };
    claims =
        Claims.of(
            "consumer",
            (DataSource)
                Proxy.newProxyInstance(
                    getClass().getClassLoader(),
                    new Class<?>[] {DataSource.class},
                    refusesTheSecond));

    assertThat(event.sendTo(handler(true)).reported()).isEmpty();

    assertThat(tries()).isGreaterThanOrEqualTo(MEMBERS);
    assertThat(database.effects()).hasSize(MEMBERS).doesNotHaveDuplicates();
  }
}
