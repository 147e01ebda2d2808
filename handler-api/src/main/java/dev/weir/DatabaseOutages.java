package dev.weir;

import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientConnectionException;
import java.util.NoSuchElementException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The ways in which database clients and connection pools say that no record would succeed. */
final class DatabaseOutages {
  private static final Set<String> SQL_STATE_CLASSES =
      Set.of(
          "08", // no connection
          "25", // the transaction's state, as on a read-only server
          "28", // login refused
          "3D", // no such database
          "3F", // no such schema
          "40", // deadlock or serialization failure
          "42", // no such table or column, or no grant
          "53", // out of disk, memory or connections
          "55", // lock timeout, or an object in use
          "57", // shutting down, starting up or cancelled
          "58"); // the server's own I/O

  /** The handler's own doing, which waiting does not mend. */
  private static final Set<String> MISUSED_TRANSACTION =
      Set.of(
          "25001", // a statement that cannot come in mid-transaction
          "25P02"); // a statement after one that failed

  /** MySQL also gives it for a file that a statement may not use. */
  private static final int MYSQL_OPTION_PREVENTS_STATEMENT = 1290;

  private DatabaseOutages() {}

  static boolean include(Link link) {
    return isSqlOutage(link)
        || poolHasNoConnection(link)
        || isRedisOutage(link)
        || isMongoDbOutage(link);
  }

  private static boolean isSqlOutage(Link link) {
    Throwable error = link.error();
    if (error instanceof SQLTransientConnectionException
        || error instanceof SQLNonTransientConnectionException
        || error instanceof SQLRecoverableException) {
      return true;
    }
    if (error instanceof SQLException sql) {
      return isOutageState(sql.getSQLState()) || isReadOnlyMySql(sql.getErrorCode(), error);
    }
    return link.isA("R2dbcException") && isR2dbcOutage(error);
  }

  private static boolean isR2dbcOutage(Throwable error) {
    try {
      Class<?> type = error.getClass();
      return (type.getMethod("getSqlState").invoke(error) instanceof String state
              && isOutageState(state))
          || (type.getMethod("getErrorCode").invoke(error) instanceof Integer code
              && isReadOnlyMySql(code, error));
    } catch (ReflectiveOperationException namesake) {
      return false;
    }
  }

  private static boolean isOutageState(@Nullable String state) {
    return state != null
        && state.length() >= 2
        && SQL_STATE_CLASSES.contains(state.substring(0, 2))
        && !MISUSED_TRANSACTION.contains(state);
  }

  private static boolean isReadOnlyMySql(int code, Throwable error) {
    return code == MYSQL_OPTION_PREVENTS_STATEMENT
        && String.valueOf(error.getMessage()).contains("-read-only");
  }

  /** No server or connection was to be had. Only the subclass can also mean a slow operation. */
  private static boolean isMongoDbOutage(Link link) {
    return link.isA("MongoOperationTimeoutException")
        ? link.says("Timed out while waiting for a server")
        : link.isA("MongoTimeoutException");
  }

  /** These pools and wrappers give no SQLSTATE. */
  private static boolean poolHasNoConnection(Link link) {
    if (link.isA("PoolInitializationException") // HikariCP
        || link.isA("PoolExhaustedException") // Tomcat
        || link.isA("CannotGetJdbcConnectionException") // Spring
        || link.isA("CannotCreateTransactionException")) { // Spring
      return true;
    }
    if (link.error() instanceof NoSuchElementException) { // Commons Pool, under DBCP and Jedis
      return link.says("Timeout waiting for idle object", "Pool exhausted");
    }
    return link.error() instanceof SQLException
        && link.says(
            "An attempt by a client to checkout a Connection has timed out", // c3p0
            "Sorry, acquisition timeout", // Agroal
            "Acquisition timeout while waiting for"); // Agroal
  }

  private static boolean isRedisOutage(Link link) {
    if (!link.isA("JedisException") && !link.isA("RedisException")) {
      return false;
    }
    // Jedis throws one class whether it could not connect or a read timed out.
    return link.isA("RedisConnectionException")
        || link.says(
            "Failed to connect to",
            "Failed to create socket",
            "Could not get a resource from the pool",
            "Could not initialize cluster slots cache",
            "No reachable node in cluster",
            "Currently not connected")
        // The server's own words for "not now", which both clients pass on.
        || link.says(
            "LOADING ",
            "READONLY ",
            "CLUSTERDOWN ",
            "MASTERDOWN ",
            "OOM command not allowed",
            "NOAUTH ",
            "WRONGPASS ",
            "ERR max number of clients");
  }
}
