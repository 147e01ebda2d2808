package dev.weir.dynamodb;

import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * Fills in the placeholders of a request's expressions, since DynamoDB reserves many names and
 * refuses a placeholder that is not used. {@code #name} is always the attribute of that name.
 */
final class Expressions {
  private static final Pattern PLACEHOLDER = Pattern.compile("[#:]\\w+");
  private static final Map<String, AttributeValue> CONSTANTS =
      Map.of(
          ":version", ParkingItem.VERSION,
          ":zero", ParkingItem.fromLong(0),
          ":true", AttributeValue.fromBool(true),
          ":false", AttributeValue.fromBool(false),
          ":BS", fromS("BS"),
          ":N", fromS("N"),
          ":S", fromS("S"));

  private Expressions() {}

  static Map<String, String> names(String expressions) {
    Map<String, String> names = new HashMap<>();
    placeholders(expressions, "#").forEach(name -> names.put(name, name.substring(1)));
    return names;
  }

  /** Returns the given values with the constants that the expressions use. */
  static Map<String, AttributeValue> values(String expressions, Map<String, AttributeValue> given) {
    Map<String, AttributeValue> values = new HashMap<>(given);
    placeholders(expressions, ":")
        .filter(name -> !given.containsKey(name))
        .forEach(name -> values.put(name, Objects.requireNonNull(CONSTANTS.get(name), name)));
    return values;
  }

  private static Stream<String> placeholders(String expressions, String sign) {
    return PLACEHOLDER
        .matcher(expressions)
        .results()
        .map(MatchResult::group)
        .filter(name -> name.startsWith(sign));
  }
}
