package dev.weir.jdbc;

import java.sql.Array;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;

/** The statements on the table of claims. */
final class ClaimTable {
  /** Ends a wait for a transaction that holds the same claim and is stuck. */
  private static final int CLAIM_SECONDS = 10;

  private static final int PRUNE_SECONDS = 2;

  private static final String UNIQUE_VIOLATION = "23505";

  private final String consumer;
  private final String insert;
  private final String select;
  private final String delete;
  private final String insertNew;
  private final String prune;

  private volatile boolean lastHadDuplicates = true;

  ClaimTable(Claims claims) {
    consumer = claims.consumer;
    insert =
        "INSERT INTO "
            + claims.table
            + " (claim, consumer, version) SELECT unnest(?::bytea[]), ?, 1";
    insertNew = insert + " ON CONFLICT (claim) DO NOTHING RETURNING claim";
    select = "SELECT claim FROM " + claims.table + " WHERE claim = ANY (?::bytea[])";
    delete = "DELETE FROM " + claims.table + " WHERE claim = ANY (?::bytea[])";
    String old = " consumer = ? AND claimed_at < now() - ? * interval '1 second'";
    // The condition is repeated because each partition of a table has the same addresses. IS TRUE
    // keeps it off the index, where stale statistics would have all old claims read for each step.
    prune =
        "DELETE FROM "
            + claims.table
            + " WHERE ctid = ANY (ARRAY(SELECT ctid FROM "
            + claims.table
            + " WHERE"
            + old
            + " ORDER BY claimed_at LIMIT ?)) AND ("
            + old
            + ") IS TRUE";
  }

  /**
   * Returns those that nobody had claimed, waiting for any transaction that is about to. It must be
   * the first statement of its own.
   */
  Set<Claim> claim(Connection connection, Collection<Claim> claims) throws SQLException {
    Set<Claim> wanted = new LinkedHashSet<>(claims); // Those of ids come nearly sorted.
    Array array = connection.createArrayOf("bytea", inOrder(wanted));
    // Duplicates are rare, and ON CONFLICT makes each row half as dear again.
    if (wanted.size() > 1 && !lastHadDuplicates && claimAll(connection, array)) {
      return wanted;
    }
    Set<Claim> granted;
    try (PreparedStatement statement = prepare(connection, insertNew, array)) {
      granted = claimsFrom(statement);
    }
    lastHadDuplicates = granted.size() < wanted.size();
    return granted;
  }

  private boolean claimAll(Connection connection, Array claims) throws SQLException {
    try (PreparedStatement statement = prepare(connection, insert, claims)) {
      statement.executeUpdate();
      return true;
    } catch (SQLException e) {
      if (!UNIQUE_VIOLATION.equals(e.getSQLState())) {
        throw e;
      }
      connection.rollback();
      return false;
    }
  }

  private PreparedStatement prepare(Connection connection, String sql, Array claims)
      throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    statement.setQueryTimeout(CLAIM_SECONDS);
    statement.setArray(1, claims);
    statement.setString(2, consumer);
    return statement;
  }

  /** Returns those that are committed. */
  Set<Claim> find(Connection connection, Collection<Claim> claims) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(select)) {
      statement.setQueryTimeout(CLAIM_SECONDS);
      statement.setArray(1, connection.createArrayOf("bytea", inOrder(claims)));
      return claimsFrom(statement);
    }
  }

  private static Set<Claim> claimsFrom(PreparedStatement query) throws SQLException {
    Set<Claim> claims = new HashSet<>();
    try (ResultSet rows = query.executeQuery()) {
      while (rows.next()) {
        claims.add(new Claim(rows.getBytes(1)));
      }
    }
    return claims;
  }

  int giveBack(Connection connection, Collection<Claim> claims) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(delete)) {
      statement.setArray(1, connection.createArrayOf("bytea", inOrder(claims)));
      return statement.executeUpdate();
    }
  }

  /** Deletes at most so many claims that are older than this, and returns how many. */
  int prune(Connection connection, Duration lifetime, int most) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(prune)) {
      statement.setQueryTimeout(PRUNE_SECONDS);
      statement.setString(1, consumer);
      statement.setLong(2, lifetime.toSeconds());
      statement.setInt(3, most);
      statement.setString(4, consumer);
      statement.setLong(5, lifetime.toSeconds());
      return statement.executeUpdate();
    }
  }

  /** Two transactions that take their claims in one order cannot deadlock on them. */
  private static byte[][] inOrder(Collection<Claim> claims) {
    Claim[] sorted = claims.toArray(Claim[]::new);
    Arrays.sort(sorted);
    byte[][] bytes = new byte[sorted.length][];
    Arrays.setAll(bytes, i -> sorted[i].bytes);
    return bytes;
  }
}
