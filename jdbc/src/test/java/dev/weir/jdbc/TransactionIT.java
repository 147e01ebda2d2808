package dev.weir.jdbc;

import static dev.weir.RecordOutcome.Status.DEAD_LETTERED;
import static dev.weir.RecordOutcome.Status.DUPLICATE;
import static dev.weir.RecordOutcome.Status.FAILED;
import static dev.weir.RecordOutcome.Status.HANDLED;
import static org.assertj.core.api.Assertions.assertThat;

import com.amazonaws.services.lambda.runtime.RequestStreamHandler;
import com.zaxxer.hikari.HikariDataSource;
import dev.weir.HandlerOptions;
import dev.weir.RecordOutcome;
import dev.weir.testing.TestEvent;
import dev.weir.testing.TestParking;
import dev.weir.testing.TestResult;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a handler can do to the transaction that it is lent. */
@Timeout(60)
class TransactionIT {
  @RegisterExtension private static final Database database = new Database();

  private static final String DUPLICATE_KEY = "INSERT INTO weir_claims SELECT * FROM weir_claims";

  private final TestEvent event = new TestEvent().text("A", "A1");
  private Claims claims = database.claims;

  private interface Script {
    void run(Connection connection) throws Exception;
  }

  /** Returns a handler that writes its effect and then runs the script. */
  private RequestStreamHandler handler(Script then) {
    return Handlers.of(
        false,
        claims,
        HandlerOptions.builder().attempts(1).build(),
        record -> null,
        (records, connection) -> {
          Database.write(records, connection);
          then.run(connection);
        });
  }

  private RecordOutcome send(Script then) {
    return event.sendTo(handler(then)).outcomes().get(0);
  }

  private void assertFailsWhole(Script script, String kind, String words) throws SQLException {
    TestResult result = event.sendTo(handler(script));

    assertThat(result.outcomes().get(0).status()).isEqualTo(FAILED);
    assertThat(database.column("SELECT claim FROM weir_claims")).isEmpty();
    assertThat(database.effects()).isEmpty();
    assertThat(result.log().get(0)).contains("\"kind\":\"" + kind + "\"");
    assertThat(result.outcomes().get(0).error()).hasMessageContaining(words);
  }

  private static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private static void swallow(Script script, Connection connection) throws Exception {
    try {
      script.run(connection);
    } catch (SQLException expected) {
      // As a careless handler would.
    }
  }

  enum WayRound {
    STATEMENT,
    UNWRAP,
    TEXT,
    CHAINED;

    void end(Connection lent, boolean commit) throws SQLException {
      try (Statement statement = lent.createStatement()) {
        Connection real =
            this == UNWRAP ? lent.unwrap(Connection.class) : statement.getConnection();
        if (this == TEXT || this == CHAINED) {
          statement.execute((commit ? "COMMIT" : "ROLLBACK") + (this == TEXT ? "" : " AND CHAIN"));
        } else if (commit) {
          real.commit();
        } else {
          real.rollback();
        }
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void aRollbackThatGetsRoundTheGuardFailsTheRecord(WayRound way) throws Exception {
    assertFailsWhole(
        connection -> {
          way.end(connection, false);
          execute(connection, "INSERT INTO effects (name) VALUES ('later')");
        },
        "unknown",
        "ended the transaction");
  }

  @ParameterizedTest
  @EnumSource
  void aCommitThatGetsRoundTheGuardCommitsNothing(WayRound way) throws Exception {
    assertFailsWhole(
        connection -> {
          way.end(connection, true);
          throw new IOException("the second half failed");
        },
        "suspect",
        "must not commit");
    assertFailsWhole(
        connection -> swallow(lent -> way.end(lent, true), connection),
        "unknown",
        "ended the transaction");

    assertThat(send(connection -> {}).status()).isEqualTo(HANDLED);
    assertThat(database.effects()).containsExactly("A1");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "autosave=always",
        "autosave=always&cleanupSavepoints=true",
        "autosave=conservative",
        "preferQueryMode=simple",
        "preferQueryMode=extendedForPrepared",
        "preferQueryMode=extendedCacheEverything&prepareThreshold=1",
        "prepareThreshold=-1",
        "defaultRowFetchSize=1&reWriteBatchedInserts=true&stringtype=unspecified"
      })
  void thatHoldsWithOtherSettingsOfTheDriver(String settings) throws Exception {
    try (HikariDataSource pool = Database.poolAt(database.server.jdbcUrl() + "&" + settings, 1)) {
      claims = Claims.of("consumer", pool);

      assertFailsWhole(connection -> execute(connection, "ROLLBACK"), "unknown", "ended the");
      assertFailsWhole(connection -> execute(connection, "COMMIT"), "suspect", "must not commit");
      assertThat(send(connection -> {}).status()).isEqualTo(HANDLED);
      assertThat(send(connection -> {}).status()).isEqualTo(DUPLICATE);
      assertThat(database.effects()).containsExactly("A1");
    }
  }

  @Test
  void commitIsRefused() throws Exception {
    assertFailsWhole(Connection::commit, "unknown", "must not call commit()");
    assertFailsWhole(connection -> connection.setAutoCommit(true), "unknown", "must not call");
  }

  @Test
  void aReturnAfterRollbackFailsTheRecord() throws Exception {
    assertFailsWhole(Connection::rollback, "unknown", "returned after rollback()");
  }

  @ParameterizedTest
  @ValueSource(strings = {"SELECT * FROM missing", "SELECT pg_terminate_backend(pg_backend_pid())"})
  void rollbackDoesNotHideAnOutage(String sql) throws Exception {
    assertFailsWhole(
        connection -> {
          try {
            execute(connection, sql);
          } catch (SQLException e) {
            connection.rollback();
            throw e;
          }
        },
        "outage",
        sql.contains("missing") ? "does not exist" : "terminating connection");
  }

  @Test
  void aChangeOfIsolationSaysWhatIsWrongAndIsNoOutage() throws Exception {
    assertFailsWhole(
        connection -> connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE),
        "unknown",
        "set the isolation level on the pool");
    assertFailsWhole(
        connection -> execute(connection, "SET TRANSACTION ISOLATION LEVEL SERIALIZABLE"),
        "unknown",
        "must be called before any query");
  }

  @Test
  void aHandlerThatSwallowsAnErrorIsJudgedByThatError() throws Exception {
    assertFailsWhole(
        connection -> swallow(lent -> execute(lent, DUPLICATE_KEY), connection),
        "suspect",
        "savepoint");
    assertFailsWhole(
        connection -> swallow(lent -> execute(lent, "SELECT * FROM missing"), connection),
        "outage",
        "savepoint");
  }

  @Test
  void aHandlerThatGoesOnAfterADuplicateKeyDoesNotStayParked() throws Exception {
    Script goesOn =
        connection -> {
          swallow(lent -> execute(lent, DUPLICATE_KEY), connection);
          execute(connection, "SELECT 1");
        };
    RequestStreamHandler handler = handler(goesOn);
    TestParking parking = new TestParking().advance(Duration.ofMinutes(1));
    List<RecordOutcome> outcomes = new ArrayList<>(parking.send(event, handler).outcomes());
    for (int hour = 0; hour < 48 && !parking.parkedKeys().isEmpty(); hour++) {
      outcomes.addAll(parking.advance(Duration.ofHours(1)).retry(handler).outcomes());
    }

    assertThat(outcomes).extracting(RecordOutcome::status).endsWith(DEAD_LETTERED);
    assertThat(send(goesOn).error())
        .hasMessageContaining("went on after an SQL error")
        .rootCause()
        .hasMessageContaining("duplicate key");
  }

  @Test
  void aSkipAfterAnErrorIsNoOutage() {
    RequestStreamHandler skips =
        Handlers.of(
            false,
            claims,
            HandlerOptions.builder().attempts(1).build(),
            record -> null,
            (records, connection) -> {
              swallow(lent -> execute(lent, DUPLICATE_KEY), connection);
              records.get(0).skip("a duplicate");
            });

    TestResult result = event.sendTo(skips);

    assertThat(result.log().get(0)).contains("\"kind\":\"suspect\"");
    assertThat(result.outcomes().get(0).error()).hasMessageContaining("savepoint");
  }

  @Test
  void aSavepointLetsAHandlerGoOn() throws Exception {
    send(
        connection -> {
          Savepoint before = connection.setSavepoint();
          swallow(lent -> execute(lent, DUPLICATE_KEY), connection);
          connection.rollback(before);
          connection.close();
        });

    assertThat(database.effects()).containsExactly("A1");
  }

  @Test
  void theHandlerKeepsItsOwnTimeLimit() throws Exception {
    try (HikariDataSource pool = Database.poolAt(database.server.jdbcUrl(), 1)) {
      pool.setConnectionInitSql("SET statement_timeout = '77s'");
      claims = Claims.of("consumer", pool);
      List<String> limits = new ArrayList<>();
      Script look =
          connection -> {
            try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("SHOW statement_timeout")) {
              row.next();
              limits.add(row.getString(1));
            }
          };

      event.text("A", "A2").sendTo(handler(look));

      assertThat(limits).containsExactly("77s", "77s");
    }
  }
}
