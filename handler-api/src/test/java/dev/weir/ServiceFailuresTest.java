package dev.weir;

import static dev.weir.Failures.assertKind;
import static dev.weir.Failures.assertThrown;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import dev.weir.FailureClassifier.Kind;
import io.grpc.Status;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import org.apache.hc.core5.http.HttpHost;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.opensearch.client.RestClient;
import org.opensearch.client.json.jackson.JacksonJsonpMapper;
import org.opensearch.client.opensearch.OpenSearchClient;
import org.opensearch.client.transport.OpenSearchTransport;
import org.opensearch.client.transport.httpclient5.ApacheHttpClient5TransportBuilder;

/** The real clients of Kafka, gRPC and OpenSearch make the exceptions. */
class ServiceFailuresTest {
  @Test
  void aKafkaProducerWithoutABrokerIsAnOutage() throws IOException {
    try (Port port = Port.refusing()) {
      Map<String, Object> settings =
          Map.of("bootstrap.servers", "127.0.0.1:" + port.number(), "max.block.ms", 50);
      var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
      try {
        assertThrown(Kind.OUTAGE, () -> producer.send(new ProducerRecord<>("topic", "a")).get());
      } finally {
        producer.close(Duration.ZERO);
      }
    }
  }

  @Test
  void whatOneRecordCanCauseInKafkaIsNot() {
    assertKind(Kind.UNKNOWN, new RecordTooLargeException());
    assertKind(
        Kind.UNKNOWN,
        new org.apache.kafka.common.errors.TimeoutException(
            "Partition 9 of topic t with partition count 3 is not present in metadata after 50 ms."));
    assertKind(Kind.UNKNOWN, new TimeoutException());
  }

  @ParameterizedTest
  @CsvSource({"OUTAGE, UNAVAILABLE", "UNKNOWN, RESOURCE_EXHAUSTED", "UNKNOWN, DEADLINE_EXCEEDED"})
  void grpcAnswers(Kind kind, Status.Code code) {
    Status status = code.toStatus().withDescription("UNAVAILABLE is no seat");

    assertKind(kind, status.asRuntimeException());
    assertKind(kind, status.asException());
  }

  @ParameterizedTest
  @CsvSource({
    "OUTAGE, 429, false",
    "OUTAGE, 429, true",
    "UNKNOWN, 400, false",
    "UNKNOWN, 409, true"
  })
  @SuppressWarnings("deprecation") // Many applications still use the REST client.
  void openSearchAnswers(Kind kind, int status, boolean restClient) throws IOException {
    byte[] body =
        "{\"error\":{\"type\":\"t\",\"reason\":\"r\"},\"status\":%d}"
            .formatted(status)
            .getBytes(UTF_8);
    HttpServer service =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    service.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            exchange.sendResponseHeaders(status, body.length);
            exchange.getResponseBody().write(body);
          }
        });
    service.start();
    HttpHost host = new HttpHost("127.0.0.1", service.getAddress().getPort());
    try (OpenSearchTransport transport =
        restClient
            ? new org.opensearch.client.transport.rest_client.RestClientTransport(
                RestClient.builder(host).build(), new JacksonJsonpMapper())
            : ApacheHttpClient5TransportBuilder.builder(host).build()) {
      assertThrown(kind, () -> new OpenSearchClient(transport).delete(d -> d.index("i").id("1")));
    } finally {
      service.stop(0);
    }
  }
}
