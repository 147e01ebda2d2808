package dev.weir.operations.rescue;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.fail;

import dev.weir.DeadLetter;
import dev.weir.DeadLetter.Reason;
import dev.weir.localservices.LocalServer;
import dev.weir.operations.read.Timekeeper;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Phaser;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.core.SdkRequest;
import software.amazon.awssdk.core.SdkResponse;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.services.kinesis.KinesisClient;
import software.amazon.awssdk.services.kinesis.model.AccessDeniedException;
import software.amazon.awssdk.services.kinesis.model.GetRecordsRequest;
import software.amazon.awssdk.services.kinesis.model.GetRecordsResponse;
import software.amazon.awssdk.services.kinesis.model.PutRecordsRequestEntry;
import software.amazon.awssdk.services.kinesis.model.PutRecordsResultEntry;
import software.amazon.awssdk.services.kinesis.model.Record;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchRequest;

/** The stream holds r0 to r39. Expiry and faults are added to kinesis-local's answers. */
class RescueIT {
  @AutoClose private static final Queues queues = new Queues();
  @AutoClose private static LocalServer server;
  private static String streamArn;
  private static List<String> numbers;

  private final String letters = queues.create();
  private final String pointers = queues.create();
  private Consumer<SdkRequest> fault = request -> {};
  private int expired;
  private int pageSize = Integer.MAX_VALUE;
  private int reads;
  private int recordsRead;
  private Duration slept = Duration.ZERO;
  private final RescueContext context = new RescueContext();
  private SparseShard sparse;

  @BeforeAll
  static void fillStream() throws Exception {
    server = LocalServer.kinesis();
    try (KinesisClient kinesis =
        KinesisClient.builder().endpointOverride(server.endpoint()).build()) {
      String name = UUID.randomUUID().toString();
      kinesis.createStream(create -> create.streamName(name).shardCount(1));
      while (!kinesis
          .describeStreamSummary(d -> d.streamName(name))
          .streamDescriptionSummary()
          .streamStatusAsString()
          .equals("ACTIVE")) {
        Thread.sleep(20);
      }
      streamArn =
          kinesis
              .describeStreamSummary(d -> d.streamName(name))
              .streamDescriptionSummary()
              .streamARN();
      List<PutRecordsRequestEntry> entries =
          names(0, 39).stream()
              .map(
                  text ->
                      PutRecordsRequestEntry.builder()
                          .partitionKey("key-" + text)
                          .data(SdkBytes.fromUtf8String(text))
                          .build())
              .toList();
      numbers =
          kinesis.putRecords(put -> put.streamName(name).records(entries)).records().stream()
              .map(PutRecordsResultEntry::sequenceNumber)
              .toList();
    }
  }

  @Test
  void theRangeAndOnlyTheRangeBecomesLettersOfTheConsumer() throws Exception {
    String viaConsumer = pointer(3, 17).replace(streamArn, streamArn + "/consumer/c:1700000000");

    assertThat(rescue(viaConsumer)).isEmpty();

    List<DeadLetter> rescued = queues.takePieces(letters);
    assertThat(namesIn(rescued)).containsExactlyInAnyOrderElementsOf(names(3, 17));
    assertThat(rescued)
        .allSatisfy(
            letter -> {
              assertThat(letter.origin().streamArn()).isEqualTo(streamArn);
              assertThat(letter.origin().partitionKey()).isEqualTo("key-" + text(letter));
              assertThat(letter.sender().functionName()).isEqualTo("bookings");
              assertThat(letter.failure().reason()).isEqualTo(Reason.RESCUED);
              assertThat(letter.failure().detail()).contains("RecordAgeExceeded");
            });
    assertThat(queues.take(pointers)).isEmpty();
  }

  @Test
  void noRecordBehindTheRangeIsRead() {
    assertThat(rescue(pointer(3, 17))).isEmpty();

    assertThat(recordsRead).isEqualTo(15);
    assertThat(reads).isOne();
  }

  @Test
  void pointersThatLieEndToEndShareTheirReads() throws Exception {
    String[] shuffled =
        IntStream.of(20, 5, 0, 25, 15, 10).mapToObj(n -> pointer(n, n + 4)).toArray(String[]::new);

    assertThat(rescue(shuffled)).isEmpty();

    assertThat(namesIn(queues.takePieces(letters)))
        .containsExactlyInAnyOrderElementsOf(names(0, 29));
    assertThat(recordsRead).isEqualTo(30);
    assertThat(reads).isEqualTo(2);
  }

  @Test
  void readingAheadInVainStopsAndGivesNoStrayLetter() throws Exception {
    String[] apart =
        IntStream.of(0, 8, 16, 24, 32).mapToObj(n -> pointer(n, n)).toArray(String[]::new);

    assertThat(rescue(apart)).isEmpty();

    assertThat(queues.takePieces(letters))
        .map(RescueIT::text)
        .containsExactlyInAnyOrder("r0", "r8", "r16", "r24", "r32");
    assertThat(recordsRead).as("one wrong guess of three").isEqualTo(5 + 3);
    assertThat(slept).as("four pauses between five reads").isGreaterThan(Duration.ofSeconds(1));
  }

  @Test
  void aRangeWithMoreRecordsThanItsBatchIsReadToItsEnd() throws Exception {
    assertThat(rescue(pointer(0, 14).replace("Size\": 15", "Size\": 2"))).isEmpty();

    assertThat(namesIn(queues.takePieces(letters)))
        .containsExactlyInAnyOrderElementsOf(names(0, 14));
  }

  @Test
  void lettersAreSentSideBySide() {
    Phaser allUnderWay = new Phaser(4);
    fault =
        request -> {
          if (request instanceof SendMessageBatchRequest) {
            assertThatCode(
                    () -> allUnderWay.awaitAdvanceInterruptibly(allUnderWay.arrive(), 10, SECONDS))
                .doesNotThrowAnyException();
          }
        };

    assertThat(rescue(pointer(0, 39))).isEmpty();
    assertThat(allUnderWay.getPhase()).isOne();
  }

  @Test
  void oneRefusedRequestKeepsItsPointerAndNoOther() throws Exception {
    fault =
        request -> {
          if (request instanceof SendMessageBatchRequest batch
              && batch.entries().stream().anyMatch(e -> e.messageBody().contains("key-r17"))) {
            throw SdkClientException.create("refused");
          }
        };

    assertThat(rescue(pointer(0, 4), pointer(5, 29), pointer(30, 31))).containsExactly("m1");
    assertThat(namesIn(queues.takePieces(letters))).contains("r0", "r4", "r30", "r31");
  }

  @Test
  void aPointerThatGetsNoTimeGoesBackToItsQueue() {
    fault =
        request -> {
          if (request instanceof SendMessageBatchRequest) {
            context.remainingMillis = 30_000;
          }
        };
    String late = pointer(5, 6);

    assertThat(rescue(late, pointer(0, 1))).isEmpty();
    assertThat(queues.take(pointers)).containsExactly(late);
  }

  @Test
  void aContinuationWithoutACountGoesOnAndIsDescribed() throws Exception {
    String released =
        pointer(2, 6)
            .replaceFirst(
                "\\{",
                "{\"weirRescue\":{\"version\":1,\"rescuedThrough\":\"%s\"},"
                    .formatted(numbers.get(4)));

    assertThat(rescue(released)).isEmpty();

    assertThat(queues.takePieces(letters))
        .map(RescueIT::text)
        .containsExactlyInAnyOrder("r5", "r6");
    assertThat(FailedBatch.parse(released))
        .returns("shardId-000000000000", FailedBatch::shardId)
        .returns(numbers.get(2), FailedBatch::firstSequenceNumber)
        .returns(numbers.get(6), FailedBatch::lastSequenceNumber)
        .returns(5, FailedBatch::count)
        .returns("RecordAgeExceeded", FailedBatch::condition)
        .returns(numbers.get(4), FailedBatch::rescuedThrough);
  }

  @Test
  void aLongRangeGoesOnWhereItStopped() throws Exception {
    runOutOfTimeAtFirstSend();
    List<String> next = List.of(pointer(2, 36));
    int invocations = 0;
    for (; !next.isEmpty(); invocations++) {
      assertThat(next).hasSize(1);
      assertThat(rescue(next.get(0))).isEmpty();
      next = queues.take(pointers);
    }

    assertThat(invocations).isEqualTo(4);
    assertThat(recordsRead).as("each continuation reads one again").isEqualTo(35 + 3);
    assertThat(queues.takePieces(letters))
        .map(RescueIT::text)
        .containsExactlyInAnyOrderElementsOf(names(2, 36));
  }

  @ParameterizedTest
  @CsvSource({"5, 5", "9, 9", "10, 10", "30, 10", "40, 10"})
  void expiredRecordsGetALostLetterAndNoStandIn(int gone, int firstRescued) throws Exception {
    expired = gone;

    assertThat(rescue(pointer(3, 9))).isEmpty();

    List<DeadLetter> all = queues.takePieces(letters);
    assertThat(namesIn(all)).containsExactlyInAnyOrderElementsOf(names(firstRescued, 9));
    assertOneLoss(all, "expired", numbers.get(3));
  }

  @Test
  void aStartThatKinesisRefusesIsLookedForFromTheOldestRecord() throws Exception {
    String unknown = new BigInteger(numbers.get(0)).subtract(BigInteger.ONE).toString();

    assertThat(rescue(pointer(0, 2).replace(numbers.get(0), unknown))).isEmpty();

    List<DeadLetter> all = queues.takePieces(letters);
    assertThat(namesIn(all)).containsExactlyInAnyOrder("r0", "r1", "r2");
    assertOneLoss(all, "expired", unknown);
  }

  @Test
  void recordsThatExpireBetweenInvocationsAreLost() throws Exception {
    runOutOfTimeAtFirstSend();
    rescue(pointer(0, 19));
    expired = 15;
    pageSize = Integer.MAX_VALUE;

    assertThat(rescue(queues.take(pointers).get(0))).isEmpty();

    List<DeadLetter> all = queues.takePieces(letters);
    assertThat(namesIn(all)).hasSize(15).containsAll(names(0, 9)).containsAll(names(15, 19));
    assertOneLoss(all, "expired", numbers.get(9));
  }

  @Test
  void recordsThatExpireBetweenPagesAreLost() throws Exception {
    fault =
        request -> {
          if (request instanceof SendMessageBatchRequest) {
            slept = Duration.ofDays(2);
            expired = 15;
          }
        };
    pageSize = 10;

    assertThat(rescue(pointer(0, 19))).isEmpty();

    List<DeadLetter> all = queues.takePieces(letters);
    assertThat(namesIn(all)).hasSize(15);
    assertOneLoss(all, "expiring", numbers.get(9));
  }

  @ParameterizedTest
  @CsvSource({
    ":stream/, :stream/gone, no longer existed",
    "shardId-000000000000, shardId-000000000007, no longer existed",
    "'Record\": \"2', 'Record\": \"1', created again"
  })
  void aStreamOrShardThatIsGoneIsALoss(String text, String replacement, String why)
      throws Exception {
    assertThat(rescue(pointer(3, 9).replace(text, replacement))).isEmpty();

    List<DeadLetter> all = queues.takePieces(letters);
    assertThat(all).hasSize(1);
    assertOneLoss(all, why, numbers.get(3));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"DescribeStreamSummary", "GetShardIterator", "GetRecords", "SendMessageBatch"})
  void aFaultKeepsThePointerAndIsNoLoss(String call) {
    for (RuntimeException failure :
        List.of(
            AccessDeniedException.builder().message("not for you").build(),
            SdkClientException.create("not for you"))) {
      fault =
          request -> {
            if (request.getClass().getSimpleName().equals(call + "Request")) {
              throw failure;
            }
          };

      assertThat(rescue(pointer(3, 9))).containsExactly("m0");
      assertThat(context.log.get(context.log.size() - 1)).contains("ERROR", "not for you");
    }
    assertThat(queues.take(letters)).isEmpty();
  }

  @Test
  void aPointerStaysIfItsContinuationCannotBeSent() {
    runOutOfTimeAtFirstSend();
    queues.sqs.deleteQueue(delete -> delete.queueUrl(pointers));

    assertThat(rescue(pointer(0, 30), pointer(31, 31))).containsExactly("m0", "m1");
  }

  @Test
  void otherMessagesStayAndBlockNothing() throws Exception {
    List<String> kept =
        rescue(
            "secret text",
            "{\"DDBStreamBatchInfo\":{}}",
            pointer(9, 3),
            pointer(1, 1).replace("us-east-1", "eu-west-1"),
            pointer(1, 1).replaceFirst("\\{", "{\"weirRescue\":{\"version\":2},"),
            pointer(5, 5));

    assertThat(kept).containsExactly("m0", "m1", "m2", "m3", "m4");
    assertThat(queues.takePieces(letters)).map(RescueIT::text).containsExactly("r5");
    assertThat(String.join("", context.log)).doesNotContain("secret");
  }

  @Test
  void paddedSequenceNumbersGoBackAsTheyCame() throws Exception {
    sparse = new SparseShard(sleepless()::now);
    sparse.comparesText = true;
    for (int n = 0; n < 500; n++) {
      sparse.put("%021d".formatted(n + 1), "r" + n, Duration.ofMinutes(10).minusMillis(n));
    }
    String first = "%021d".formatted(1);
    String last = "%021d".formatted(500);
    String pointer = pointer(0, 1).replace(numbers.get(0), first).replace(numbers.get(1), last);
    runOutOfTimeAtFirstSend();

    assertThat(rescue(pointer)).isEmpty();
    int continuations = followContinuations();

    assertThat(queues.takePieces(letters))
        .noneMatch(letter -> letter.failure().reason() == Reason.LOST)
        .map(RescueIT::text)
        .containsExactlyInAnyOrderElementsOf(names(0, 499));
    assertThat(continuations).isPositive();
    assertThat(FailedBatch.parse(pointer))
        .returns(first, FailedBatch::firstSequenceNumber)
        .returns(last, FailedBatch::lastSequenceNumber);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "$1 null,", "$1 \"\","})
  void aWindowsPointerWithoutRecordsStaysAndIsNamed(String inPlaceOfNumbers) {
    String window =
        pointer(1, 2).replaceAll("(\"\\w+SequenceNumber\":) \"\\d+\",", inPlaceOfNumbers);

    assertThat(rescue(window)).containsExactly("m0");

    assertThat(context.log)
        .singleElement()
        .asString()
        .contains("\"kept\"", "tumbling window", streamArn, "shardId-000000000000", ":bookings");
    assertThat(queues.take(letters)).isEmpty();
  }

  /** An invocation reads 152 pages, or 760 minutes, so r1 is ten seconds beyond its reach. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aGapLongerThanAnInvocationIsCrossed(boolean refusesNumbers) throws Exception {
    sparse(1400 * 60, 640 * 60 - 10, 60).refusesNumbers = refusesNumbers;

    assertThat(rescue(pointer(0, 2))).isEmpty();
    assertThat(followContinuations()).isPositive();

    assertThat(queues.takePieces(letters))
        .map(RescueIT::text)
        .containsExactlyInAnyOrder("r0", "r1", "r2");
  }

  @Test
  void aGapBehindTheTrimHorizonIsCrossedAndTheLossToldOnce() throws Exception {
    sparse(1500 * 60, 60);

    assertThat(rescue(pointer(0, 1))).isEmpty();
    assertThat(followContinuations()).isPositive();

    List<DeadLetter> all = queues.takePieces(letters);
    assertThat(namesIn(all)).containsExactly("r1");
    assertOneLoss(all, "expired", numbers.get(0));
  }

  @ParameterizedTest
  @CsvSource({"2, false", "20, true"})
  void expiryIsALossOnlyIfItOvertakesTheSearch(int hoursLater, boolean lost) throws Exception {
    sparse(1400 * 60, 500 * 60, 60);
    assertThat(rescue(pointer(0, 2))).isEmpty();
    slept = slept.plusHours(hoursLater);

    followContinuations();

    List<DeadLetter> all = queues.takePieces(letters);
    assertThat(all).hasSize(3);
    assertThat(namesIn(all)).contains("r0", "r2").hasSize(lost ? 2 : 3);
  }

  @Test
  void aLongGapLeavesTimeForTheOtherPointers() throws Exception {
    sparse(1400 * 60, 120, 60);

    assertThat(rescue(pointer(0, 1), pointer(2, 2))).isEmpty();

    assertThat(namesIn(queues.takePieces(letters))).containsExactlyInAnyOrder("r0", "r2");
    assertThat(queues.take(pointers)).hasSize(1);
  }

  private SparseShard sparse(int... agesInSeconds) {
    sparse = new SparseShard(sleepless()::now);
    for (int n = 0; n < agesInSeconds.length; n++) {
      sparse.put(numbers.get(n), "r" + n, Duration.ofSeconds(agesInSeconds[n]));
    }
    return sparse;
  }

  private int followContinuations() {
    int invocations = 0;
    for (List<String> next = queues.take(pointers); !next.isEmpty(); next = queues.take(pointers)) {
      assertThat(rescue(next.toArray(String[]::new))).isEmpty();
      assertThat(++invocations).isLessThan(10);
    }
    return invocations;
  }

  private void runOutOfTimeAtFirstSend() {
    pageSize = 10;
    fault =
        request -> {
          if (request instanceof SendMessageBatchRequest) {
            context.remainingMillis = 1000;
          }
        };
  }

  private static void assertOneLoss(List<DeadLetter> all, String why, String from) {
    assertThat(all)
        .filteredOn(letter -> letter.failure().reason() == Reason.LOST)
        .singleElement()
        .satisfies(
            lost -> {
              assertThat(lost.failure().detail()).contains(why);
              assertThat(lost.origin().position().sequenceNumber()).isEqualTo(from);
              assertThat(lost.data()).isEmpty();
            });
  }

  /** Returns the ids of the messages that stay: m0, m1 and so on. */
  private List<String> rescue(String... bodies) {
    try (SqsClient sqs = queues.client(request -> fault.accept(request));
        KinesisClient kinesis = sparse == null ? kinesis() : sparse) {
      return context.deliver(
          new RescueHandler(letters, pointers, kinesis, sqs, () -> fail("no object"), sleepless()),
          bodies);
    }
  }

  private Timekeeper sleepless() {
    return new Timekeeper() {
      @Override
      public Instant now() {
        return Instant.now().plus(slept);
      }

      @Override
      public void sleep(Duration duration) {
        slept = slept.plus(duration);
        context.remainingMillis -= (int) duration.toMillis();
      }
    };
  }

  private KinesisClient kinesis() {
    ExecutionInterceptor expiry =
        new ExecutionInterceptor() {
          @Override
          public SdkRequest modifyRequest(Context.ModifyRequest call, ExecutionAttributes unused) {
            return call.request() instanceof GetRecordsRequest read
                ? read.toBuilder().limit(Math.min(pageSize, read.limit())).build()
                : call.request();
          }

          @Override
          public SdkResponse modifyResponse(
              Context.ModifyResponse call, ExecutionAttributes unused) {
            if (call.response() instanceof GetRecordsResponse page) {
              reads++;
              recordsRead += page.records().size();
              List<Record> left =
                  page.records().stream()
                      .filter(record -> numbers.indexOf(record.sequenceNumber()) >= expired)
                      .toList();
              return page.toBuilder().records(left).build();
            }
            return call.response();
          }
        };
    return KinesisClient.builder()
        .endpointOverride(server.endpoint())
        .overrideConfiguration(
            calls ->
                calls
                    .addExecutionInterceptor(expiry)
                    .addExecutionInterceptor(Queues.before(request -> fault.accept(request))))
        .build();
  }

  private static String pointer(int first, int last) {
    return """
        {"requestContext": {"requestId": "r", "condition": "RecordAgeExceeded",
          "functionArn": "arn:aws:lambda:us-east-1:123456789012:function:bookings:live"},
         "timestamp": "%4$s",
         "KinesisBatchInfo": {"streamArn": "%1$s", "shardId": "shardId-000000000000",
          "startSequenceNumber": "%2$s", "endSequenceNumber": "%3$s", "batchSize": %5$d,
          "approximateArrivalOfFirstRecord": "%4$s", "approximateArrivalOfLastRecord": "%4$s"}}
        """
        .formatted(
            streamArn, numbers.get(first), numbers.get(last), Instant.now(), last - first + 1);
  }

  private static List<String> names(int first, int last) {
    return IntStream.rangeClosed(first, last).mapToObj(n -> "r" + n).toList();
  }

  private static List<String> namesIn(List<DeadLetter> letters) {
    return letters.stream()
        .filter(letter -> letter.failure().reason() != Reason.LOST)
        .map(RescueIT::text)
        .toList();
  }

  private static String text(DeadLetter letter) {
    return new String(letter.data(), UTF_8);
  }
}
