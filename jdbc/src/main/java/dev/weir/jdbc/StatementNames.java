package dev.weir.jdbc;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import org.postgresql.jdbc.PgConnection;

/**
 * Keeps the driver from naming statements on a server that it may share. Every client counts its
 * names from S_1, so behind a pooler a name can run another client's statement, without an error.
 */
final class StatementNames {
  private static final Set<PgConnection> SEEN =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  private StatementNames() {}

  /** Asks the server once in a connection's life. It must be in no transaction. */
  static void makeSafe(Connection connection) throws SQLException {
    if (!connection.isWrapperFor(PgConnection.class)) {
      throw new Transaction.UnsupportedDatabaseException(
          "weir-jdbc needs the driver org.postgresql:postgresql, and this DataSource's connections do not unwrap to it");
    }
    PgConnection driver = connection.unwrap(PgConnection.class);
    if (SEEN.contains(driver)) {
      return;
    }
    int threshold = driver.getPrepareThreshold();
    boolean namesAtOnce = driver.getForceBinary();
    driver.setPrepareThreshold(0);
    driver.setForceBinary(false);
    connection.setAutoCommit(true);
    try (Statement statement = connection.createStatement()) {
      // A pooler has no one backend, so it makes up the process id that it gives at login.
      if (backendPid(statement) == driver.getBackendPID()) {
        driver.setPrepareThreshold(threshold);
        driver.setForceBinary(namesAtOnce);
      } else {
        // This changes nothing on the server, and has the driver forget the names that it has
        // given.
        statement.execute("SET LOCAL search_path FROM CURRENT");
      }
    }
    SEEN.add(driver);
  }

  private static int backendPid(Statement statement) throws SQLException {
    try (ResultSet row = statement.executeQuery("SELECT pg_backend_pid()")) {
      row.next();
      return row.getInt(1);
    }
  }
}
