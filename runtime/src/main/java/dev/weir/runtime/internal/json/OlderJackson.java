package dev.weir.runtime.internal.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.deser.Deserializers;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.deser.std.JsonNodeDeserializer;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Makes Jackson 2.15 and 2.16 read numbers as later versions do. */
final class OlderJackson extends Deserializers.Base {
  static final int FIRST_MINOR_WITHOUT_NEED = 17;

  @Override
  public JsonDeserializer<?> findTreeNodeDeserializer(
      Class<? extends JsonNode> type, DeserializationConfig config, BeanDescription description) {
    return new ExactTree(JsonNodeDeserializer.getDeserializer(type));
  }

  /** Their parsers say that 1e999 is not a number, and a tree would then hold infinity. */
  private static final class ExactTree extends DelegatingDeserializer {
    private static final long serialVersionUID = 1L;

    ExactTree(JsonDeserializer<?> plain) {
      super(plain);
    }

    @Override
    protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> plain) {
      return new ExactTree(plain);
    }

    @Override
    public Object deserialize(JsonParser parser, DeserializationContext context)
        throws IOException {
      return _delegatee.deserialize(
          new JsonParserDelegate(parser) {
            @Override
            public boolean isNaN() throws IOException {
              String text = getText();
              return !Character.isDigit(text.charAt(text.length() - 1)) && super.isNaN();
            }
          },
          context);
    }

    @Override
    public @Nullable Object getAbsentValue(DeserializationContext context)
        throws JsonMappingException {
      return _delegatee.getAbsentValue(context);
    }
  }
}
