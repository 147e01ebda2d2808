package dev.weir.jdbc;

import com.zaxxer.hikari.HikariDataSource;
import dev.weir.KinesisRecord;
import dev.weir.localservices.LocalPostgres;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A real server for one test class. Each test gets new tables: the claims, and {@code effects},
 * which notes every write that was committed.
 */
final class Database implements BeforeAllCallback, BeforeEachCallback, AfterAllCallback {
  static final String INSERT = "INSERT INTO effects (name) VALUES (?)";

  final HikariDataSource pool = new HikariDataSource();
  final Claims claims = Claims.of("consumer", pool);
  LocalPostgres server;
  private Connection admin;

  @Override
  public void beforeAll(ExtensionContext context) throws IOException, SQLException {
    server = LocalPostgres.start();
    admin = DriverManager.getConnection(server.jdbcUrl());
    pool.setJdbcUrl(server.jdbcUrl());
    pool.setMaximumPoolSize(16);
    pool.setMinimumIdle(0);
  }

  @Override
  public void beforeEach(ExtensionContext context) throws SQLException {
    execute("DROP TABLE IF EXISTS weir_claims, effects");
    execute("CREATE TABLE effects (n serial, name varchar(8))");
    execute(claims.definition());
  }

  /** Returns a pool with the documented limits, for the test to close. */
  static HikariDataSource poolAt(String url, int connections) {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(url);
    pool.setMaximumPoolSize(connections);
    pool.setMinimumIdle(0);
    pool.setConnectionTimeout(5_000);
    pool.addDataSourceProperty("socketTimeout", "15");
    return pool;
  }

  /** Adds a row to {@code effects} for each record. */
  static void write(List<KinesisRecord<String>> records, Connection connection)
      throws SQLException {
    try (PreparedStatement insert = connection.prepareStatement(INSERT)) {
      for (KinesisRecord<String> record : records) {
        insert.setString(1, record.payload());
        insert.executeUpdate();
      }
    }
  }

  void execute(String sql) throws SQLException {
    try (Statement statement = admin.createStatement()) {
      statement.execute(sql);
    }
  }

  List<String> column(String query) throws SQLException {
    List<String> values = new ArrayList<>();
    try (Statement statement = admin.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      while (rows.next()) {
        values.add(rows.getString(1));
      }
    }
    return values;
  }

  List<String> effects() throws SQLException {
    return column("SELECT name FROM effects ORDER BY n");
  }

  @Override
  public void afterAll(ExtensionContext context) throws IOException, SQLException {
    admin.close();
    pool.close();
    server.close();
  }
}
