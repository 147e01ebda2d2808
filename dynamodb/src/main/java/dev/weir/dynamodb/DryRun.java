package dev.weir.dynamodb;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.ParkingStore.Epoch;
import dev.weir.ParkingStore.Header;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Set;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.http.AbortableInputStream;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.HttpExecuteResponse;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpResponse;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.sqs.SqsClient;

/**
 * The parking store's real way to AWS up to the socket, in whose place a made-up answer comes back.
 * Its clients are thrown away, so a snapshot keeps no credential or connection.
 */
final class DryRun implements SdkHttpClient {
  private static final int GATE_READS = 20;

  /** One answer does for every request, as each takes only the fields that it knows. */
  private static final String ANSWER =
      """
      {"Item":{"version":{"N":"1"},"raised":{"BOOL":true},"raises":{"N":"1"},"keys":{"N":"1"}},\
      "Items":[],"Responses":{},"MD5OfMessageBody":"d41d8cd98f00b204e9800998ecf8427e"}""";

  private DryRun() {}

  static void run() {
    try (DynamoDbClient dynamoDb = dry(DynamoDbClient.builder().httpClient(new DryRun()));
        SqsClient sqs = dry(SqsClient.builder().httpClient(new DryRun()))) {
      parkAndRelease(
          new DynamoDbParkingStore(dynamoDb, sqs, "dry-run", "https://sqs.invalid/0/dry-run"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static void parkAndRelease(DynamoDbParkingStore store)
      throws IOException, InterruptedException {
    Duration ample = Duration.ofSeconds(30);
    Epoch epoch = new Epoch("0".repeat(64), "dry");
    for (int i = 0; i < GATE_READS; i++) {
      store.gate(ample);
    }
    store.headers(Set.of(epoch.id()), ample);
    store.create(new Header(epoch.id(), epoch.epoch(), 0, 0, "dry", "dry", null), ample);
    store.raiseGate(0, ample);
    store.wake("", Duration.ZERO, ample); // The SDK checks the answer's digest of the message.
    store.putSegment(epoch, 0, new byte[1], ample);
    store.append(epoch, 0, 1, ample);
    store.segments(epoch, 0, 1, ample);
    store.release(epoch, "dry", 1, ample);
    store.postpone("dry", Duration.ZERO, ample);
  }

  private static <C> C dry(AwsClientBuilder<?, C> client) {
    client.region(Region.US_EAST_1);
    client.credentialsProvider(
        StaticCredentialsProvider.create(AwsSessionCredentials.create("dry", "dry", "dry")));
    return client.build();
  }

  @Override
  public ExecutableHttpRequest prepareRequest(HttpExecuteRequest request) {
    return new ExecutableHttpRequest() {
      @Override
      public HttpExecuteResponse call() throws IOException {
        try (InputStream body =
            request.contentStreamProvider().orElse(InputStream::nullInputStream).newStream()) {
          body.transferTo(OutputStream.nullOutputStream());
        }
        return HttpExecuteResponse.builder()
            .response(SdkHttpResponse.builder().statusCode(200).build())
            .responseBody(
                AbortableInputStream.create(new ByteArrayInputStream(ANSWER.getBytes(UTF_8))))
            .build();
      }

      @Override
      public void abort() {}
    };
  }

  @Override
  public void close() {}
}
