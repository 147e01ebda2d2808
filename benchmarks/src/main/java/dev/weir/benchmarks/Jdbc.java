package dev.weir.benchmarks;

import com.amazonaws.services.lambda.runtime.RequestStreamHandler;
import com.zaxxer.hikari.HikariDataSource;
import dev.weir.HandlerOptions;
import dev.weir.KinesisRecord;
import dev.weir.jdbc.Claims;
import dev.weir.jdbc.JdbcBulkHandler;
import dev.weir.jdbc.JdbcHandler;
import dev.weir.localservices.LocalPostgres;
import dev.weir.runtime.KinesisBatchHandler;
import dev.weir.runtime.KinesisBulkHandler;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** What claims cost, against the same inserts in the same transactions without them. */
final class Jdbc {
  private static final int ROUNDS = 9;
  private static final int WARM_UP_ROUNDS = 3;
  private static final int EARLIER_CLAIMS = 3_000_000;

  private final DataSource pool;
  private final Claims claims;
  private int orders;
  private boolean expiring;

  private Jdbc(DataSource pool) {
    this.pool = pool;
    this.claims = Claims.of("benchmark", pool);
  }

  static void run() throws IOException, SQLException {
    try (LocalPostgres postgres = LocalPostgres.start();
        HikariDataSource pool = new HikariDataSource()) {
      pool.setJdbcUrl(postgres.jdbcUrl());
      new Jdbc(pool).compareAll();
    }
  }

  private void compareAll() throws IOException, SQLException {
    execute(claims.definition());
    execute(
        "CREATE TABLE orders (id bigserial PRIMARY KEY, name text, customer text, placed_at bigint)");
    compare(
        "single",
        2_000,
        KinesisBatchHandler.of(Order.class, HandlerOptions.defaults(), one -> commit(List.of(one))),
        new JdbcHandler<Order>(claims) {
          @Override
          protected void handle(KinesisRecord<Order> record, Connection connection)
              throws SQLException {
            insert(List.of(record), connection);
          }
        });
    compareLists("lists of 500", false);
    compareLists("lists of 500, business keys", true);

    addClaims(EARLIER_CLAIMS, 0);
    execute("VACUUM ANALYZE weir_claims"); // Or autovacuum would do so during the rounds.
    Main.print("with %d earlier claims, and one that expires for each new one:", EARLIER_CLAIMS);
    expiring = true;
    compareLists("lists of 500", false);
    compareLists("lists of 500, business keys", true);
  }

  /** Adds claims as business keys make them, which are spread over the whole index. */
  private void addClaims(int count, int daysOld) throws SQLException {
    execute(
        """
        INSERT INTO weir_claims SELECT uuid_send(gen_random_uuid()), 'benchmark', 1, now() - %d * interval '1 day'
        FROM generate_series(1, %d)
        """
            .formatted(daysOld, count));
  }

  private void compareLists(String name, boolean businessKeys) throws IOException, SQLException {
    compare(
        name,
        10_000,
        KinesisBulkHandler.of(Order.class, HandlerOptions.defaults(), this::commit),
        new JdbcBulkHandler<Order>(claims) {
          @Override
          protected void handleAll(List<KinesisRecord<Order>> records, Connection connection)
              throws SQLException {
            insert(records, connection);
          }

          @Override
          protected @Nullable String idempotencyKey(KinesisRecord<Order> record) {
            return businessKeys ? record.payload().orderId() : null;
          }
        });
  }

  private void compare(
      String name, int records, RequestStreamHandler plain, RequestStreamHandler claiming)
      throws IOException, SQLException {
    double[] without = new double[ROUNDS];
    double[] with = new double[ROUNDS];
    for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
      byte[] event = Events.of(records, i -> "key-" + i % 100, i -> Events.order(orders++, 225));
      addClaims(expiring ? records : 0, 31);
      without[Math.max(0, round)] = Invoker.invoke(plain, event);
      with[Math.max(0, round)] = Invoker.invoke(claiming, event);
    }
    requireEachOrderTwice();
    Main.print(
        "%s: %.0f records a second with claims, %.0f without (%.2f times the time)",
        name,
        records / Main.median(with),
        records / Main.median(without),
        Main.median(with) / Main.median(without));
  }

  /** Records that passed for duplicates would make claims look cheap. */
  private void requireEachOrderTwice() throws SQLException {
    try (Connection connection = pool.getConnection();
        Statement statement = connection.createStatement();
        ResultSet count = statement.executeQuery("SELECT count(*) FROM orders")) {
      if (!count.next() || count.getLong(1) != 2L * orders) {
        throw new IllegalStateException("the two handlers did not each insert every order");
      }
    }
  }

  private void execute(String sql) throws SQLException {
    try (Connection connection = pool.getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private void commit(List<KinesisRecord<Order>> records) throws SQLException {
    try (Connection connection = pool.getConnection()) {
      connection.setAutoCommit(false);
      insert(records, connection);
      connection.commit();
    }
  }

  private static void insert(List<KinesisRecord<Order>> records, Connection connection)
      throws SQLException {
    try (PreparedStatement insert =
        connection.prepareStatement(
            "INSERT INTO orders (name, customer, placed_at) VALUES (?, ?, ?)")) {
      for (KinesisRecord<Order> record : records) {
        insert.setString(1, record.payload().orderId());
        insert.setString(2, record.payload().customerId());
        insert.setLong(3, record.payload().placedAt());
        insert.addBatch();
      }
      insert.executeBatch();
    }
  }
}
