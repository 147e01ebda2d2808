package dev.weir.samples.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.weir.KinesisRecord;
import dev.weir.jdbc.Claims;
import dev.weir.jdbc.JdbcHandler;
import dev.weir.localservices.LocalPostgres;
import dev.weir.testing.TestEvent;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** The documented pool, with a primary and two real standbys. */
class FailoverIT {
  @Test
  @Timeout(60)
  @SuppressWarnings("try") // The primary is closed early.
  void thePoolPassesOverAStandbyAndFindsTheOneThatWasPromoted() throws Exception {
    try (LocalPostgres primary = LocalPostgres.start();
        LocalPostgres stays = primary.startStandby();
        LocalPostgres heir = primary.startStandby();
        HikariDataSource pool =
            Pool.of(primary.jdbcUrlAt(primary.port(), stays.port(), heir.port()), 1)) {
      Claims claims = Claims.of("ledger", pool);
      on(primary).execute("CREATE TABLE ledger (payment_id text, account text, cents bigint)");
      on(primary).execute(claims.definition());
      Ledger handler = new Ledger(claims);
      TestEvent event = new TestEvent().json("a", new Payment("before", "a", 1));
      assertThat(event.sendTo(handler).reported()).isEmpty();
      String written = on(primary).queryForObject("SELECT pg_current_wal_lsn()", String.class);
      while (on(heir)
          .queryForList("SELECT WHERE pg_last_wal_replay_lsn() >= ?::pg_lsn", written)
          .isEmpty()) {
        Thread.sleep(20);
      }

      primary.close();
      on(heir).execute("SELECT pg_promote()");
      long promoted = System.nanoTime();
      event.json("a", new Payment("after", "a", 2));
      while (!event.sendTo(handler).reported().isEmpty()) {
        Thread.sleep(200);
      }

      System.out.printf("healed after %.1f s%n", (System.nanoTime() - promoted) / 1e9);
      assertThat(
              on(heir).queryForList("SELECT payment_id FROM ledger ORDER BY cents", String.class))
          .containsExactly("before", "after");
    }
  }

  private static JdbcTemplate on(LocalPostgres server) {
    return new JdbcTemplate(new DriverManagerDataSource(server.jdbcUrl()));
  }

  private static final class Ledger extends JdbcHandler<Payment> {
    Ledger(Claims claims) {
      super(claims);
    }

    @Override
    protected void handle(KinesisRecord<Payment> record, Connection connection)
        throws SQLException {
      try (PreparedStatement insert = connection.prepareStatement(LedgerHandler.INSERT)) {
        LedgerHandler.bind(insert, record.payload());
        insert.executeUpdate();
      }
    }
  }
}
