package dev.weir;

import static dev.weir.FailureClassifier.Kind.OUTAGE;
import static dev.weir.FailureClassifier.Kind.UNKNOWN;
import static dev.weir.Failures.assertKind;
import static dev.weir.Failures.assertThrown;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import dev.weir.FailureClassifier.Kind;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProviderChain;
import software.amazon.awssdk.auth.credentials.SystemPropertyCredentialsProvider;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClientBuilder;
import software.amazon.awssdk.services.kms.KmsClient;
import software.amazon.awssdk.services.sqs.SqsClient;

/** The real SDK makes the exceptions, from answers in the services' wire format. */
class AwsFailuresTest {
  private HttpServer service;

  @BeforeEach
  void start() throws IOException {
    service = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    service.start();
  }

  @AfterEach
  void stop() {
    service.stop(0);
  }

  @ParameterizedTest
  @CsvSource({
    "OUTAGE,  500, InternalServerError,",
    "OUTAGE,  503, ServiceUnavailable,",
    "OUTAGE,  400, ThrottlingException,",
    "OUTAGE,  400, ProvisionedThroughputExceededException,",
    "OUTAGE,  400, AccessDeniedException,",
    "OUTAGE,  400, ExpiredTokenException,",
    "OUTAGE,  400, UnrecognizedClientException,",
    "OUTAGE,  400, ResourceNotFoundException,",
    "OUTAGE,  400, TransactionCanceledException, 'reasons [None, ThrottlingError]'",
    "UNKNOWN, 400, TransactionCanceledException, 'reasons [None, ConditionalCheckFailed]'",
    "UNKNOWN, 400, ConditionalCheckFailedException,",
    "UNKNOWN, 400, ItemCollectionSizeLimitExceededException,",
    "UNKNOWN, 400, ValidationException, ThrottlingError is not a number",
  })
  void dynamoDbAnswers(Kind kind, int status, String code, String message) {
    answer(status, "com.amazonaws.dynamodb.v20120810#" + code, message);

    assertWrite(kind, dynamoDb(service.getAddress().getPort()));
  }

  @ParameterizedTest
  @CsvSource({
    "OUTAGE,  400, QueueDoesNotExist",
    "OUTAGE,  400, KmsAccessDenied",
    "OUTAGE,  400, KmsDisabled",
    "OUTAGE,  400, KmsInvalidState",
    "OUTAGE,  403, AccessDenied",
    "UNKNOWN, 400, InvalidMessageContents",
  })
  void sqsAnswers(Kind kind, int status, String code) {
    answer(status, "com.amazonaws.sqs#" + code, "");

    try (SqsClient sqs =
        SqsClient.builder()
            .endpointOverride(endpoint(service.getAddress().getPort()))
            .overrideConfiguration(c -> c.retryStrategy(AwsRetryStrategy.doNotRetry()))
            .build()) {
      assertThrown(kind, () -> sqs.sendMessage(r -> r.queueUrl("queue").messageBody("text")));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "OUTAGE,  404, NoSuchBucket",
    "OUTAGE,  403,",
    "OUTAGE,  400, KMSDisabledException",
    "OUTAGE,  400, KMS.DisabledException",
    "UNKNOWN, 400, DisabledException",
    "UNKNOWN, 403, SignatureDoesNotMatch",
    "UNKNOWN, 404,",
    "UNKNOWN, 404, NoSuchKey",
    "UNKNOWN, 403, InvalidObjectState",
    "UNKNOWN, 400, ResourceNotFoundException",
  })
  void otherServicesAnswer(Kind kind, int status, String code) {
    AwsErrorDetails details = AwsErrorDetails.builder().errorCode(code).build();

    assertKind(
        kind, AwsServiceException.builder().statusCode(status).awsErrorDetails(details).build());
  }

  @ParameterizedTest
  @CsvSource({
    "OUTAGE,  400, DisabledException, key is disabled.",
    "OUTAGE,  500, KeyUnavailableException,",
    "OUTAGE,  400, KMSInvalidStateException, key is unavailable.",
    "UNKNOWN, 400, KMSInvalidStateException, key is pending deletion.",
    "UNKNOWN, 400, InvalidCiphertextException,",
  })
  void kmsAnswers(Kind kind, int status, String code, String message) {
    answer(status, code, message);

    try (KmsClient kms =
        KmsClient.builder()
            .endpointOverride(endpoint(service.getAddress().getPort()))
            .overrideConfiguration(c -> c.retryStrategy(AwsRetryStrategy.doNotRetry()))
            .build()) {
      assertThrown(kind, () -> kms.decrypt(r -> r.keyId("key")));
    }
  }

  @Test
  void noConnectionIsAnOutage() throws IOException {
    try (Port port = Port.refusing()) {
      assertWrite(OUTAGE, dynamoDb(port.number()));
    }
  }

  @Test
  void noAnswerInTimeIsUnknown() throws IOException {
    try (Port port = Port.silent()) {
      assertWrite(
          UNKNOWN,
          dynamoDb(port.number())
              .overrideConfiguration(c -> c.apiCallTimeout(Duration.ofMillis(200))));
    }
  }

  @Test
  void noCredentialsAreAnOutage() {
    assertWrite(
        OUTAGE,
        dynamoDb(service.getAddress().getPort())
            .credentialsProvider(
                AwsCredentialsProviderChain.of(SystemPropertyCredentialsProvider.create())));
  }

  private static void assertWrite(Kind kind, DynamoDbClientBuilder builder) {
    try (DynamoDbClient client = builder.build()) {
      assertThrown(kind, () -> client.putItem(r -> r.tableName("bookings")));
    }
  }

  private static DynamoDbClientBuilder dynamoDb(int port) {
    return DynamoDbClient.builder()
        .endpointOverride(endpoint(port))
        .overrideConfiguration(c -> c.retryStrategy(AwsRetryStrategy.doNotRetry()));
  }

  private static URI endpoint(int port) {
    return URI.create("http://127.0.0.1:" + port);
  }

  private void answer(int status, String type, String message) {
    byte[] body = "{\"__type\":\"%s\",\"message\":\"%s\"}".formatted(type, message).getBytes(UTF_8);
    service.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.getRequestBody().readAllBytes();
            exchange.sendResponseHeaders(status, body.length);
            exchange.getResponseBody().write(body);
          }
        });
  }
}
