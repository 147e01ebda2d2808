package dev.weir.samples.joining;

import dev.weir.KinesisRecord;
import dev.weir.jdbc.Claims;
import dev.weir.jdbc.JdbcHandler;
import dev.weir.samples.ledger.Payment;
import java.sql.Connection;
import java.util.function.BiConsumer;
import javax.sql.DataSource;
import org.jooq.DSLContext;
import org.jooq.SQLDialect;
import org.jooq.TransactionContext;
import org.jooq.TransactionProvider;
import org.jooq.impl.DefaultConfiguration;
import org.jooq.impl.DefaultConnectionProvider;

/** Calls code that uses jOOQ, whose {@code transaction} blocks then join Weir's transaction. */
public final class JooqLedgerHandler extends JdbcHandler<Payment> {
  private final BiConsumer<DSLContext, Payment> service;

  /** Takes the pool, and the code that writes a payment. */
  public JooqLedgerHandler(DataSource dataSource, BiConsumer<DSLContext, Payment> service) {
    super(Claims.of("ledger", dataSource));
    this.service = service;
  }

  @Override
  protected void handle(KinesisRecord<Payment> record, Connection connection) {
    DSLContext jooq =
        new DefaultConfiguration()
            .set(connection)
            .set(SQLDialect.POSTGRES)
            .set(new Join(connection))
            .dsl();
    service.accept(jooq, record.payload());
  }

  /** Leaves it to Weir to begin and commit. */
  private record Join(Connection connection) implements TransactionProvider {
    @Override
    public void begin(TransactionContext context) {}

    @Override
    public void commit(TransactionContext context) {}

    @Override
    public void rollback(TransactionContext context) {
      // The record then fails, even if the service catches the block's exception.
      new DefaultConnectionProvider(connection).rollback();
    }
  }
}
