package dev.weir.samples.joining;

import static dev.weir.RecordOutcome.Status.DUPLICATE;
import static dev.weir.RecordOutcome.Status.FAILED;
import static dev.weir.RecordOutcome.Status.HANDLED;
import static org.assertj.core.api.Assertions.assertThat;

import com.amazonaws.services.lambda.runtime.RequestStreamHandler;
import dev.weir.RecordOutcome;
import dev.weir.jdbc.Claims;
import dev.weir.localservices.LocalPostgres;
import dev.weir.samples.ledger.Payment;
import dev.weir.testing.TestEvent;
import java.io.IOException;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.TransactionManager;
import org.springframework.transaction.annotation.AnnotationTransactionAttributeSource;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.interceptor.TransactionInterceptor;
import org.springframework.transaction.support.TransactionTemplate;

@Timeout(60)
class JoiningIT {
  private static final String INSERT = "INSERT INTO ledger VALUES (?)";

  private static LocalPostgres server;
  private static DataSource database;
  private static JdbcTemplate jdbc;

  private final TestEvent event = new TestEvent().json("a", new Payment("payment-1", "a", 5));

  enum Library {
    SPRING,
    SPRING_ANNOTATION,
    JOOQ
  }

  /** Runs one of the library's transactions, which writes the payment and then does this. */
  private interface Block {
    void writeAnd(Runnable last);
  }

  static class Service {
    @Transactional
    public void write(Payment payment, Runnable last) {
      jdbc.update(INSERT, payment.paymentId());
      last.run();
    }
  }

  @BeforeAll
  static void start() throws IOException {
    server = LocalPostgres.start();
    database = new DriverManagerDataSource(server.jdbcUrl());
    jdbc = new JdbcTemplate(database);
  }

  @AfterAll
  static void stop() throws IOException {
    server.close();
  }

  @BeforeEach
  void createTables() {
    jdbc.execute(
        "DROP TABLE IF EXISTS ledger, weir_claims; CREATE TABLE ledger (payment_id text);"
            + Claims.of("ledger", database).definition());
  }

  private static RequestStreamHandler handler(Library library, Consumer<Block> service) {
    TransactionTemplate spring = new TransactionTemplate(new JdbcTransactionManager(database));
    return switch (library) {
      case SPRING ->
          new SpringLedgerHandler(
              database,
              payment ->
                  service.accept(
                      last ->
                          spring.executeWithoutResult(
                              status -> {
                                jdbc.update(INSERT, payment.paymentId());
                                last.run();
                              })));
      case SPRING_ANNOTATION -> {
        ProxyFactory factory = new ProxyFactory(new Service());
        factory.addAdvice(
            new TransactionInterceptor(
                (TransactionManager) spring.getTransactionManager(),
                new AnnotationTransactionAttributeSource()));
        Service proxy = (Service) factory.getProxy();
        yield new SpringLedgerHandler(
            database, payment -> service.accept(last -> proxy.write(payment, last)));
      }
      case JOOQ ->
          new JooqLedgerHandler(
              database,
              (jooq, payment) ->
                  service.accept(
                      last ->
                          jooq.transaction(
                              inner -> {
                                inner.dsl().execute(INSERT, payment.paymentId());
                                last.run();
                              })));
    };
  }

  private RecordOutcome.Status send(Library library, Consumer<Block> service) {
    return event.sendTo(handler(library, service)).outcomes().get(0).status();
  }

  private static void fail() {
    throw new UnsupportedOperationException("not now");
  }

  @ParameterizedTest
  @EnumSource
  void aFailureAfterTheLibrarysTransactionDoesNotRepeatItsEffect(Library library) {
    Consumer<Block> writes = block -> block.writeAnd(() -> {});

    assertThat(send(library, writes.andThen(block -> fail()))).isEqualTo(FAILED);
    assertThat(send(library, writes)).isEqualTo(HANDLED);
    assertThat(send(library, writes)).isEqualTo(DUPLICATE);
    assertThat(jdbc.queryForList("TABLE ledger", String.class)).containsExactly("payment-1");
  }

  @ParameterizedTest
  @EnumSource
  void whatTheLibraryRolledBackIsNotCommittedEvenIfTheServiceGoesOn(Library library) {
    Consumer<Block> goesOn =
        block -> {
          try {
            block.writeAnd(JoiningIT::fail);
          } catch (UnsupportedOperationException expected) {
            // The service believes that the block left nothing behind.
          }
        };

    assertThat(send(library, goesOn)).isEqualTo(FAILED);
    assertThat(jdbc.queryForList("TABLE ledger", String.class)).isEmpty();
  }
}
