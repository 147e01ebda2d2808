package dev.weir.jdbc;

import dev.weir.HandlerOptions;
import dev.weir.KinesisRecord;
import dev.weir.runtime.KinesisHandler;
import java.sql.Connection;
import java.util.List;
import java.util.function.Function;

/** The two JDBC handlers around one piece of work. */
final class Handlers {
  private Handlers() {}

  static KinesisHandler<String> of(
      boolean bulk,
      Claims claims,
      HandlerOptions options,
      Function<KinesisRecord<String>, String> businessKey,
      ExactlyOnce.Work<String> work) {
    if (bulk) {
      return new JdbcBulkHandler<String>(claims, options) {
        @Override
        protected void handleAll(List<KinesisRecord<String>> records, Connection connection)
            throws Exception {
          work.run(records, connection);
        }

        @Override
        protected String idempotencyKey(KinesisRecord<String> record) {
          return businessKey.apply(record);
        }
      };
    }
    return new JdbcHandler<String>(claims, options) {
      @Override
      protected void handle(KinesisRecord<String> record, Connection connection) throws Exception {
        work.run(List.of(record), connection);
      }

      @Override
      protected String idempotencyKey(KinesisRecord<String> record) {
        return businessKey.apply(record);
      }
    };
  }
}
