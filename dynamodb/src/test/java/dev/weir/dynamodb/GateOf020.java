package dev.weir.dynamodb;

import static dev.weir.dynamodb.ParkingItem.fromLong;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.weir.localservices.LocalParking;
import java.util.Map;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** The requests with which Weir 0.2.0 writes the gate. Each throws if its condition fails. */
record GateOf020(LocalParking local) {
  private static final String SOUND =
      "#version = :version AND (#raised = :true OR #raised = :false) AND #raises >= :zero"
          + " AND attribute_type(#keys, :N)";
  private static final String NEW_OR_SOUND = "attribute_not_exists(#pk) OR (" + SOUND + ")";

  void raise() {
    update(
        "SET #version = :version, #raised = :true ADD #raises :one, #keys :one",
        NEW_OR_SOUND,
        Map.of(":one", fromLong(1)));
  }

  void lower(long raises) {
    update(
        "SET #raised = :false",
        SOUND + " AND #raises = :raises",
        Map.of(":raises", fromLong(raises)));
  }

  void countKeys(long change) {
    update(
        "SET #version = :version, #raised = if_not_exists(#raised, :false)"
            + " ADD #raises :zero, #keys :change",
        NEW_OR_SOUND,
        Map.of(":change", fromLong(change)));
  }

  private void update(String change, String condition, Map<String, AttributeValue> values) {
    String both = change + " " + condition;
    local
        .dynamoDb()
        .updateItem(
            update ->
                update
                    .tableName(local.tableName())
                    .key(Map.of("pk", fromS("orders#gate"), "sk", fromS("gate")))
                    .updateExpression(change)
                    .conditionExpression(condition)
                    .expressionAttributeNames(Expressions.names(both))
                    .expressionAttributeValues(Expressions.values(both, values)));
  }
}
