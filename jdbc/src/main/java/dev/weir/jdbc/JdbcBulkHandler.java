package dev.weir.jdbc;

import dev.weir.Decoder;
import dev.weir.HandlerOptions;
import dev.weir.KinesisRecord;
import dev.weir.PartialFailureException;
import dev.weir.runtime.KinesisBulkHandler;
import dev.weir.runtime.internal.records.Claimant;
import dev.weir.runtime.internal.records.ClaimsRecords;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/**
 * A {@link JdbcHandler} for lists: one transaction, and one statement for all of its claims.
 *
 * @param <T> the type of the payload
 */
@SuppressWarnings("this-escape") // The methods are only kept, until the first event.
public abstract class JdbcBulkHandler<T> extends KinesisBulkHandler<T> implements ClaimsRecords {
  private final ExactlyOnce<T> once;

  /** Creates a handler with the default options. */
  protected JdbcBulkHandler(Claims claims) {
    this(claims, HandlerOptions.defaults());
  }

  /** Creates a handler with the given options. */
  protected JdbcBulkHandler(Claims claims, HandlerOptions options) {
    super(options);
    once = once(claims, options);
  }

  /** Creates a handler with the given options and its own decoder. */
  protected JdbcBulkHandler(Claims claims, HandlerOptions options, Decoder<T> decoder) {
    super(options, decoder);
    once = once(claims, options);
  }

  /**
   * Makes the changes of a list. Weir commits if it returns, and rolls back if it throws.
   *
   * <p>After a {@link PartialFailureException} each named record runs alone, and meets the failure
   * policy if it fails there too. The rest run again in the lists between. After any other
   * exception, the list is halved.
   *
   * @param records those of the list that are not duplicates, in stream order; at least one
   * @param connection as for {@link JdbcHandler#handle(KinesisRecord, Connection)}
   */
  protected abstract void handleAll(List<KinesisRecord<T>> records, Connection connection)
      throws Exception;

  @Override
  protected final void handleAll(List<KinesisRecord<T>> records) throws Exception {
    once.run(records);
  }

  /**
   * For Weir alone.
   *
   * @hidden
   */
  @Override
  @SuppressWarnings("InvalidBlockTag") // Javadoc does take it on a method.
  public final Set<Claimant> findClaimed(List<Claimant> records) throws SQLException {
    return once.findClaimed(records);
  }

  private ExactlyOnce<T> once(Claims claims, HandlerOptions options) {
    return new ExactlyOnce<>(claims, options, this::idempotencyKey, this::handleAll);
  }
}
