package dev.weir.dynamodb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.weir.ParkingStore;
import dev.weir.ParkingStore.Gate;
import dev.weir.localservices.LocalParking;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DynamoDbParkingStoreIT extends ParkingStoreContract {
  @RegisterExtension static final ParkingServices services = new ParkingServices();

  private final LocalParking local = services.local();

  @Override
  ParkingStore store() {
    return services.store();
  }

  @Override
  List<Delivered> receive() {
    return local
        .sqs()
        .receiveMessage(receive -> receive.queueUrl(local.queueUrl()).maxNumberOfMessages(10))
        .messages()
        .stream()
        .map(message -> new Delivered(message.receiptHandle(), message.body()))
        .toList();
  }

  @Test
  void twoConsumersShareATable() throws Exception {
    ParkingStore other =
        new DynamoDbParkingStore(
            local.dynamoDb(), local.sqs(), local.tableName(), local.queueUrl() + "-2");
    other.raiseGate(7, AMPLE);
    other.create(header(EPOCH), AMPLE);
    other.putSegment(EPOCH, 0, noise(0, 100_000), AMPLE);

    assertThat(store().gate(AMPLE)).isEqualTo(Gate.NEW);
    assertThat(stored()).isEmpty();
    assertThat(store().allHeaders(AMPLE)).isEmpty();
    assertThat(store().epochs(AMPLE)).isEmpty();
    store().deleteSegments(EPOCH, Long.MAX_VALUE, AMPLE);
    assertThat(other.segments(EPOCH, 0, 1, AMPLE)).containsExactly(noise(0, 100_000));
  }

  @ParameterizedTest
  @ValueSource(ints = {60_000, 200_000})
  void aReadStopsAfterAboutAMegabyte(int length) throws Exception {
    for (int number = 0; number < 3_000_000 / length; number++) {
      store().putSegment(EPOCH, number, noise(number, length), AMPLE);
    }

    assertThat(store().segments(EPOCH, 0, 512, AMPLE).size() * length)
        .isBetween(900_000, 1_300_000);
  }

  @Test
  void aMissingTableOrQueueIsNamed() {
    ParkingStore lost =
        new DynamoDbParkingStore(local.dynamoDb(), local.sqs(), "gone", local.queueUrl() + "-2");

    assertThatIOException()
        .isThrownBy(() -> lost.gate(AMPLE))
        .withMessageStartingWith("DynamoDB table gone: ");
    assertThatIOException()
        .isThrownBy(() -> lost.allHeaders(AMPLE))
        .withMessageStartingWith("DynamoDB table gone: ");
    assertThatIOException()
        .isThrownBy(() -> lost.wake("now", Duration.ZERO, AMPLE))
        .withMessageStartingWith("SQS queue orders-2: ");
  }
}
