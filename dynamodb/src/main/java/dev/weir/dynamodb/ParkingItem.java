package dev.weir.dynamodb;

import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * An item of the parking table, as it was read. Each getter checks the version and the type, and
 * never guesses. Tables keep these items, so version 1 must stay readable.
 */
record ParkingItem(Map<String, AttributeValue> attributes) {
  static final AttributeValue VERSION = fromN("1");

  /** Where an item is. */
  record ItemKey(String pk, String sk) {
    Map<String, AttributeValue> attributes() {
      return Map.of("pk", fromS(pk), "sk", fromS(sk));
    }

    /** Returns an item of the current version to be stored here. */
    Map<String, AttributeValue> with(Map<String, AttributeValue> others) {
      Map<String, AttributeValue> item = new HashMap<>(others);
      item.putAll(attributes());
      item.put("version", VERSION);
      return item;
    }

    Unreadable fault(String fault) {
      return new Unreadable("the item with pk " + pk + " and sk " + sk + " " + fault);
    }
  }

  /** An item is damaged or of a newer version. The message names it, and quotes no content. */
  static final class Unreadable extends IOException {
    private static final long serialVersionUID = 1L;

    private Unreadable(String message) {
      super(message);
    }
  }

  static AttributeValue fromLong(long value) {
    return fromN(Long.toString(value));
  }

  ItemKey key() {
    return new ItemKey(keyPart("pk"), keyPart("sk"));
  }

  boolean has(String name) {
    return attributes.containsKey(name);
  }

  boolean isCurrentVersion() {
    return VERSION.equals(attributes.get("version"));
  }

  String string(String name) throws Unreadable {
    return get(name, "string", AttributeValue::s);
  }

  boolean bool(String name) throws Unreadable {
    return get(name, "boolean", AttributeValue::bool);
  }

  byte[] binary(String name) throws Unreadable {
    return get(name, "binary", AttributeValue::b).asByteArrayUnsafe();
  }

  List<SdkBytes> binarySet(String name) throws Unreadable {
    return get(name, "binary set", value -> value.hasBs() ? value.bs() : null);
  }

  long number(String name, long least, long most) throws Unreadable {
    long number;
    try {
      number = Long.parseLong(get(name, "number", AttributeValue::n));
    } catch (NumberFormatException e) {
      throw damaged("its " + name + " is not a whole number");
    }
    if (number < least || number > most) {
      throw damaged("its " + name + " is out of range");
    }
    return number;
  }

  Unreadable damaged(String how) {
    return key().fault("is damaged: " + how);
  }

  private <T> T get(String name, String type, Function<AttributeValue, @Nullable T> ofType)
      throws Unreadable {
    if (!isCurrentVersion()) {
      AttributeValue version = attributes.get("version");
      throw version == null || version.n() == null
          ? damaged("it has no number named version")
          : key().fault("is of version " + version.n() + ", and this Weir reads " + VERSION.n());
    }
    AttributeValue value = attributes.get(name);
    T typed = value == null ? null : ofType.apply(value);
    if (typed == null) {
      throw damaged("it has no " + type + " named " + name);
    }
    return typed;
  }

  private String keyPart(String name) {
    AttributeValue value = attributes.get(name);
    return value == null || value.s() == null ? "" : value.s();
  }
}
