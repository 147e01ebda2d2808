package dev.weir.dynamodb;

import static dev.weir.dynamodb.ParkingItem.fromLong;

import dev.weir.ParkingStore.Gate;
import dev.weir.dynamodb.ParkingItem.ItemKey;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * A consumer's gate. A request that the SDK repeats may count twice, which the protocol allows.
 *
 * <p>The item counts the raises that did add an entry, not those that did not. Weir 0.2.0 adds only
 * to {@code raises}, so each of its raises shows as unlisted.
 */
final class GateItem {
  private static final String SOUND =
      "#version = :version AND (#raised = :true OR #raised = :false) AND #raises >= :zero"
          + " AND attribute_type(#keys, :N)"
          + " AND (attribute_not_exists(#entries) OR attribute_type(#entries, :BS))"
          + " AND (attribute_not_exists(#listedRaises) OR (#listedRaises >= :zero AND #listedRaises <= #raises))"
          + " AND (attribute_not_exists(#mendedRaises) OR #mendedRaises >= :zero)";
  private static final String NEW_OR_SOUND = "attribute_not_exists(#pk) OR (" + SOUND + ")";
  private static final String RAISE =
      "SET #version = :version, #raised = :true ADD #raises :one, #keys :one";
  private static final String CREATE =
      "SET #version = :version, #raised = if_not_exists(#raised, :false)";

  private final ItemKey key;

  GateItem(String consumer) {
    key = new ItemKey(consumer + "#gate", "gate");
  }

  Gate read(TableRequests table) throws IOException {
    ParkingItem item = table.get(key);
    if (item == null) {
      return Gate.NEW;
    }
    long raises = item.number("raises", 0, Long.MAX_VALUE);
    return new Gate(
        item.bool("raised"),
        raises,
        item.number("keys", Long.MIN_VALUE, Long.MAX_VALUE),
        entriesIn(item),
        raises - countOrZero(item, "listedRaises", raises),
        countOrZero(item, "mendedRaises", Long.MAX_VALUE));
  }

  void raise(TableRequests table, long entry) throws IOException {
    boolean listed =
        table.update(
            key,
            RAISE + ", #listedRaises :one, #entries :entries",
            "(" + NEW_OR_SOUND + ") AND (attribute_not_exists(#entries) OR size(#entries) < :most)",
            Map.of(
                ":one", fromLong(1),
                ":entries", asSet(Set.of(entry)),
                ":most", fromLong(Gate.MOST_ENTRIES)));
    if (!listed) {
      change(table, RAISE, Map.of(":one", fromLong(1)), Set.of());
    }
  }

  void lower(TableRequests table, long raises) throws IOException {
    table.update(
        key,
        "SET #raised = :false",
        SOUND + " AND #raises = :raises",
        Map.of(":raises", fromLong(raises)));
  }

  void trim(TableRequests table, Set<Long> entries, long keysChange) throws IOException {
    change(
        table,
        CREATE
            + " ADD #raises :zero, #keys :change"
            + (entries.isEmpty() ? "" : " DELETE #entries :entries"),
        Map.of(":change", fromLong(keysChange)),
        entries);
  }

  void mend(TableRequests table, Set<Long> entries, long mendedRaises) throws IOException {
    change(
        table,
        CREATE
            + ", #mendedRaises = :mended ADD #raises :zero, #keys :zero"
            + (entries.isEmpty() ? "" : ", #entries :entries"),
        Map.of(":mended", fromLong(mendedRaises)),
        entries);
  }

  private void change(
      TableRequests table, String change, Map<String, AttributeValue> given, Set<Long> entries)
      throws IOException {
    Map<String, AttributeValue> values = new HashMap<>(given);
    // DynamoDB has no empty set.
    if (!entries.isEmpty()) {
      values.put(":entries", asSet(entries));
    }
    if (!table.update(key, change, NEW_OR_SOUND, values)) {
      throw key.fault("is damaged or of a newer version");
    }
  }

  private static long countOrZero(ParkingItem item, String name, long most) throws IOException {
    return item.has(name) ? item.number(name, 0, most) : 0;
  }

  private static Set<Long> entriesIn(ParkingItem item) throws IOException {
    if (!item.has("entries")) {
      return Set.of();
    }
    Set<Long> entries = new HashSet<>();
    for (SdkBytes entry : item.binarySet("entries")) {
      ByteBuffer bytes = entry.asByteBuffer();
      if (bytes.remaining() != Long.BYTES) {
        throw item.damaged("one of its entries is not 8 bytes long");
      }
      entries.add(bytes.getLong());
    }
    return entries;
  }

  private static AttributeValue asSet(Set<Long> entries) {
    return AttributeValue.fromBs(
        entries.stream()
            .map(entry -> ByteBuffer.allocate(Long.BYTES).putLong(entry).array())
            .map(SdkBytes::fromByteArray)
            .toList());
  }
}
