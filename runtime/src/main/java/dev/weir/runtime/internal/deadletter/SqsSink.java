package dev.weir.runtime.internal.deadletter;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.weir.DeadLetter;
import dev.weir.DeadLetterSink;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.ApiCallTimeoutException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.BatchResultErrorEntry;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchRequest;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchRequestEntry;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchResponse;

/**
 * Writes dead letters to an SQS queue, standard or FIFO. A letter is accepted only if SQS lists
 * every one of its chunks as successful. Takes any number of letters. Thread-safe.
 *
 * <p>The timeout ends most calls. An answer that stops halfway ends by the client's socket timeout;
 * the engine does not wait for that.
 */
public final class SqsSink implements DeadLetterSink {
  private static final int MAX_ENTRIES = 10;
  private static final int MAX_CALL_SIZE = 1024 * 1024;
  private static final int CAUSE_SIZE = 1024;

  private final Supplier<SqsClient> client;
  private final String queueUrl;

  /** Creates a sink on a client that stays the caller's to close. */
  public SqsSink(SqsClient client, String queueUrl) {
    this(() -> client, queueUrl);
  }

  /** Creates a sink that builds a client from the SDK's default chains on its first call. */
  SqsSink(String queueUrl) {
    this(new Lazy<>(SqsSink::defaultClient), queueUrl);
  }

  private SqsSink(Supplier<SqsClient> client, String queueUrl) {
    this.client = client;
    this.queueUrl = queueUrl;
  }

  /** Returns a sink for another queue, on the same client. */
  SqsSink to(String otherQueueUrl) {
    return new SqsSink(client, otherQueueUrl);
  }

  String queueUrl() {
    return queueUrl;
  }

  private static SqsClient defaultClient() {
    // Named, because the SDK refuses to choose when the function's jar has a second HTTP client.
    return SqsClient.builder()
        .httpClientBuilder(
            UrlConnectionHttpClient.builder()
                .connectionTimeout(Duration.ofSeconds(2))
                .socketTimeout(Duration.ofSeconds(10)))
        .build();
  }

  @Override
  public Map<String, String> send(List<DeadLetter> letters, Duration timeout) {
    Delivery delivery = new Delivery(timeout);
    letters.forEach(delivery::add);
    delivery.flush();
    return delivery.refusals;
  }

  private SendMessageBatchRequestEntry entry(String entryId, String body) {
    SendMessageBatchRequestEntry.Builder entry =
        SendMessageBatchRequestEntry.builder().id(entryId).messageBody(body);
    if (queueUrl.endsWith(".fifo")) {
      // SQS drops only a true repeat, and a message in flight holds no other one back.
      String digest = LetterFormat.sha256(ByteBuffer.wrap(body.getBytes(US_ASCII)));
      entry.messageGroupId(digest).messageDeduplicationId(digest);
    }
    return entry.build();
  }

  private static String describe(Throwable failure) {
    if (failure instanceof TimeoutException || failure instanceof ApiCallTimeoutException) {
      return "the time ran out before SQS answered";
    }
    if (failure instanceof AwsServiceException refusal && refusal.awsErrorDetails() != null) {
      String code = refusal.awsErrorDetails().errorCode();
      return "SQS refused the call: "
          + (code == null ? "HTTP " + refusal.statusCode() : code)
          + ": "
          + refusal.awsErrorDetails().errorMessage();
    }
    return "the call to SQS failed: "
        + failure.getClass().getSimpleName()
        + ": "
        + failure.getMessage();
  }

  /** One {@link #send}: fills a call, makes it, and fills the next. */
  private final class Delivery {
    private final long start = System.nanoTime();
    private final Duration timeout;
    private final Map<String, String> refusals = new LinkedHashMap<>();
    private final List<SendMessageBatchRequestEntry> entries = new ArrayList<>();
    private final Map<String, String> letterIdByEntry = new HashMap<>();
    private int callSize;
    // The SDK has retried a call that failed, so the letters behind it are not tried at all.
    private @Nullable String callFailure;

    Delivery(Duration timeout) {
      this.timeout = timeout;
    }

    void add(DeadLetter letter) {
      try {
        for (String body : LetterWriter.bodies(letter)) {
          if (entries.size() == MAX_ENTRIES || callSize + body.length() > MAX_CALL_SIZE) {
            flush();
          }
          if (callFailure != null) {
            refuse(letter.id(), callFailure);
          }
          if (refusals.containsKey(letter.id())) {
            return;
          }
          String entryId = Integer.toString(entries.size());
          entries.add(entry(entryId, body));
          letterIdByEntry.put(entryId, letter.id());
          callSize += body.length();
        }
      } catch (IllegalArgumentException tooLong) {
        refuse(letter.id(), String.valueOf(tooLong.getMessage()));
      }
    }

    void flush() {
      if (entries.isEmpty()) {
        return;
      }
      try {
        settle(call(List.copyOf(entries)));
      } catch (TimeoutException | RuntimeException e) {
        callFailure = describe(e);
      }
      String cause =
          callFailure != null ? callFailure : "SQS's answer did not list the message as sent";
      letterIdByEntry.values().forEach(letterId -> refuse(letterId, cause));
      letterIdByEntry.clear();
      entries.clear();
      callSize = 0;
    }

    private SendMessageBatchResponse call(List<SendMessageBatchRequestEntry> batch)
        throws TimeoutException {
      SqsClient sqs = client.get(); // Before the clock is read: building one can take a second.
      Duration left = timeLeft();
      return sqs.sendMessageBatch(
          SendMessageBatchRequest.builder()
              .queueUrl(queueUrl)
              .entries(batch)
              .overrideConfiguration(call -> call.apiCallTimeout(left))
              .build());
    }

    private Duration timeLeft() throws TimeoutException {
      Duration left = timeout.minusNanos(System.nanoTime() - start);
      if (left.toMillis() < 1) {
        throw new TimeoutException();
      }
      return left;
    }

    /** Takes the entries that SQS stored out of {@link #letterIdByEntry}. */
    private void settle(SendMessageBatchResponse answer) {
      for (BatchResultErrorEntry failed : answer.failed()) {
        String letterId = letterIdByEntry.get(failed.id());
        if (letterId != null) {
          refuse(letterId, "SQS refused the message: " + failed.code() + ": " + failed.message());
        }
      }
      answer.successful().forEach(stored -> letterIdByEntry.remove(stored.id()));
    }

    private void refuse(String letterId, String cause) {
      refusals.putIfAbsent(letterId, Clip.to(CAUSE_SIZE, cause));
    }
  }
}
