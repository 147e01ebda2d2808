package dev.weir.samples.joining;

import dev.weir.KinesisRecord;
import dev.weir.jdbc.Claims;
import dev.weir.jdbc.JdbcHandler;
import dev.weir.samples.ledger.Payment;
import java.sql.Connection;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Calls a Spring service, whose transactions and templates then join Weir's transaction. */
public final class SpringLedgerHandler extends JdbcHandler<Payment> {
  private final DataSource dataSource;
  private final Consumer<Payment> service;

  /** Takes the {@code DataSource} that the service's transaction manager has. */
  public SpringLedgerHandler(DataSource dataSource, Consumer<Payment> service) {
    super(Claims.of("ledger", dataSource));
    this.dataSource = dataSource;
    this.service = service;
  }

  @Override
  protected void handle(KinesisRecord<Payment> record, Connection connection) {
    // With true, Spring takes part in the transaction and leaves the commit to Weir.
    ConnectionHolder holder = new ConnectionHolder(connection, true);
    TransactionSynchronizationManager.bindResource(dataSource, holder);
    try {
      service.accept(record.payload());
    } finally {
      TransactionSynchronizationManager.unbindResource(dataSource);
    }
    if (holder.isRollbackOnly()) {
      throw new IllegalStateException("Spring marked the transaction for rollback");
    }
  }
}
