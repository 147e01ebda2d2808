package dev.weir.runtime.internal.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import java.io.IOException;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One JSON object as its type should see it. From the first name with another spelling on, the
 * fields are held back until the object ends. They then follow in their order, each property's best
 * spelling under its own name. So which of two spellings came first makes no difference.
 */
final class Fields extends JsonParserDelegate {
  /** Each level copies all that is inside it, so depth multiplies the work. */
  private static final int MOST_LEVELS_HELD_BACK = 32;

  /** Reads a value. */
  interface Reading {
    Object from(JsonParser parser) throws IOException;
  }

  /** A field with another spelling, or without a kind the ordinary fields that follow one. */
  private record Held(FieldNames.@Nullable Kind kind, TokenBuffer tokens, boolean contested) {}

  private final JsonParser source;
  private final DeserializationContext context;
  private final FieldCheck check;
  private final FieldNames names;
  private final BitSet seen;

  /** By the property's place. Ordinary fields have negative keys. */
  private final Map<Integer, Held> held = new LinkedHashMap<>();

  private final Set<String> telling = new HashSet<>();
  private @Nullable TokenBuffer ordinary;
  private boolean fits;
  private boolean hasStrangers;
  private @Nullable Iterator<Held> replay;
  private int depth;

  /** Takes over at the start of an object, or at one of its names. */
  Fields(
      JsonParser source,
      DeserializationContext context,
      FieldCheck check,
      BitSet seen,
      boolean hadItsTypeId)
      throws IOException {
    super(source);
    this.source = source;
    this.context = context;
    this.check = check;
    this.names = check.names;
    this.seen = seen;
    this.fits = hadItsTypeId;
    if (source.hasToken(JsonToken.FIELD_NAME)) {
      sift(JsonToken.FIELD_NAME);
    }
  }

  boolean isAtAnInnerObject() {
    return depth > 0 && hasToken(JsonToken.START_OBJECT);
  }

  /** Has the inner object read past this parser, or each token would pass every level. */
  Object lendTo(Reading reading) throws IOException {
    JsonStreamContext inner = getParsingContext();
    depth--;
    try {
      return reading.from(delegate);
    } catch (IOException | RuntimeException e) {
      // A deserializer of the user's may catch this, and read on to the object's end.
      int open = 1;
      for (JsonStreamContext at = getParsingContext(); at != null; at = at.getParent(), open++) {
        depth += at.equals(inner) ? open : 0;
      }
      throw e;
    }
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
    if (replay == null) {
      for (JsonToken token = first; token == JsonToken.FIELD_NAME; token = source.nextToken()) {
        if (passes(source.currentName())) {
          return token;
        }
      }
      replay = atTheEnd();
      countLevels(replay.hasNext() ? 1 : 0);
    } else if (first == JsonToken.FIELD_NAME) {
      return first;
    } else {
      countLevels(replay.hasNext() || delegate.equals(source) ? 0 : -1);
    }
    delegate = replay.hasNext() ? replay.next().tokens().asParser(source) : source;
    return delegate.equals(source) ? source.currentToken() : delegate.nextToken();
  }

  /** Keeps count on the context, since Jackson may put parsers of its own between two levels. */
  private void countLevels(int change) throws Misfit {
    if (change == 0) {
      return;
    }
    int levels = context.getAttribute(Fields.class) instanceof Integer outer ? outer : 0;
    if (levels + change > MOST_LEVELS_HELD_BACK) {
      throw new Misfit(
          source,
          "a field's name differs from the declared one, which is mended only in the outer "
              + MOST_LEVELS_HELD_BACK
              + " objects that have such a name; give the mapper a naming rule");
    }
    context.setAttribute(Fields.class, levels + change);
  }

  /** Returns whether Jackson gets the field now. If not, it has been held back. */
  private boolean passes(String name) throws IOException {
    Integer place = check.placeOf(name);
    FieldNames.Spelling meant = place != null || check.ignores(name) ? null : names.meantBy(name);
    if (meant != null) {
      holdBack(name, meant);
      return false;
    }
    if (place != null) {
      seen.set(place);
    } else if (check.ignores(name) || check.letsPass(name, source)) {
      fits = true;
    } else {
      hasStrangers = true;
      Envelopes.note(name, telling);
    }
    if (held.isEmpty()) {
      return true;
    }
    if (ordinary == null) {
      ordinary = context.bufferForInputBuffering(source);
      held.put(-held.size(), new Held(null, ordinary, false));
    }
    ordinary.copyCurrentStructure(source);
    return false;
  }

  private void holdBack(String name, FieldNames.Spelling meant) throws IOException {
    // The field refund beside the boolean isRefund may well be the refund itself.
    if (!source.nextToken().isBoolean()
        && meant.kind() == FieldNames.Kind.OF_A_BOOLEAN
        && !FieldNames.fold(name).startsWith("is")) {
      source.skipChildren();
      hasStrangers = true;
      return;
    }
    if (meant.place() == FieldNames.AMBIGUOUS) {
      throw new Misfit(
          source,
          "a field could be either of two whose names differ only in spelling; give the right one a @JsonAlias");
    }
    TokenBuffer field = context.bufferForInputBuffering(source);
    field.writeFieldName(names.properties.get(meant.place()));
    field.copyCurrentStructure(source);
    Held rival = held.get(meant.place());
    int order = rival == null || rival.kind() == null ? -1 : meant.kind().compareTo(rival.kind());
    if (order <= 0) {
      boolean contested = order == 0 && meant.kind().compareTo(FieldNames.Kind.FOLDED) >= 0;
      held.put(meant.place(), new Held(meant.kind(), field, contested));
    }
    ordinary = rival == null ? null : ordinary;
  }

  /** Any other object inside may well hold only what its type does not read. */
  private boolean isThePayload() {
    JsonStreamContext around = source.getParsingContext();
    boolean isAnImage = context.getAttribute(Numbered.IN_DYNAMODB) != null;
    return around.inRoot() || (!isAnImage && Envelopes.isContent(around));
  }

  private Iterator<Held> atTheEnd() throws Misfit {
    held.keySet().removeIf(place -> place >= 0 && seen.get(place));
    for (Map.Entry<Integer, Held> field : held.entrySet()) {
      if (field.getValue().contested()) {
        throw new Misfit(
            source,
            "two fields could be "
                + names.properties.get(field.getKey())
                + ", and neither is spelt so");
      }
      if (field.getKey() >= 0) {
        seen.set(field.getKey());
      }
    }
    if (hasStrangers && check.needsItsOwnObject && isThePayload()) {
      Envelopes.check(source, names, fits || !seen.isEmpty(), seen, telling);
    }
    return held.values().iterator();
  }
}
