package dev.weir.runtime.internal.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import java.io.IOException;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One JSON object as its type should see it. A field with another spelling is held back, and comes
 * last under the property's own name, unless that name has come meanwhile. So the order of the
 * fields makes no difference, and nothing is read twice.
 */
final class Fields extends JsonParserDelegate {
  /** Each level copies all that is inside it, so depth multiplies the work. */
  private static final int MOST_LEVELS_HELD_BACK = 32;

  private record Held(FieldNames.Kind kind, JsonParser field, boolean contested) {}

  private final JsonParser source;
  private final DeserializationContext context;
  private final FieldCheck check;
  private final FieldNames names;
  private final BitSet seen;
  private final int level;
  private final Map<Integer, Held> held = new TreeMap<>();
  private final Set<String> telling = new HashSet<>();
  private boolean fits;
  private boolean hasStrangers;
  private @Nullable Iterator<Held> replay;
  private int depth;

  /**
   * Takes over at the start of an object, or at one of its names.
   *
   * @param whole false if a type id was read first, which shows the object to be of the type
   */
  Fields(
      JsonParser source,
      DeserializationContext context,
      FieldCheck check,
      BitSet seen,
      boolean whole)
      throws IOException {
    super(source);
    this.source = source;
    this.context = context;
    this.check = check;
    this.names = check.names;
    this.seen = seen;
    this.fits = !whole;
    this.level = source instanceof Fields outer ? outer.level + 1 : 0;
    if (source.hasToken(JsonToken.FIELD_NAME)) {
      sift(JsonToken.FIELD_NAME);
    }
  }

  /** Returns the parser for an object inside, whose tokens the one around it need not see. */
  static JsonParser inner(JsonParser parser) {
    if (parser instanceof Fields outer && outer.replay == null && outer.depth > 0) {
      outer.depth--;
      return outer.source;
    }
    return parser;
  }

  @Override
  public @Nullable JsonToken nextToken() throws IOException {
    JsonToken token = delegate.nextToken();
    if (token == null || (depth == 0 && (token == JsonToken.FIELD_NAME || token.isStructEnd()))) {
      return sift(token);
    }
    depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
    return token;
  }

  @Override
  public @Nullable JsonToken nextValue() throws IOException {
    JsonToken token = nextToken();
    return token == JsonToken.FIELD_NAME ? nextToken() : token;
  }

  @Override
  public @Nullable String nextFieldName() throws IOException {
    return nextToken() == JsonToken.FIELD_NAME ? currentName() : null;
  }

  @Override
  public boolean nextFieldName(SerializableString name) throws IOException {
    return name.getValue().equals(nextFieldName());
  }

  @Override
  public JsonParser skipChildren() throws IOException {
    depth -= hasCurrentToken() && currentToken().isStructStart() ? 1 : 0;
    return super.skipChildren();
  }

  private @Nullable JsonToken sift(@Nullable JsonToken first) throws IOException {
    for (JsonToken token = first; token == JsonToken.FIELD_NAME; token = source.nextToken()) {
      if (passes(source.currentName())) {
        return token;
      }
    }
    replay = replay == null ? atTheEnd() : replay;
    delegate = replay.hasNext() ? replay.next().field() : source;
    return delegate.equals(source) ? source.currentToken() : delegate.nextToken();
  }

  /** Returns whether Jackson gets the field now. If not, it has been held back. */
  private boolean passes(String name) throws IOException {
    Integer place = names.exact.get(name);
    FieldNames.Spelling meant = place != null || check.ignores(name) ? null : names.meantBy(name);
    if (place != null) {
      seen.set(place);
    } else if (meant != null) {
      holdBack(meant);
    } else if (check.ignores(name) || check.letsPass(name, source)) {
      fits = true;
    } else {
      hasStrangers = true;
      Envelopes.note(name, telling);
    }
    return meant == null;
  }

  private void holdBack(FieldNames.Spelling meant) throws IOException {
    if (level >= MOST_LEVELS_HELD_BACK) {
      throw new Misfit(
          source,
          "a field's name differs from the declared one, which is mended only in the outer "
              + MOST_LEVELS_HELD_BACK
              + " objects that have such a name; give the mapper a naming rule");
    }
    TokenBuffer field = context.bufferForInputBuffering(source);
    field.writeFieldName(names.properties.get(meant.place()));
    source.nextToken();
    field.copyCurrentStructure(source);
    Held rival = held.get(meant.place());
    if (rival == null || meant.kind().compareTo(rival.kind()) <= 0) {
      boolean contested =
          rival != null && rival.kind() == meant.kind() && meant.kind() == FieldNames.Kind.FOLDED;
      held.put(meant.place(), new Held(meant.kind(), field.asParser(source), contested));
    }
  }

  private Iterator<Held> atTheEnd() throws Misfit {
    held.keySet().removeIf(seen::get);
    for (Map.Entry<Integer, Held> field : held.entrySet()) {
      seen.set(field.getKey());
      if (field.getValue().contested()) {
        throw new Misfit(
            source,
            "two fields could be "
                + names.properties.get(field.getKey())
                + ", and neither is spelt so");
      }
    }
    if (hasStrangers && check.needsItsOwnObject) {
      Envelopes.check(source, names, fits || !seen.isEmpty(), seen.cardinality(), telling);
    }
    return held.values().iterator();
  }
}
