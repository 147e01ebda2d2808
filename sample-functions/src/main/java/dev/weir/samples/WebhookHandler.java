package dev.weir.samples;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.HandlerOptions;
import dev.weir.KinesisRecord;
import dev.weir.OutageException;
import dev.weir.PoisonRecordException;
import dev.weir.runtime.KinesisBatchHandler;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Pattern;

/** Posts each event to its tenant's webhook, in order. The partition key is the tenant. */
public final class WebhookHandler extends KinesisBatchHandler<byte[]> {
  private static final HandlerOptions OPTIONS =
      HandlerOptions.builder()
          .concurrency(32)
          .maxParkedAge(Duration.ofDays(3)) // After that, a tenant's events become dead letters.
          .build();

  @Override
  protected void handle(KinesisRecord<byte[]> event) throws InterruptedException {
    HttpResponse<?> response = post(event);
    int status = response.statusCode();
    if (status / 100 == 2) {
      return;
    }
    String answer = "the webhook answered " + status;
    switch (status) {
      case 400, 413, 422 -> throw new PoisonRecordException(answer); // It refuses this event.
      case 429, 503 ->
          throw new OutageException(answer, RetryAfter.in(response.headers(), Instant.now()));
      // A 401, 403, 404 or 410 would meet the next event too, so the tenant's events wait.
      default -> throw new OutageException(answer);
    }
  }

  private static final Pattern TENANT = Pattern.compile("[\\w-]{1,64}");

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final URI webhooks;
  private final Duration timeout;

  /** The constructor that Lambda calls. It posts to {@code WEBHOOK_URL/TENANT}. */
  public WebhookHandler() {
    this(
        URI.create(Objects.requireNonNull(System.getenv("WEBHOOK_URL"), "WEBHOOK_URL is not set")),
        Duration.ofSeconds(10));
  }

  /** Creates a handler that posts below the given address, and waits this long for an answer. */
  public WebhookHandler(URI webhooks, Duration timeout) {
    super(OPTIONS);
    this.webhooks = webhooks;
    this.timeout = timeout;
  }

  private HttpResponse<?> post(KinesisRecord<byte[]> event) throws InterruptedException {
    // The same on every delivery. The id itself would tell the tenant the stream's ARN.
    UUID idempotencyKey = UUID.nameUUIDFromBytes(event.id().getBytes(UTF_8));
    HttpRequest request =
        HttpRequest.newBuilder(webhookOf(event))
            .timeout(timeout)
            .header("Content-Type", "application/json")
            .header("Idempotency-Key", idempotencyKey.toString())
            .POST(BodyPublishers.ofByteArray(event.payload()))
            .build();
    try {
      HttpResponse<InputStream> response = http.send(request, BodyHandlers.ofInputStream());
      response.body().close(); // Unread, since the timeout ends with the headers.
      return response;
    } catch (IOException e) {
      throw new OutageException("the webhook did not answer", e);
    }
  }

  // A real consumer would look up the address that the tenant has registered.
  private URI webhookOf(KinesisRecord<byte[]> event) {
    String tenant = event.partitionKey();
    if (tenant == null || !TENANT.matcher(tenant).matches()) {
      throw new PoisonRecordException("a tenant's name has 1 to 64 letters, digits, - or _");
    }
    return URI.create(webhooks + "/" + tenant);
  }
}
