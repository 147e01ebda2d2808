package dev.weir.jdbc;

import static dev.weir.RecordOutcome.Status.FAILED;
import static org.assertj.core.api.Assertions.assertThat;

import com.amazonaws.services.lambda.runtime.RequestStreamHandler;
import com.zaxxer.hikari.HikariDataSource;
import dev.weir.HandlerOptions;
import dev.weir.localservices.LocalPostgres;
import dev.weir.localservices.PostgresProxy;
import dev.weir.testing.TestEvent;
import dev.weir.testing.TestResult;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Behind an address that drops cancel requests, and that can move to another server. */
@Timeout(60)
class ProxyIT {
  @RegisterExtension private static final Database database = new Database();

  private PostgresProxy proxy;
  private HikariDataSource pool;
  private RequestStreamHandler handler;

  @BeforeEach
  void connect() throws Exception {
    proxy = new PostgresProxy(database.server);
    pool = Database.poolAt(proxy.jdbcUrl(), 1);
    handler =
        Handlers.of(
            false,
            Claims.of("consumer", pool),
            HandlerOptions.builder().attempts(1).build(),
            record -> record.payload(),
            Database::write);
  }

  @AfterEach
  void disconnect() throws Exception {
    pool.close();
    proxy.close();
  }

  private TestResult send(String payload) {
    return new TestEvent().text("A", payload).sendTo(handler);
  }

  @Test
  void aConnectionToAReadOnlyServerIsNotKept() throws Exception {
    try (LocalPostgres standby = database.server.startStandby()) {
      proxy.pointAt(standby);
      assertThat(send("A1").log().get(0)).contains("\"kind\":\"outage\"", "25006");

      proxy.pointAt(database.server);
      send("A1");

      assertThat(database.effects()).containsExactly("A1");
    }
  }

  @Test
  void theServerItselfLimitsTheClaim() throws Exception {
    database.execute(
        "ALTER TABLE weir_claims ADD time_limit text DEFAULT current_setting('statement_timeout')");

    send("A1");

    assertThat(database.column("SELECT time_limit FROM weir_claims")).containsExactly("10s");
  }

  @Test
  @EnabledIfSystemProperty(named = "weir.fullJdbc", matches = "true")
  void aClaimThatIsHeldIsGivenUpAndLeavesNoBackendWaiting() throws Exception {
    try (Connection holder = database.pool.getConnection();
        Statement statement = holder.createStatement()) {
      holder.setAutoCommit(false);
      statement.execute(
          "INSERT INTO weir_claims VALUES (substr(sha256('v1#consumer#key#A1'), 1, 16), 'consumer', 1)");

      TestResult result = send("A1");

      assertThat(result.outcomes().get(0).status()).isEqualTo(FAILED);
      assertThat(database.column("SELECT pid FROM pg_locks WHERE NOT granted")).isEmpty();
      assertThat(result.log().get(0)).contains("\"kind\":\"outage\"", "57014");
    }
  }

  @Test
  void aRecordTakesThreeRoundTripsAndKeepsItsPreparedStatements() throws Exception {
    TestEvent event = new TestEvent();
    for (int i = 0; i < 100; i++) {
      event.text("A", "A" + i);
    }
    send("first");
    int before = proxy.roundTrips();

    event.sendTo(handler);

    // The pool also checks a connection that has been idle.
    assertThat((proxy.roundTrips() - before) / 100).isEqualTo(3);
    try (Connection connection = pool.getConnection();
        Statement statement = connection.createStatement();
        ResultSet named =
            statement.executeQuery(
                "SELECT FROM pg_prepared_statements WHERE statement LIKE 'INSERT INTO effects%'")) {
      assertThat(named.next()).isTrue();
    }
  }
}
