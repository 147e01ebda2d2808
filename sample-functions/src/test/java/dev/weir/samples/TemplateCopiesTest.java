package dev.weir.samples;

import static dev.weir.samples.Template.at;
import static dev.weir.samples.Template.properties;
import static dev.weir.samples.Template.texts;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The way of a dead letter's copy, from its queue to the bucket. */
class TemplateCopiesTest {
  private final JsonNode bucket = properties("DeadLetterBucket");
  private final JsonNode rescue = properties("RescueFunction");

  @Test
  void copiesAreKeptForAYearAndSwitchingThemOffDeletesNone() {
    JsonNode lifecycle = bucket.required("LifecycleConfiguration");

    assertThat(at("/Parameters/DeadLetterCopyDays/Default").asInt()).isEqualTo(365);
    assertThat(texts(at("/Conditions/KeepsCopies/0"))).containsExactly("DeadLetterCopyDays", "0");
    assertThat(texts(lifecycle)).startsWith("KeepsCopies").endsWith("AWS::NoValue");
    assertThat(texts(lifecycle.requiredAt("/1/Rules/0")))
        .containsExactly("Enabled", "DeadLetterCopyDays");
    assertThat(at("/Resources/DeadLetterBucket").has("Condition")).isFalse();
  }

  @Test
  void theBucketIsPrivateAndEncryptedAndRefusesPlainHttp() {
    JsonNode refusal =
        properties("DeadLetterBucketPolicy").requiredAt("/PolicyDocument/Statement/0");

    assertThat(texts(bucket.required("PublicAccessBlockConfiguration")))
        .hasSize(4)
        .containsOnly("true");
    assertThat(bucket.findValuesAsText("SSEAlgorithm")).containsExactly("AES256");
    assertThat(refusal.required("Effect").asText()).isEqualTo("Deny");
    assertThat(refusal.requiredAt("/Condition/Bool/aws:SecureTransport").asText())
        .isEqualTo("false");
    assertThat(texts(refusal.required("Resource")))
        .containsExactly("DeadLetterBucket.Arn", "${DeadLetterBucket.Arn}/*");
  }

  @Test
  void aCopyStaysInItsQueueUntilItIsStored() {
    JsonNode trigger = rescue.requiredAt("/Events/Copies/Properties");
    JsonNode queue = properties("DeadLetterCopyQueue");

    assertThat(trigger.required("Queue").asText())
        .isEqualTo("DeadLetterCopyQueue.Arn")
        .isEqualTo(rescue.requiredAt("/Environment/Variables/DEAD_LETTER_COPY_QUEUE_ARN").asText());
    assertThat(texts(trigger.required("FunctionResponseTypes")))
        .containsExactly("ReportBatchItemFailures");
    assertThat(queue.required("VisibilityTimeout").asInt())
        .isGreaterThanOrEqualTo(
            6 * rescue.required("Timeout").asInt()
                + trigger.required("MaximumBatchingWindowInSeconds").asInt());
    assertThat(queue.has("RedrivePolicy")).isFalse();
    assertThat(rescue.has("ReservedConcurrentExecutions")).as("pointers need theirs").isFalse();
  }

  @Test
  void theConsumerOnlySendsCopiesAndRescueOnlyAddsObjects() {
    assertThat(actions("BookingRole", "DeadLetterCopyQueue")).containsExactly("sqs:SendMessage");
    assertThat(actions("BookingRole", "DeadLetterBucket")).isEmpty();
    assertThat(actions("RescueRole", "DeadLetterBucket")).containsExactly("s3:PutObject");
    assertThat(actions("RescueRole", "DeadLetterCopyQueue"))
        .containsExactly(
            "sqs:DeleteMessage", "sqs:GetQueueAttributes", "sqs:ReceiveMessage", "sqs:SendMessage");
  }

  private static List<String> actions(String role, String resource) {
    return properties(role).findParents("Resource").stream()
        .filter(grant -> grant.required("Resource").toString().contains(resource))
        .flatMap(grant -> texts(grant.required("Action")).stream())
        .toList();
  }
}
