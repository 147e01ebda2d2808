package dev.weir.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.weir.it.fixtures.Answer;
import dev.weir.it.fixtures.AwsFront;
import dev.weir.it.fixtures.Checkout;
import dev.weir.it.fixtures.FolderBucket;
import dev.weir.it.fixtures.LocalFunction;
import dev.weir.it.fixtures.LocalSqs;
import dev.weir.it.fixtures.WeirProcess;
import dev.weir.it.handlers.FixedHandler;
import dev.weir.it.handlers.RejectingHandler;
import dev.weir.it.handlers.ScriptedHandler;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.services.sqs.model.Message;

/** The packaged jars with the template's variables. The test plays the copy queue's mapping. */
class CopyStoryIT {
  private static final String COPY_QUEUE_ARN = "arn:aws:sqs:us-east-1:123456789012:copies";

  @AutoClose private final LocalSqs sqs = new LocalSqs();
  private final String copies = sqs.client().createQueue(q -> q.queueName("copies")).queueUrl();
  @TempDir private Path folder;

  @Test
  void withTheQueuePurgedAFourMegabyteRecordIsRedrivenFromItsCopy() throws Exception {
    byte[] record = new byte[4 << 20];
    new Random(4).nextBytes(record);
    String event =
        """
        {"Records": [{"eventSource": "aws:kinesis", "eventID": "shardId-000000000000:7",
          "eventSourceARN": "arn:aws:kinesis:us-east-1:123456789012:stream/story",
          "kinesis": {"sequenceNumber": "7", "partitionKey": "hotel-7", "data": "%s"}}]}
        """
            .formatted(Base64.getEncoder().encodeToString(record));
    Map<String, String> variables = variablesOf(deployed("BookingFunction"));
    try (FolderBucket s3 = new FolderBucket(folder);
        LocalFunction rejecting = LocalFunction.scripted(RejectingHandler.class, variables);
        LocalFunction rescue = rescueFunction(s3)) {
      // On a busy machine a cold JVM can run out of time to send, and Lambda would deliver again.
      Answer answer = rejecting.invoke(event);
      for (int retry = 0; retry < 5 && !answer.failures().isEmpty(); retry++) {
        answer = rejecting.invoke(event);
      }
      assertThat(answer.failures()).as(answer.log()).isEmpty();
      sqs.client().purgeQueue(purge -> purge.queueUrl(sqs.queueUrl()));

      assertThat(deliverCopies(rescue)).as("chunks, ten to an object").isGreaterThanOrEqualTo(32);
    }

    try (LocalFunction fixed = LocalFunction.scripted(FixedHandler.class, variables);
        AwsFront aws = new AwsFront(sqs, fixed)) {
      List<String> original = ScriptedHandler.calls(fixed.invoke(event).log());
      String synced = folder.resolve("kept").toString();
      List<String> redrive = List.of("dlq", "redrive", "--file", synced, "--function", "consumer");

      WeirProcess.Result result = new WeirProcess(folder, aws.endpoint(), redrive).await();

      assertThat(result.code()).as(result.err()).isZero();
      assertThat(result.err()).contains("handled: 1");
      assertThat(original).singleElement().asString().contains("hotel-7");
      assertThat(aws.answers())
          .as("the key, the id and the digest of the bytes")
          .flatMap(answer -> ScriptedHandler.calls(answer.log()))
          .isEqualTo(original);
      assertThat(fixed.loadedClasses()).noneMatch(name -> name.contains(".services.sqs."));
    }
    assertThat(sqs.takeBodies()).isEmpty();
  }

  private int deliverCopies(LocalFunction rescue) throws Exception {
    for (int delivered = 0; ; ) {
      List<Message> page =
          sqs.client().receiveMessage(r -> r.queueUrl(copies).maxNumberOfMessages(10)).messages();
      if (page.isEmpty()) {
        return delivered;
      }
      List<Map<String, String>> records =
          page.stream()
              .map(
                  m ->
                      Map.of(
                          "eventSourceARN",
                          COPY_QUEUE_ARN,
                          "messageId",
                          m.messageId(),
                          "body",
                          m.body()))
              .toList();
      Answer answer =
          rescue.invoke(new ObjectMapper().writeValueAsString(Map.of("Records", records)));
      assertThat(answer.failures()).as(answer.log()).isEmpty();
      for (Message message : page) {
        sqs.client().deleteMessage(d -> d.queueUrl(copies).receiptHandle(message.receiptHandle()));
      }
      delivered += page.size();
    }
  }

  private LocalFunction rescueFunction(FolderBucket s3) throws IOException {
    JsonNode function = deployed("RescueFunction");
    Map<String, String> variables = variablesOf(function);
    variables.put("AWS_ENDPOINT_URL_S3", s3.endpoint().toString());
    return new LocalFunction(
        function.path("Handler").asText(),
        List.of(Checkout.file(function.path("CodeUri").asText())),
        variables);
  }

  /** Returns those of a function's variables that name the failure queues and the bucket. */
  private Map<String, String> variablesOf(JsonNode function) {
    Map<String, String> values =
        Map.of(
            "DeadLetterQueue",
            sqs.queueUrl(),
            "FailedBatchQueue",
            sqs.endpoint() + "/0/pointers",
            "DeadLetterCopyQueue",
            copies,
            "DeadLetterCopyQueue.Arn",
            COPY_QUEUE_ARN,
            "DeadLetterBucket",
            "kept");
    Map<String, String> variables = new HashMap<>();
    variables.put("AWS_ENDPOINT_URL_SQS", sqs.endpoint().toString());
    for (var variable : function.requiredAt("/Environment/Variables").properties()) {
      JsonNode value = variable.getValue();
      // An !If is read as an array, whose second item holds by default.
      String resource = (value.isArray() ? value.get(1) : value).asText();
      if (values.containsKey(resource)) {
        variables.put(variable.getKey(), values.get(resource));
      }
    }
    return variables;
  }

  private static JsonNode deployed(String function) throws IOException {
    return new YAMLMapper()
        .readTree(Checkout.file("template.yaml").toFile())
        .requiredAt("/Resources/" + function + "/Properties");
  }
}
