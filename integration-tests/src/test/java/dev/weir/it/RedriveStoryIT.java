package dev.weir.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.weir.it.fixtures.Answer;
import dev.weir.it.fixtures.AwsFront;
import dev.weir.it.fixtures.Checkout;
import dev.weir.it.fixtures.LocalFunction;
import dev.weir.it.fixtures.LocalSqs;
import dev.weir.it.fixtures.WeirProcess;
import dev.weir.it.fixtures.WeirProcess.Result;
import dev.weir.it.handlers.FixedHandler;
import dev.weir.it.handlers.RejectingHandler;
import dev.weir.it.handlers.ScriptedHandler;
import dev.weir.it.handlers.UnfixedHandler;
import dev.weir.localservices.LocalServer;
import dev.weir.localservices.RuntimeClient;
import dev.weir.operations.read.StreamName;
import dev.weir.testing.TestEvent;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.kinesis.KinesisClient;
import software.amazon.awssdk.services.kinesis.model.StreamDescriptionSummary;
import software.amazon.awssdk.services.sqs.model.Message;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;

/** The packaged handler, rescue function and command together. The test plays Lambda's mappings. */
class RedriveStoryIT {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String SHARD = "shardId-000000000000";

  @AutoClose private final LocalSqs sqs = new LocalSqs();
  @TempDir private Path folder;

  private record Put(String key, String base64, String sequenceNumber) {}

  @Test
  void poisonAndACrashEndAsLettersThatSurviveTheStreamAndEveryKill() throws Exception {
    String pointers = sqs.client().createQueue(queue -> queue.queueName("pointers")).queueUrl();
    byte[] chunked = new byte[300_000];
    new Random(1).nextBytes(chunked);
    List<Put> all = new ArrayList<>();
    String streamArn;
    try (LocalServer server = LocalServer.kinesis();
        KinesisClient kinesis =
            KinesisClient.builder().endpointOverride(server.endpoint()).build();
        LocalFunction unfixed = LocalFunction.scripted(UnfixedHandler.class, sqs.environment());
        LocalFunction rescue = rescueFunction(server, pointers)) {
      streamArn = createStream(kinesis);
      all.add(put(kinesis, "hotel", new byte[] {(byte) 0xFB, (byte) 0xFF}));
      all.add(put(kinesis, "crash", "boom".getBytes(UTF_8)));
      all.add(put(kinesis, "hotel", chunked));
      all.add(put(kinesis, "other", new byte[1]));
      all.add(put(kinesis, "hotel", "newest".getBytes(UTF_8)));
      put(kinesis, "neighbour", "not in the batch".getBytes(UTF_8));

      assertThat(unfixed.invoke(event(streamArn, all.subList(0, 1))).failures()).isEmpty();
      assertThatThrownBy(() -> unfixed.invoke(event(streamArn, all.subList(1, 5))))
          .hasMessageContaining("the function exited");
      String pointer = pointer(streamArn, all.subList(1, 5));
      sqs.client().sendMessage(send -> send.queueUrl(pointers).messageBody(pointer));
      deliver(pointers, rescue);
    }

    try (LocalFunction fixed = LocalFunction.scripted(FixedHandler.class, sqs.environment());
        AwsFront aws = new AwsFront(sqs, fixed)) {
      List<String> unhandled = ScriptedHandler.calls(fixed.invoke(event(streamArn, all)).log());
      String[] redrive =
          "dlq redrive letters --function consumer:live --batch-size 2 --visibility-timeout 3"
              .split(" ", -1);
      for (String step :
          List.of(
              "after ReceiveMessage",
              "before Invoke",
              "after Invoke",
              "after DeleteMessageBatch")) {
        assertThat(at(step, WeirProcess::kill, aws, redrive).code()).as(step).isEqualTo(137);
      }
      assertThat(messagesIn(sqs.queueUrl())).as("two letters went; one has 3 chunks").isEqualTo(5);

      Result last = weir(aws, redrive);

      assertThat(last.code()).as(last.err()).isZero();
      assertThat(last.err()).contains("handled: 3");
      List<String> calls =
          aws.answers().stream().flatMap(a -> ScriptedHandler.calls(a.log()).stream()).toList();
      assertThat(unhandled).hasSize(5);
      assertThat(calls.subList(calls.size() - 5, calls.size())).isEqualTo(unhandled);
      assertThat(calls).hasSameElementsAs(unhandled);
    }
    assertThat(messagesIn(sqs.queueUrl())).isZero();
    assertThat(messagesIn(pointers)).isZero();
  }

  @Test
  void lookingAndFailingConsumeNothingAndALocalHandlerCanFinish() throws Exception {
    try (LocalFunction rejecting =
            LocalFunction.scripted(RejectingHandler.class, sqs.environment());
        LocalFunction broken =
            new LocalFunction("no.such.Handler", List.of(Checkout.sampleJar()), Map.of());
        AwsFront aws = new AwsFront(sqs, broken)) {
      rejecting.invoke(new TestEvent().text("k-1\u001b[2J", "one").text("k-2\u001b[2J", "two"));
      sqs.client().sendMessage(send -> send.queueUrl(sqs.queueUrl()).messageBody("foreign"));

      assertThat(
              at("after ReceiveMessage", WeirProcess::interrupt, aws, "dlq", "list", "letters")
                  .code())
          .isEqualTo(130);
      Result list = weir(aws, "dlq", "list", sqs.queueUrl(), "--json");
      JsonNode group = JSON.readTree(list.out());
      assertThat(group.path("letters").asInt()).as(list.err()).isEqualTo(2);
      assertThat(list.err()).contains("not dead letters: 1");

      Result shown = weir(aws, "dlq", "show", "letters", group.path("example").asText(), "--event");
      String event = Files.writeString(folder.resolve("event.json"), shown.out()).toString();
      String handler = FixedHandler.class.getName();
      String classes = RuntimeClient.home(FixedHandler.class).toString();
      assertThat(
              weir(aws, "invoke", "-e", event, "--handler", handler, "--classpath", classes).out())
          .contains("HANDLED");

      Result failed = weir(aws, "dlq", "redrive", "letters", "--function", LocalFunction.NAME);
      assertThat(failed.code()).isOne();
      assertThat(failed.err()).contains("the function failed", "unfinished: 2");
      assertThat(failed.out()).contains("k-1\\u001b").doesNotContain("\u001b");

      String local = "dlq redrive letters --consumer consumer --handler " + handler;
      List<String> arguments = new ArrayList<>(List.of(local.split(" ", -1)));
      arguments.addAll(List.of("--classpath", classes, "--dry-run"));
      assertThat(weir(aws, arguments.toArray(String[]::new)).err())
          .contains("would send: 2")
          .doesNotContain("call:");
      arguments.remove("--dry-run");
      assertThat(weir(aws, arguments.toArray(String[]::new)).err()).contains("handled: 2");
    }
    assertThat(sqs.takeBodies()).containsExactly("foreign");
  }

  @Test
  void theRescueJarHoldsOnlyWhatRescueNeeds() throws IOException {
    try (ZipFile jar =
        new ZipFile(Checkout.file(deployedRescue().path("CodeUri").asText()).toFile())) {
      assertThat(jar.stream().map(ZipEntry::getName))
          .anyMatch(name -> name.endsWith("/RescueHandler.class"))
          .noneMatch(name -> name.contains("awssdk/services/lambda") || name.contains("yaml"));
    }
  }

  private Result weir(AwsFront aws, String... arguments) throws Exception {
    return at("no step", process -> {}, aws, arguments);
  }

  private Result at(String step, Consumer<WeirProcess> action, AwsFront aws, String... arguments)
      throws Exception {
    CompletableFuture<WeirProcess> process = new CompletableFuture<>();
    AtomicBoolean done = new AtomicBoolean();
    aws.onStep(
        now -> {
          if (now.equals(step) && !done.getAndSet(true)) {
            action.accept(process.join());
          }
        });
    process.complete(new WeirProcess(folder, aws.endpoint(), List.of(arguments)));
    return process.join().await();
  }

  private static JsonNode deployedRescue() throws IOException {
    return new YAMLMapper()
        .readTree(Checkout.file("template.yaml").toFile())
        .requiredAt("/Resources/RescueFunction/Properties");
  }

  /** Starts the jar and class that the template names, with its variables and no copies. */
  private LocalFunction rescueFunction(LocalServer kinesis, String pointers) throws IOException {
    JsonNode function = deployedRescue();
    Map<String, String> urls =
        Map.of("DeadLetterQueue", sqs.queueUrl(), "FailedBatchQueue", pointers);
    Map<String, String> variables = new HashMap<>();
    function
        .requiredAt("/Environment/Variables")
        .forEachEntry((name, queue) -> variables.put(name, urls.getOrDefault(queue.asText(), "")));
    variables.put("AWS_ENDPOINT_URL_SQS", sqs.endpoint().toString());
    variables.put("AWS_ENDPOINT_URL_KINESIS", kinesis.endpoint().toString());
    return new LocalFunction(
        function.path("Handler").asText(),
        List.of(Checkout.file(function.path("CodeUri").asText())),
        variables);
  }

  private void deliver(String queue, LocalFunction function) throws Exception {
    Message message = sqs.client().receiveMessage(r -> r.queueUrl(queue)).messages().get(0);
    Map<String, String> record =
        Map.of("eventSource", "aws:sqs", "messageId", message.messageId(), "body", message.body());
    Answer answer = function.invoke(JSON.writeValueAsString(Map.of("Records", List.of(record))));
    assertThat(answer.failures()).as(answer.log()).isEmpty();
    sqs.client().deleteMessage(d -> d.queueUrl(queue).receiptHandle(message.receiptHandle()));
  }

  private int messagesIn(String queue) {
    Map<QueueAttributeName, String> counts =
        sqs.client()
            .getQueueAttributes(get -> get.queueUrl(queue).attributeNames(QueueAttributeName.ALL))
            .attributes();
    return Integer.parseInt(counts.get(QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES))
        + Integer.parseInt(
            counts.get(QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES_NOT_VISIBLE));
  }

  static String createStream(KinesisClient kinesis) throws InterruptedException {
    kinesis.createStream(create -> create.streamName("story").shardCount(1));
    while (true) {
      StreamDescriptionSummary stream = StreamName.parse("story").describe(kinesis);
      if (stream.streamStatusAsString().equals("ACTIVE")) {
        return stream.streamARN();
      }
      Thread.sleep(20);
    }
  }

  private static Put put(KinesisClient kinesis, String key, byte[] data) {
    String sequenceNumber =
        kinesis
            .putRecord(
                put -> put.streamName("story").partitionKey(key).data(SdkBytes.fromByteArray(data)))
            .sequenceNumber();
    return new Put(key, Base64.getEncoder().encodeToString(data), sequenceNumber);
  }

  private static String event(String streamArn, List<Put> records) {
    return records.stream()
        .map(
            put ->
                """
                {"eventSource": "aws:kinesis", "eventSourceARN": "%1$s", "eventID": "%2$s:%3$s",
                 "kinesis": {"sequenceNumber": "%3$s", "partitionKey": "%4$s", "data": "%5$s"}}
                """
                    .formatted(streamArn, SHARD, put.sequenceNumber(), put.key(), put.base64()))
        .collect(Collectors.joining(",", "{\"Records\": [", "]}"));
  }

  private static String pointer(String streamArn, List<Put> batch) {
    return """
        {"requestContext": {"functionArn": "arn:aws:lambda:us-east-1:123456789012:function:consumer",
          "condition": "RetryAttemptsExhausted", "approximateInvokeCount": 101},
         "responseContext": {"executedVersion": "7", "functionError": "Unhandled"},
         "timestamp": "%5$s",
         "KinesisBatchInfo": {"streamArn": "%1$s", "shardId": "%2$s", "batchSize": %6$d,
          "startSequenceNumber": "%3$s", "endSequenceNumber": "%4$s",
          "approximateArrivalOfFirstRecord": "%5$s", "approximateArrivalOfLastRecord": "%5$s"}}
        """
        .formatted(
            streamArn,
            SHARD,
            batch.get(0).sequenceNumber(),
            batch.get(batch.size() - 1).sequenceNumber(),
            Instant.now(),
            batch.size());
  }
}
