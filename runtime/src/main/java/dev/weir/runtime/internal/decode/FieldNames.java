package dev.weir.runtime.internal.decode;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.PropertyName;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBuilder;
import com.fasterxml.jackson.databind.deser.SettableBeanProperty;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The names that one record or bean knows, and the spellings that stand for them. */
final class FieldNames {
  private static final int MOST_LISTED = 12;

  private final List<String> declared = new ArrayList<>();
  private final Predicate<String> ignored;

  /** The property that a folded spelling stands for. Null where it could be either of two. */
  private final Map<String, @Nullable String> byFolded = new HashMap<>();

  private final Map<String, String> propertyOf = new HashMap<>();

  /** Whether an object of another kind is bound all the same. */
  final boolean mayBeUnrelated;

  /** The field that picks the subtype, if this is the subtype for objects without it. */
  final @Nullable String missedTypeId;

  FieldNames(
      DeserializationConfig config,
      BeanDescription description,
      BeanDeserializerBuilder builder,
      boolean mayBeUnrelated) {
    this.mayBeUnrelated = mayBeUnrelated;
    ignored = builder::hasIgnorable;
    builder.getProperties().forEachRemaining(property -> add(property, config));
    JsonTypeInfo types = description.getClassAnnotations().get(JsonTypeInfo.class);
    boolean isDefault =
        types != null
            && types.defaultImpl() == description.getBeanClass()
            && !types.property().isEmpty();
    missedTypeId = isDefault ? types.property() : null;
    if (missedTypeId != null) {
      add(missedTypeId, missedTypeId);
    }
  }

  /** Throws unless a field that is about to be ignored can be. */
  void checkUnknown(String name, JsonParser parser) throws Misfit {
    checkEnvelope(name, parser);
    checkSpelling(name, parser);
  }

  /** This envelope has an id and a time, as many a type does. */
  void checkEnvelope(String name, JsonParser parser) throws Misfit {
    if (name.equals("detail-type")
        && !mayBeUnrelated
        && meantBy("detail") == null
        && meantBy("source") == null
        && meantBy(name) == null
        && !knows(name)) {
      throw unrelated(parser, "the object is not of the type", Set.of(name, "detail"));
    }
  }

  void checkSpelling(String name, JsonParser parser) throws Misfit {
    if (knows(name) || meantBy(name) == null) {
      return;
    }
    SecondPass pass = SecondPass.current();
    if (pass == null) {
      // A user sees this only when using the mapper by itself.
      throw new Misfit(parser, "a field's name differs from the declared one in case, _ or -");
    }
    if (pass.depth >= pass.maxDepth) {
      throw new Misfit(
          parser,
          "a field's name differs from the declared one, which in a payload of this size is mended only in the outer "
              + pass.maxDepth
              + " objects; give the mapper a naming rule");
    }
  }

  Misfit unrelated(JsonParser parser, String what, Set<String> telling) {
    return new Misfit(parser, what + " (" + this + "). " + Envelopes.adviceFor(telling));
  }

  private void add(SettableBeanProperty property, DeserializationConfig config) {
    String name = property.getName();
    declared.add(name);
    add(name, name);
    for (PropertyName alias : property.findAliases(config)) {
      add(alias.getSimpleName(), name);
    }
  }

  private void add(String spelling, String property) {
    propertyOf.put(spelling, property);
    String folded = fold(spelling);
    boolean taken = byFolded.containsKey(folded) && !property.equals(byFolded.get(folded));
    byFolded.put(folded, taken ? null : property);
  }

  String first() {
    return declared.get(0);
  }

  boolean isEmpty() {
    return declared.isEmpty();
  }

  /** Returns whether the type binds or deliberately ignores a field of exactly this name. */
  boolean knows(String name) {
    return propertyOf.containsKey(name) || ignored.test(name);
  }

  /** Returns the property that a known name binds to. */
  @Nullable String propertyOf(String name) {
    return propertyOf.get(name);
  }

  /** Returns the property whose name differs from an unknown one only in case, _ or -. */
  @Nullable String meantBy(String name) {
    return byFolded.get(fold(name));
  }

  private static String fold(String name) {
    return name.replace("_", "").replace("-", "").toLowerCase(Locale.ROOT);
  }

  @Override
  public String toString() {
    return declared.size() <= MOST_LISTED
        ? String.join(", ", declared)
        : String.join(", ", declared.subList(0, MOST_LISTED)) + ", ...";
  }
}
