package dev.weir;

import static dev.weir.FailureClassifier.Kind.OUTAGE;
import static dev.weir.FailureClassifier.Kind.UNKNOWN;
import static dev.weir.Failures.assertKind;
import static dev.weir.Failures.assertThrown;

import com.mongodb.MongoOperationTimeoutException;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import dev.weir.FailureClassifier.Kind;
import io.lettuce.core.internal.ExceptionFactory;
import io.r2dbc.spi.R2dbcNonTransientResourceException;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import org.bson.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.exceptions.JedisDataException;

class DatabaseFailuresTest {
  @ParameterizedTest
  @CsvSource({
    "OUTAGE, 08006", "OUTAGE, 25006", "OUTAGE, 40P01", "OUTAGE, 42P01",
    "UNKNOWN, 25P02", "UNKNOWN, 25001", "UNKNOWN, 23505", "UNKNOWN,"
  })
  void jdbcAndR2dbcHaveTheSameStates(Kind kind, String state) {
    assertKind(kind, new SQLException("refused", state));
    assertKind(kind, new R2dbcNonTransientResourceException("refused", state));
  }

  @Test
  void anAbortedTransactionIsJudgedByWhatAbortedIt() {
    assertKind(UNKNOWN, new SQLException("aborted", "25P02", new SQLException("twice", "23505")));
    assertKind(OUTAGE, new SQLException("aborted", "25P02", new SQLException("stuck", "40P01")));
  }

  @ParameterizedTest
  @CsvSource({
    "OUTAGE,  1290, --read-only",
    "OUTAGE,  1290, --super-read-only",
    "UNKNOWN, 1290, --secure-file-priv",
    "UNKNOWN, 1366, --read-only",
  })
  void mysqlIsAnOutageWhileItIsReadOnly(Kind kind, int code, String option) {
    String message =
        "The MySQL server is running with the %s option so it cannot execute this statement"
            .formatted(option);

    assertKind(kind, new SQLException(message, "HY000", code));
    assertKind(kind, new R2dbcNonTransientResourceException(message, "HY000", code));
  }

  @Test
  void aConnectionThatMustBeReplacedIsAnOutage() {
    assertKind(OUTAGE, new SQLRecoverableException("No more data to read from socket"));
  }

  @Test
  void aFullRedisIsAnOutage() {
    String reply = "OOM command not allowed when used memory > 'maxmemory'.";

    assertKind(OUTAGE, new JedisDataException(reply));
    assertKind(OUTAGE, ExceptionFactory.createExecutionException(reply));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "&timeoutMS=5000"})
  void aMongoDbThatIsDownIsAnOutage(String setting) throws IOException {
    try (Port port = Port.refusing();
        MongoClient mongo =
            MongoClients.create(
                "mongodb://127.0.0.1:"
                    + port.number()
                    + "/?serverSelectionTimeoutMS=50"
                    + setting)) {
      assertThrown(
          OUTAGE,
          () -> mongo.getDatabase("shop").getCollection("orders").insertOne(new Document()));
    }
  }

  @Test
  void aSlowMongoDbOperationIsUnknown() {
    assertKind(UNKNOWN, new MongoOperationTimeoutException("Timeout while receiving message"));
  }
}
