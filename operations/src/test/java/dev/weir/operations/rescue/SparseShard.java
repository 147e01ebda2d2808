package dev.weir.operations.rescue;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.kinesis.KinesisClient;
import software.amazon.awssdk.services.kinesis.KinesisServiceClientConfiguration;
import software.amazon.awssdk.services.kinesis.model.DescribeStreamSummaryRequest;
import software.amazon.awssdk.services.kinesis.model.DescribeStreamSummaryResponse;
import software.amazon.awssdk.services.kinesis.model.GetRecordsRequest;
import software.amazon.awssdk.services.kinesis.model.GetRecordsResponse;
import software.amazon.awssdk.services.kinesis.model.GetShardIteratorRequest;
import software.amazon.awssdk.services.kinesis.model.GetShardIteratorResponse;
import software.amazon.awssdk.services.kinesis.model.InvalidArgumentException;
import software.amazon.awssdk.services.kinesis.model.Record;

/** A shard whose pages cover five minutes each, so that a quiet hour is twelve empty pages. */
final class SparseShard implements KinesisClient {
  private static final Duration PAGE = Duration.ofMinutes(5);
  private static final int RETENTION_HOURS = 24;
  // How much further than the truth an empty page claims to have come.
  private static final Duration BOAST = Duration.ofSeconds(30);

  private final NavigableMap<Instant, Record> records = new TreeMap<>();
  private final Supplier<Instant> clock;
  boolean refusesNumbers;

  /** As an emulator that compares numbers as text: one that it does not know is past the end. */
  boolean comparesText;

  SparseShard(Supplier<Instant> clock) {
    this.clock = clock;
  }

  void put(String sequenceNumber, String text, Duration age) {
    Instant arrival = clock.get().minus(age);
    records.put(
        arrival,
        Record.builder()
            .sequenceNumber(sequenceNumber)
            .partitionKey("key")
            .approximateArrivalTimestamp(arrival)
            .data(SdkBytes.fromUtf8String(text))
            .build());
  }

  @Override
  public DescribeStreamSummaryResponse describeStreamSummary(DescribeStreamSummaryRequest request) {
    return DescribeStreamSummaryResponse.builder()
        .streamDescriptionSummary(
            s -> s.retentionPeriodHours(RETENTION_HOURS).streamCreationTimestamp(Instant.EPOCH))
        .build();
  }

  @Override
  public GetShardIteratorResponse getShardIterator(GetShardIteratorRequest request) {
    Instant at =
        switch (request.shardIteratorType()) {
          case TRIM_HORIZON -> horizon();
          case AT_TIMESTAMP -> request.timestamp();
          default ->
              records.tailMap(horizon()).values().stream()
                  .filter(record -> !refusesNumbers)
                  .filter(r -> r.sequenceNumber().equals(request.startingSequenceNumber()))
                  .findFirst()
                  .map(Record::approximateArrivalTimestamp)
                  .or(() -> Optional.of(clock.get()).filter(end -> comparesText))
                  .orElseThrow(() -> InvalidArgumentException.builder().build());
        };
    return GetShardIteratorResponse.builder().shardIterator(at.toString()).build();
  }

  @Override
  public GetRecordsResponse getRecords(GetRecordsRequest request) {
    Instant now = clock.get();
    Instant asked = Instant.parse(request.shardIterator());
    Instant from = asked.isBefore(horizon()) ? horizon() : asked;
    Instant to = from.plus(PAGE).isAfter(now) ? now : from.plus(PAGE);
    return GetRecordsResponse.builder()
        .records(List.copyOf(records.subMap(from, to).values()))
        .millisBehindLatest(Math.max(0, Duration.between(to.plus(BOAST), now).toMillis()))
        .nextShardIterator(to.toString())
        .build();
  }

  private Instant horizon() {
    return clock.get().minus(Duration.ofHours(RETENTION_HOURS));
  }

  @Override
  public KinesisServiceClientConfiguration serviceClientConfiguration() {
    return KinesisServiceClientConfiguration.builder().region(Region.US_EAST_1).build();
  }

  @Override
  public String serviceName() {
    return SERVICE_NAME;
  }

  @Override
  public void close() {}
}
