package dev.weir.cli.put;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.weir.cli.console.CommandFailure;
import dev.weir.cli.input.KeyChoice;
import dev.weir.operations.read.FakeTime;
import dev.weir.operations.read.StreamName;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.kinesis.KinesisClient;

/** The real SDK, against a server that fails as kinesis-local cannot. */
class PutTest {
  private static final String TWO_LINES = "{\"k\":\"a\"}\n{\"k\":\"b\"}\n";

  private final List<String> notes = new ArrayList<>();
  private final List<String> bodies = new CopyOnWriteArrayList<>();
  private final List<Long> progress = new ArrayList<>();
  private Put.ArrayInput array = Put.ArrayInput.REFUSE;
  private final HttpServer server;
  private AwsCredentialsProvider credentials = () -> AwsBasicCredentials.create("test", "test");

  PutTest() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.start();
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @ParameterizedTest
  @CsvSource({"500, 500", "500, 400", "200, 200"})
  void aFirstRequestThatMayHaveStoredLinesNamesThem(int first, int later) {
    answer(first, later);

    assertThatThrownBy(() -> put(TWO_LINES)).isInstanceOf(SdkException.class);

    assertThat(notes).first().asString().contains("lines 1 to 2", "perhaps after storing some");
  }

  @ParameterizedTest
  @CsvSource({"400", "403"})
  void aRefusalNamesNoLine(int status) {
    answer(status, status);

    assertThatThrownBy(() -> put(TWO_LINES)).isInstanceOf(SdkException.class);

    assertThat(notes).isEmpty();
  }

  @Test
  void missingCredentialsNameNoLine() {
    credentials =
        () -> {
          throw SdkClientException.create("no credentials");
        };

    assertThatThrownBy(() -> put(TWO_LINES)).hasMessageContaining("no credentials");

    assertThat(notes).isEmpty();
  }

  @Test
  void aLoneSurrogateIsNoKeyAndEndsNothing() throws Exception {
    Put.Result result = put("{\"k\":\"b\\ud83d\"}\n{}\n");

    assertThat(result).isEqualTo(new Put.Result(0, 2, true));
    assertThat(notes).first().isEqualTo("not sent: line 1 has a field k with a lone surrogate");
    assertThatThrownBy(() -> KeyChoice.constant("b\ud83d")).hasMessageContaining("surrogate");
    assertThat(KeyChoice.constant("b\ud83d\ude00")).isNotNull();
  }

  @Test
  void droppedConnectionsAreOutlastedFromTheFirstRequestOn() throws Exception {
    acceptAfterDropping(5);

    assertThat(put("{\"k\":\"a\"}\n")).isEqualTo(new Put.Result(1, 0, true));
    assertThat(notes).singleElement().asString().contains("connection", "more than once");
    assertThat(progress).startsWith(0L).endsWith(1L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"[{\"k\":1},{\"k\":2}]", "\uFEFF\r\n [\r\n{\"k\":1}\r\n]"})
  void anArrayIsNotSentOnAGuess(String file) {
    acceptAfterDropping(0);

    assertThatThrownBy(() -> put(file))
        .isInstanceOf(CommandFailure.class)
        .hasMessageContainingAll("JSON array", "--array split");
    assertThat(bodies).isEmpty();
  }

  @Test
  void partsOfALaterValueOverSeveralLinesAreNotSent() throws Exception {
    acceptAfterDropping(0);
    byte[] file = "{\"k\":1}\n{\n\"tags\": [\n\"fragment\"\n]\n}\n".getBytes(UTF_8);

    Put.Result result = put(new ByteArrayInputStream(file), KeyChoice.random(), false);

    assertThat(bodies).singleElement().asString().doesNotContain("fragment");
    assertThat(result).isEqualTo(new Put.Result(1, 1, false));
    assertThat(notes).last().asString().contains("nothing after line 2", "parts of");
  }

  @Test
  void anElementWithoutEndIsNotHeldInMemory() {
    array = Put.ArrayInput.SPLIT;
    String element = "[[" + ("\"" + "x".repeat(1 << 10) + "\",").repeat(12 << 10);
    InputStream in = new ByteArrayInputStream(element.getBytes(UTF_8));

    assertThatThrownBy(() -> put(in, KeyChoice.random(), false))
        .hasMessageContaining("an element is longer than");
    assertThat(in).isNotEmpty();
  }

  @Test
  void aSplitArrayGivesEachElementWithItsDigitsUpToWhereItBreaks() throws Exception {
    acceptAfterDropping(0);
    array = Put.ArrayInput.SPLIT;

    Put.Result result =
        put("\uFEFF[{\"k\": 1, \"n\": [1.10, 1e999]},\r\n {\"k\": 1}]\n[{\"k\": secret");

    assertThat(result).isEqualTo(new Put.Result(2, 0, false));
    assertThat(bodies)
        .satisfiesExactly(
            body -> assertThat(body).contains("{\"k\":1,\"n\":[1.10,1e999]}"),
            body -> assertThat(body).contains("{\"k\":1}"));
    assertThat(notes)
        .singleElement()
        .asString()
        .contains("line 3, column")
        .doesNotContain("secret");
  }

  /** Confirms one record in each request, once it has hung up on so many. */
  private void acceptAfterDropping(int drops) {
    AtomicInteger requests = new AtomicInteger();
    // {"Records":[{}]} in CBOR.
    byte[] oneResult = HexFormat.of().parseHex("a1675265636f72647381a0");
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            if (requests.incrementAndGet() > drops) {
              bodies.add(body);
              exchange.sendResponseHeaders(200, oneResult.length);
              exchange.getResponseBody().write(oneResult);
            }
          }
        });
  }

  private void answer(int first, int later) {
    AtomicInteger requests = new AtomicInteger();
    server.createContext(
        "/",
        exchange -> {
          exchange.getRequestBody().readAllBytes();
          exchange.sendResponseHeaders(requests.getAndIncrement() == 0 ? first : later, -1);
          exchange.close();
        });
  }

  private Put.Result put(String lines) throws InterruptedException {
    return put(new ByteArrayInputStream(lines.getBytes(UTF_8)), KeyChoice.field("k"), true);
  }

  private Put.Result put(InputStream in, KeyChoice keys, boolean ordered)
      throws InterruptedException {
    try (KinesisClient kinesis =
        KinesisClient.builder()
            .region(Region.US_EAST_1)
            .endpointOverride(URI.create("http://127.0.0.1:" + server.getAddress().getPort()))
            .credentialsProvider(credentials)
            .overrideConfiguration(calls -> calls.retryStrategy(retry -> retry.maxAttempts(2)))
            .build()) {
      return new Put(kinesis, StreamName.parse("orders"), new FakeTime(), notes::add, progress::add)
          .run(in, keys, ordered, array);
    }
  }
}
