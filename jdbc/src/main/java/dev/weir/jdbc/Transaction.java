package dev.weir.jdbc;

import dev.weir.FailureClassifier;
import dev.weir.OutageException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/** One transaction on a connection of its own. Closing it rolls back what was not committed. */
final class Transaction implements AutoCloseable {
  /**
   * Goes before a claim, so that only {@link #commit} can commit it. PostgreSQL runs a held
   * cursor's query at the commit, and this one fails, so the cursor must be closed first. And only
   * the transaction that declared it can close it. {@code concat} keeps the planner from failing.
   */
  static final String SEAL =
      "DECLARE weir_seal NO SCROLL CURSOR WITH HOLD FOR"
          + " SELECT concat('a handler must not commit: Weir commits when it returns')::int";

  private static final String ABORTED = "25P02";
  private static final String NO_SUCH_CURSOR = "34000";

  /** A cause chain can be a cycle. */
  private static final int MAX_DEPTH = 32;

  final Connection connection;
  private volatile boolean doomed;

  private Transaction(Connection connection) {
    this.connection = connection;
  }

  static Transaction begin(Claims claims) throws SQLException {
    Transaction transaction = new Transaction(claims.database.getConnection());
    try {
      String product = transaction.connection.getMetaData().getDatabaseProductName();
      if (!"PostgreSQL".equals(product)) {
        throw new UnsupportedDatabaseException(
            "weir-jdbc supports PostgreSQL, and this DataSource is for " + product);
      }
      StatementNames.makeSafe(transaction.connection);
      transaction.connection.setAutoCommit(false);
      return transaction;
    } catch (SQLException | RuntimeException e) {
      transaction.close();
      throw e;
    }
  }

  /** Makes {@link #commit} fail. */
  void doom() {
    doomed = true;
  }

  void requireNoRollback() {
    if (doomed) {
      throw new IllegalStateException(
          "the handler returned after rollback(), so the record has had no effect; throw to fail it, or roll back to a savepoint to go on");
    }
  }

  /** Commits, if this is still the transaction that was sealed and nothing in it has failed. */
  void commit() throws SQLException {
    requireNoRollback();
    try (Statement statement = connection.createStatement()) {
      statement.execute("CLOSE weir_seal; COMMIT");
    } catch (SQLException e) {
      if (isAborted(e)) {
        throw wentOnAfterAnError(e);
      }
      if (NO_SUCH_CURSOR.equals(e.getSQLState())) {
        throw new IllegalStateException(
            "the handler ended the transaction that claimed the record, or closed Weir's cursor; leave COMMIT and ROLLBACK to Weir",
            e);
      }
      // A deferred constraint is the record's failure. A commit that may have landed is not.
      if (FailureClassifier.standard().classify(e) == FailureClassifier.Kind.OUTAGE) {
        throw new OutageException("the commit was not confirmed", e);
      }
      throw e;
    }
    connection.commit();
  }

  /** Whether a statement was refused because an earlier one had failed. */
  static boolean isAborted(Throwable failure) {
    Throwable link = failure;
    for (int depth = 0; link != null && depth < MAX_DEPTH; depth++, link = link.getCause()) {
      if (link instanceof SQLException sql && ABORTED.equals(sql.getSQLState())) {
        return true;
      }
    }
    return false;
  }

  /** The driver gives the earlier error as the refusal's cause, so that is what is classified. */
  static IllegalStateException wentOnAfterAnError(Exception refusal) {
    return new IllegalStateException(
        "the handler went on after an SQL error, which had aborted the transaction; let the error through, or roll back to a savepoint",
        refusal);
  }

  @Override
  public void close() {
    try (connection) {
      if (!connection.getAutoCommit()) {
        connection.rollback();
      }
    } catch (SQLException broken) {
      // The server rolls back when the connection goes, and a commit that was confirmed stands.
    }
  }

  /** A fault of the deployment, so records wait for it. */
  static final class UnsupportedDatabaseException extends OutageException {
    private static final long serialVersionUID = 1L;

    UnsupportedDatabaseException(String message) {
      super(message);
    }
  }
}
