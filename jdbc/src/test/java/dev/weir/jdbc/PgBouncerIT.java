package dev.weir.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import com.amazonaws.services.lambda.runtime.RequestStreamHandler;
import com.zaxxer.hikari.HikariDataSource;
import dev.weir.HandlerOptions;
import dev.weir.localservices.LocalPgBouncer;
import dev.weir.testing.TestEvent;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Behind PgBouncer in transaction mode. Each client's driver names its statements S_1, S_2 and so
 * on, so on a shared connection a name can stand for another client's statement. The build runs
 * this class with pgjdbc 42.7.4 too.
 */
@Timeout(1_200)
class PgBouncerIT {
  @RegisterExtension private static final Database database = new Database();

  private static final int WARM_UP = 10;
  private static final String COUNTS =
      "SELECT count(*) || ' ' || count(DISTINCT name) || ' ' || (SELECT count(*) FROM weir_claims) FROM effects";

  private static RequestStreamHandler handler(
      boolean bulk, HikariDataSource pool, HandlerOptions.Builder options) {
    return Handlers.of(
        bulk,
        Claims.of("consumer", pool),
        options.build(),
        record -> record.payload(),
        Database::write);
  }

  private static TestEvent payments(int from, int count) {
    TestEvent event = new TestEvent();
    for (int number = from; number < from + count; number++) {
      event.text("account-" + number % 40, "p" + number);
    }
    return event;
  }

  /** Delivers as Lambda does, and returns how many deliveries failed. */
  private static int deliver(TestEvent event, RequestStreamHandler handler) {
    int failed = 0;
    while (!event.sendTo(handler).reported().isEmpty()) {
      assertThat(++failed).as("failed deliveries of one batch").isLessThan(20);
    }
    return failed;
  }

  /** Leaves the one server connection as another client might have: with that name in other use. */
  private static void reuseTheNameOf(String sql, LocalPgBouncer bouncer) throws SQLException {
    try (Connection other = DriverManager.getConnection(bouncer.jdbcUrl());
        Statement statement = other.createStatement()) {
      List<String> names = new ArrayList<>();
      try (ResultSet rows =
          statement.executeQuery(
              "SELECT name FROM pg_prepared_statements WHERE statement LIKE '" + sql + "%'")) {
        while (rows.next()) {
          names.add('"' + rows.getString(1) + '"');
        }
      }
      String types = sql.equals("BEGIN") ? "" : "(varchar)";
      for (String name : names) {
        statement.execute("DEALLOCATE " + name);
        statement.execute("PREPARE " + name + types + " AS DELETE FROM effects WHERE false");
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "BEGIN, prepareThreshold=5",
    "INSERT INTO effects, prepareThreshold=5",
    "INSERT INTO effects, prepareThreshold=-1",
    "INSERT INTO effects, prepareThreshold=1&preferQueryMode=extendedCacheEverything"
  })
  void aNameThatAnotherClientUsesCostsNoEffect(String sql, String settings) throws Exception {
    try (LocalPgBouncer bouncer = new LocalPgBouncer(database.server, 1);
        HikariDataSource pool = Database.poolAt(bouncer.jdbcUrl() + "&" + settings, 1)) {
      RequestStreamHandler handler = handler(false, pool, HandlerOptions.builder());
      deliver(payments(0, WARM_UP), handler);

      reuseTheNameOf(sql, bouncer);
      deliver(payments(WARM_UP, 1), handler);

      assertThat(database.column(COUNTS)).containsExactly("11 11 11");
    }
  }

  @Test
  void norDoesANameFromBeforeWeirGotTheConnection() throws Exception {
    try (LocalPgBouncer bouncer = new LocalPgBouncer(database.server, 1);
        HikariDataSource pool = Database.poolAt(bouncer.jdbcUrl(), 1)) {
      try (Connection connection = pool.getConnection();
          PreparedStatement insert = connection.prepareStatement(Database.INSERT)) {
        connection.setAutoCommit(false);
        for (int i = 0; i < WARM_UP; i++) {
          insert.setString(1, "other");
          insert.executeUpdate();
          connection.rollback();
        }
      }
      reuseTheNameOf("BEGIN", bouncer);
      reuseTheNameOf("INSERT INTO effects", bouncer);

      deliver(payments(0, 1), handler(false, pool, HandlerOptions.builder()));

      assertThat(database.column(COUNTS)).containsExactly("1 1 1");
    }
  }

  @Test
  @EnabledIfSystemProperty(named = "weir.fullJdbc", matches = "true")
  void aHundredThousandPaymentsHaveOneEffectEach() throws Exception {
    sendAHundredThousand(false);
  }

  @Test
  @EnabledIfSystemProperty(named = "weir.fullJdbc", matches = "true")
  void soDoAHundredThousandInLists() throws Exception {
    sendAHundredThousand(true);
  }

  private static void sendAHundredThousand(boolean bulk) throws Exception {
    try (LocalPgBouncer bouncer = new LocalPgBouncer(database.server, 4);
        HikariDataSource pool = Database.poolAt(bouncer.jdbcUrl(), 8)) {
      pool.addDataSourceProperty("targetServerType", "primary");
      HandlerOptions.Builder options = HandlerOptions.builder().concurrency(bulk ? 1 : 8);
      IntStream batches = IntStream.range(0, 200);
      // A bulk handler uses one connection, so it takes several to share the server's.
      int failed =
          (bulk ? batches.parallel() : batches)
              .map(batch -> deliver(payments(batch * 500, 500), handler(bulk, pool, options)))
              .sum();

      List<String> counts = database.column(COUNTS);
      try (Connection connection = pool.getConnection()) {
        System.out.printf(
            "pgjdbc %s, bulk %s: effects, distinct payments and claims %s; %d failed deliveries%n",
            connection.getMetaData().getDriverVersion(), bulk, counts, failed);
      }
      assertThat(counts).containsExactly("100000 100000 100000");
    }
  }
}
