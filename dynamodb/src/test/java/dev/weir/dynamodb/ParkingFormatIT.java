package dev.weir.dynamodb;

import static dev.weir.dynamodb.ParkingStoreContract.AMPLE;
import static dev.weir.dynamodb.ParkingStoreContract.EPOCH;
import static dev.weir.dynamodb.ParkingStoreContract.header;
import static dev.weir.dynamodb.ParkingStoreContract.noise;
import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromB;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromBool;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromBs;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.weir.ParkingStore;
import dev.weir.ParkingStore.Gate;
import dev.weir.ParkingStore.Header;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** The items in the table, and what becomes of those that cannot be read. */
class ParkingFormatIT {
  @RegisterExtension static final ParkingServices services = new ParkingServices();

  // Users' tables hold items like these. Never change them; add a later version beside them.
  private static final String ID =
      "ab00000000000000000000000000000000000000000000000000000000000000";
  private static final String RECORDS = "orders#records#" + ID + "#epoch-1";
  private static final String WRITE_ID = "f3b1c2d4-0000-4000-8000-123456789abc";
  private static final byte[] SMALL = {1, 2, 3};
  private static final byte[] LARGE = noise(1, 262_150);
  private static final Map<String, AttributeValue> GATE =
      Map.of(
          "pk", fromS("orders#gate"),
          "sk", fromS("gate"),
          "version", fromN("1"),
          "raised", fromBool(true),
          "raises", fromN("1"),
          "keys", fromN("1"));
  private static final long ENTRY = 0xab00_0001_0203_04ffL;
  private static final Map<String, AttributeValue> LISTING_GATE =
      Map.of(
          "pk", fromS("orders#gate"),
          "sk", fromS("gate"),
          "version", fromN("1"),
          "raised", fromBool(true),
          "raises", fromN("2"),
          "keys", fromN("2"),
          "entries", binarySet("ab000001020304ff", "0000000000000007"),
          "listedRaises", fromN("1"),
          "mendedRaises", fromN("1"));
  private static final Map<String, AttributeValue> HEADER =
      Map.of(
          "pk", fromS("orders#keys#ab"),
          "sk", fromS(ID),
          "version", fromN("1"),
          "epoch", fromS("epoch-1"),
          "next", fromN("2"),
          "appended", fromN("5"),
          "appendId", fromS(WRITE_ID),
          "stamp", fromS("new"),
          "state", fromS("{}"));
  private static final Map<String, AttributeValue> SEGMENT =
      Map.of(
          "pk", fromS(RECORDS),
          "sk", fromS("0000000000000000000"),
          "version", fromN("1"),
          "writeId", fromS(WRITE_ID),
          "content", binary(SMALL));
  private static final Map<String, AttributeValue> LARGE_SEGMENT =
      Map.of(
          "pk", fromS(RECORDS),
          "sk", fromS("0000000000000000001"),
          "version", fromN("1"),
          "writeId", fromS(WRITE_ID),
          "chunkedBytes", fromN("262150"));
  private static final Map<String, AttributeValue> FIRST_CHUNK =
      Map.of(
          "pk", fromS(RECORDS + "#7"),
          "sk", fromS("0000000000000000001#" + WRITE_ID + "#0"),
          "version", fromN("1"),
          "content", binary(Arrays.copyOf(LARGE, 262_144)));
  private static final Map<String, AttributeValue> LAST_CHUNK =
      Map.of(
          "pk", fromS(RECORDS + "#0"),
          "sk", fromS("0000000000000000001#" + WRITE_ID + "#1"),
          "version", fromN("1"),
          "content", binary(Arrays.copyOfRange(LARGE, 262_144, 262_150)));
  private static final List<Map<String, AttributeValue>> VERSION_1 =
      List.of(GATE, HEADER, SEGMENT, LARGE_SEGMENT, FIRST_CHUNK, LAST_CHUNK);

  private final ParkingStore store = services.store();

  @Test
  void version1IsRead() throws Exception {
    VERSION_1.forEach(services::put);

    assertThat(store.gate(AMPLE)).isEqualTo(new Gate(true, 1, 1, Set.of(), 1, 0));
    assertThat(store.allHeaders(AMPLE)).containsExactly(header(EPOCH, 2, 5, "new", "{}"));
    assertThat(store.segments(EPOCH, 0, 2, AMPLE)).containsExactly(SMALL, LARGE);
    assertThat(store.epochs(AMPLE)).containsExactly(EPOCH);
  }

  @Test
  void version1IsWritten() throws Exception {
    services.put(GATE);
    store.raiseGate(ENTRY, AMPLE);
    store.mendGate(Set.of(7L), 1, AMPLE);
    store.create(header(EPOCH), AMPLE);
    store.putSegment(EPOCH, 0, SMALL, AMPLE);
    store.putSegment(EPOCH, 1, LARGE, AMPLE);
    store.append(EPOCH, 1, 5, AMPLE);

    assertThat(services.items().stream().map(ParkingFormatIT::withoutChance))
        .containsExactlyInAnyOrderElementsOf(
            Stream.of(LISTING_GATE, HEADER, SEGMENT, LARGE_SEGMENT, FIRST_CHUNK, LAST_CHUNK)
                .map(ParkingFormatIT::withoutChance)
                .toList());
  }

  @Test
  void aGateWithEntriesIsRead() throws Exception {
    services.put(LISTING_GATE);

    assertThat(store.gate(AMPLE)).isEqualTo(new Gate(true, 2, 2, Set.of(ENTRY, 7L), 1, 1));
  }

  @Test
  void aRaiseByRelease020LeavesTheListNotWholeAndItsOtherWritesKeepIt() throws Exception {
    services.put(LISTING_GATE);
    GateOf020 old = new GateOf020(services.local());

    old.countKeys(-1);
    old.lower(2);
    assertThat(store.gate(AMPLE)).isEqualTo(new Gate(false, 2, 1, Set.of(ENTRY, 7L), 1, 1));
    old.raise();
    assertThat(store.gate(AMPLE)).isEqualTo(new Gate(true, 3, 2, Set.of(ENTRY, 7L), 2, 1));

    // A sweep has read the gate. A key that is parked meanwhile is not among those that it mends.
    old.raise();
    store.mendGate(Set.of(8L), 2, AMPLE);
    assertThat(store.gate(AMPLE).isWhole()).isFalse();
    store.mendGate(Set.of(8L, 9L), 3, AMPLE);
    assertThat(store.gate(AMPLE).isWhole()).isTrue();
  }

  @Test
  void anEntryOfAnotherLengthIsNamed() {
    Map<String, AttributeValue> item = new HashMap<>(LISTING_GATE);
    item.put("entries", binarySet("0000000000000007", "ab0000"));
    services.put(item);

    assertThatIOException()
        .isThrownBy(() -> store.gate(AMPLE))
        .withMessageContainingAll(name(GATE), "one of its entries is not 8 bytes long");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "version=2",
        "version",
        "raised",
        "raised=1",
        "raises=-1",
        "keys=text",
        "entries=text",
        "listedRaises=-1",
        "listedRaises=3",
        "mendedRaises=text"
      })
  void anUnreadableGateThrowsAndStays(String damage) throws Exception {
    Map<String, AttributeValue> item = put(LISTING_GATE, damage);

    assertThatIOException().isThrownBy(() -> store.gate(AMPLE)).withMessageContaining(name(GATE));
    assertThatIOException().isThrownBy(() -> store.raiseGate(7, AMPLE));
    assertThatIOException().isThrownBy(() -> store.trimGate(Set.of(), 1, AMPLE));
    assertThatIOException().isThrownBy(() -> store.mendGate(Set.of(), 1, AMPLE));
    store.lowerGate(2, AMPLE);
    assertThat(services.items()).containsExactly(item);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"version=2", "version", "epoch=a#b", "next=-1", "appended", "stamp", "state=1"})
  void anUnreadableHeaderIsNamedAndStays(String damage) throws Exception {
    Map<String, AttributeValue> item = put(HEADER, damage);

    List<Header> found = store.headers(Set.of(ID), AMPLE);
    assertThat(found).extracting(Header::id).containsExactly(ID);
    assertThat(found.get(0).fault()).contains(name(HEADER));
    assertThat(store.allHeaders(AMPLE)).isEqualTo(found);
    assertThat(store.create(header(EPOCH), AMPLE)).isFalse();
    assertThat(store.append(EPOCH, 2, 1, AMPLE)).isFalse();
    assertThat(store.save(EPOCH, "new", "a", "{}", AMPLE)).isFalse();
    assertThat(store.release(EPOCH, "new", 2, AMPLE)).isFalse();
    assertThat(services.items()).containsExactly(item);
  }

  @ParameterizedTest
  @ValueSource(strings = {"version=2", "version", "writeId=x", "chunkedBytes=1.5"})
  void anUnreadableSegmentThrowsOnlyWhenItIsFirstAndStaysWithItsChunks(String damage)
      throws Exception {
    List.of(SEGMENT, FIRST_CHUNK, LAST_CHUNK).forEach(services::put);
    Map<String, AttributeValue> item = put(LARGE_SEGMENT, damage);

    assertThat(store.segments(EPOCH, 0, 2, AMPLE)).containsExactly(SMALL);
    assertThatIOException()
        .isThrownBy(() -> store.segments(EPOCH, 1, 2, AMPLE))
        .withMessageContaining(name(LARGE_SEGMENT));
    assertThat(store.putSegment(EPOCH, 1, SMALL, AMPLE)).isFalse();
    store.deleteSegments(EPOCH, Long.MAX_VALUE, AMPLE);
    assertThat(services.items()).hasSameElementsAs(List.of(item, FIRST_CHUNK, LAST_CHUNK));
  }

  @Test
  void contentOfTheWrongTypeIsNotQuoted() {
    put(SEGMENT, "content=secret");

    assertThatIOException()
        .isThrownBy(() -> store.segments(EPOCH, 0, 1, AMPLE))
        .withMessageContaining(name(SEGMENT))
        .withMessageNotContaining("secret");
  }

  @Test
  void aChunkThatIsMissingShortOrNewerIsNamed() throws Exception {
    List.of(SEGMENT, LARGE_SEGMENT, FIRST_CHUNK).forEach(services::put);
    assertThat(store.segments(EPOCH, 0, 2, AMPLE)).containsExactly(SMALL);
    assertLastChunk("is missing");

    Map<String, AttributeValue> cut = new HashMap<>(LAST_CHUNK);
    cut.put("content", binary(SMALL));
    services.put(cut);
    assertLastChunk("is damaged");

    put(LAST_CHUNK, "version=2");
    assertLastChunk("is of version 2");
  }

  @Test
  void orphanedChunksAreFoundAndGoOnlyWithTheirEpoch() throws Exception {
    services.put(FIRST_CHUNK);
    Map<String, AttributeValue> newer = put(LAST_CHUNK, "version=2");

    assertThat(store.segments(EPOCH, 1, 1, AMPLE)).isEmpty();
    assertThat(store.epochs(AMPLE)).containsExactly(EPOCH);
    store.deleteSegments(EPOCH, 1, AMPLE);
    assertThat(services.items()).hasSize(2);
    store.deleteSegments(EPOCH, Long.MAX_VALUE, AMPLE);
    assertThat(services.items()).containsExactly(newer);
  }

  private void assertLastChunk(String fault) {
    assertThatIOException()
        .isThrownBy(() -> store.segments(EPOCH, 1, 1, AMPLE))
        .withMessageContainingAll(name(LARGE_SEGMENT), name(LAST_CHUNK) + " " + fault);
  }

  /** Stores the item with {@code name=value} set, or with {@code name} removed. */
  private static Map<String, AttributeValue> put(Map<String, AttributeValue> sound, String damage) {
    Map<String, AttributeValue> item = new HashMap<>(sound);
    String[] parts = damage.split("=", 2);
    item.remove(parts[0]);
    if (parts.length == 2) {
      item.put(parts[0], parts[1].matches("[-.\\d]+") ? fromN(parts[1]) : fromS(parts[1]));
    }
    services.put(item);
    return item;
  }

  /** Blanks the random ids and the partition keys that follow from them, and sorts a set. */
  private static Map<String, AttributeValue> withoutChance(Map<String, AttributeValue> item) {
    Map<String, AttributeValue> plain = new HashMap<>(item);
    plain.computeIfPresent(
        "entries",
        (name, set) ->
            fromBs(set.bs().stream().sorted(comparing(SdkBytes::asByteBuffer)).toList()));
    plain.replaceAll(
        (name, value) ->
            value.s() == null
                ? value
                : fromS(
                    value
                        .s()
                        .replaceAll("\\w{8}(-\\w{4}){3}-\\w{12}", "ID")
                        .replaceAll("epoch-1#[0-7]$", "epoch-1#N")));
    return plain;
  }

  private static String name(Map<String, AttributeValue> item) {
    return "pk " + item.get("pk").s() + " and sk " + item.get("sk").s();
  }

  private static AttributeValue binarySet(String... hex) {
    return fromBs(
        Stream.of(hex).map(HexFormat.of()::parseHex).map(SdkBytes::fromByteArray).toList());
  }

  private static AttributeValue binary(byte[] bytes) {
    return fromB(SdkBytes.fromByteArray(bytes));
  }
}
