package dev.weir.runtime.internal.json;

import static dev.weir.runtime.internal.decode.Payloads.assertUndecodable;
import static dev.weir.runtime.internal.decode.Payloads.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonIdentityInfo;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonMerge;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.ObjectIdGenerators;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.annotation.JsonPOJOBuilder;
import dev.weir.Decoder;
import dev.weir.runtime.Decoders;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Fields that a producer spells differently, and objects that are something else. */
class NamesTest {
  record Contact(String contactId) {}

  record Call(
      String id,
      Contact contact,
      List<Contact> others,
      Map<String, Contact> byRole,
      Optional<Contact> last) {}

  record Counted(int callCount, @JsonAlias("who") String contactId) {}

  record Twins(String userId, String userid) {}

  record Chain(Chain nextLink) {}

  @JsonIgnoreProperties(ignoreUnknown = true, value = "secret")
  static class Bean {
    public String id;
    public String contactId;
  }

  static class Open {
    public String contactId;
    @JsonAnySetter final Map<String, Object> rest = new HashMap<>();
  }

  static class Flat {
    @JsonUnwrapped public Bean inner;
  }

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
  @JsonSubTypes(@JsonSubTypes.Type(value = Rang.class, name = "rang"))
  interface Happening {}

  record Rang(String contactId) implements Happening {}

  @JsonDeserialize(builder = Built.Builder.class)
  record Built(String id, String contactId) {
    @JsonPOJOBuilder
    static class Builder {
      public String id;
      public String contactId;

      public Built build() {
        return new Built(id, contactId);
      }
    }
  }

  private static <T> T read(Class<T> type, String text) throws Exception {
    return Decoders.json(type).decode(json(text));
  }

  @ParameterizedTest
  @ValueSource(strings = {"contactId", "ContactId", "contact_id", "CONTACT-ID", "contactid"})
  void anySpellingBindsWhereverItStands(String name) throws Exception {
    Contact one = new Contact("c-1");
    for (String fields : List.of("'N':'c-1'", "'x':[1],'N':'c-1'", "'id':'i','N':'c-1','x':{}")) {
      String own = fields.replace("N", name);
      String object = "{" + own + "}";

      assertThat(read(Contact.class, object)).isEqualTo(one);
      assertThat(read(Bean.class, object).contactId).isEqualTo("c-1");
      assertThat(read(Built.class, object).contactId()).isEqualTo("c-1");
      assertThat(read(Happening.class, "{'type':'rang'," + own + "}")).isEqualTo(new Rang("c-1"));
      assertThat(read(Happening.class, "{" + own + ",'type':'rang'}")).isEqualTo(new Rang("c-1"));
      assertThat(
              read(
                  Call.class,
                  "{'id':'i','contact':@,'others':[@],'byRole':{'Main_Role':@},'last':@}"
                      .replace("@", object)))
          .isEqualTo(new Call("i", one, List.of(one), Map.of("Main_Role", one), Optional.of(one)));
    }
  }

  @Test
  void anExactNameWinsInAnyOrderAndTwoOthersAreRefused() throws Exception {
    for (String text :
        List.of(
            "{'contact_id':'a','contactId':'b'}",
            "{'contactId':'b','contact_id':'a','ContactId':'c'}")) {
      assertThat(read(Contact.class, text).contactId()).isEqualTo("b");
      assertThat(read(Bean.class, text).contactId).isEqualTo("b");
    }
    assertThat(read(Counted.class, "{'call_count':2,'who':'b','contact_id':'a'}"))
        .isEqualTo(new Counted(2, "b"));
    assertThat(read(Twins.class, "{'userid':'a'}")).isEqualTo(new Twins(null, "a"));
    assertUndecodable(() -> read(Twins.class, "{'USER_ID':'secret'}"), "either of two");
    assertUndecodable(
        () -> read(Contact.class, "{'contact_id':'secret','ContactId':'b'}"),
        "two fields could be contactId");
  }

  @Test
  void whatCameBeforeDoesNotChangeAResult() throws Exception {
    Decoder<Counted> decoder = Decoders.json(Counted.class);
    for (String name : List.of("call_count", "callCount", "callCount", "CallCount")) {
      assertThat(decoder.decode(json("{'" + name + "':2}")).callCount()).isEqualTo(2);
      assertUndecodable(
          () -> decoder.decode(json("{'" + name + "':2.5}")),
          "$.callCount: expected int, found a decimal");
      assertThat(decoder.decode(json("{'callCount':1,'contactId':-0}")).contactId())
          .isEqualTo("-0");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'secret':'secret'} | mapperForMixedTypes
          {'messageType':'secret','logEvents':[]} | CloudWatch Logs
          {'detail-type':'secret','detail':{'contactId':'c'}} | EventBridge
          {'eventName':'INSERT','dynamodb':{}} | DynamoDbChange
          {'schema':{},'payload':{'contactId':'c'}} | Kafka Connect
          """)
  void anObjectWithNoKnownFieldIsRefusedWithItsEnvelope(String text, String advice) {
    assertUndecodable(() -> read(Contact.class, text), "none of the fields of Contact (contactId)");
    assertUndecodable(() -> read(Built.class, text), advice);
    assertUndecodable(() -> read(Bean.class, text.replace("'secret':", "'x':")), advice);
  }

  @Test
  void anEventBridgeEventIsRefusedThoughItSharesAnId() {
    assertUndecodable(
        () -> read(Call.class, "{'version':'0','id':'e','detail-type':'x','detail':{}}"),
        "EventBridge");
    assertUndecodable(
        () -> read(Call.class, "{'detail-type':'x','id':'e','detail':{}}"), "EventBridge");
  }

  @JsonIdentityInfo(generator = ObjectIdGenerators.IntSequenceGenerator.class)
  static class Identified {
    public String contactId;
  }

  static class Outer {
    public Inner inner;
    public Exception error;
    public Identified identified;
    @JsonMerge public Bean merged = new Bean();

    @JsonDeserialize(using = ByCodec.class)
    public Contact custom;

    @SuppressWarnings("ClassCanBeStatic")
    class Inner {
      public String x;

      public Inner() {}
    }
  }

  static class ByCodec extends JsonDeserializer<Contact> {
    @Override
    public Contact deserialize(JsonParser parser, DeserializationContext context)
        throws IOException {
      return parser.getCodec().treeToValue(parser.readValueAsTree(), Contact.class);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"'contact_id':'c'", "'contactId':'c','contact_id':'other'"})
  void jacksonsOtherWaysOfBindingStillWork(String fields) throws Exception {
    Outer outer =
        read(
            Outer.class,
            "{'inner':{'x':'y'},'error':{'message':'boom'},'identified':{'@id':1,#},'merged':{#},'custom':{#}}"
                .replace("#", fields));

    assertThat(List.of(outer.inner.x, outer.error.getMessage())).containsExactly("y", "boom");
    assertThat(
            List.of(outer.identified.contactId, outer.merged.contactId, outer.custom.contactId()))
        .containsOnly("c");
  }

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "eventType", defaultImpl = Other.class)
  interface WithDefault {}

  record Other(String id) implements WithDefault {}

  @Test
  void aMisspeltTypeIdDoesNotFallToTheDefault() throws Exception {
    assertThat(read(WithDefault.class, "{'id':'1'}")).isEqualTo(new Other("1"));
    assertUndecodable(
        () -> read(WithDefault.class, "{'id':'1','event_type':'a'}"), "spelt exactly eventType");
  }

  @Test
  void aCopyOfAMapperLeavesTheOriginalAlone() throws Exception {
    ObjectMapper mapper = Decoders.mapper();
    Decoder<Bean> original = Decoders.json(mapper, Bean.class);
    Decoders.json(
        mapper.copy().setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE), Bean.class);

    assertThat(original.decode(json("{'id':'i','contact_id':'c'}")).contactId).isEqualTo("c");
  }

  @Test
  void objectsThatAreMeantAreNotRefused() throws Exception {
    assertThat(read(Contact.class, "{}")).isEqualTo(new Contact(null));
    assertThat(read(Bean.class, "{'secret':1}").id).isNull();
    assertThat(read(Open.class, "{'x':1}").rest).containsKey("x");
    assertThat(read(Flat.class, "{'contactId':'c'}").inner.contactId).isEqualTo("c");
  }

  @Test
  void aStreamOfMixedTypesOptsOutForItsOwnTypeOnly() throws Exception {
    Decoder<Call> calls = Decoders.json(Decoders.mapperForMixedTypes(Call.class), Call.class);

    assertThat(calls.decode(json("{'ping':1}")).id()).isNull();
    assertThat(calls.decode(json("{'ping':1,'ID':'i'}")).id()).isEqualTo("i");
    assertUndecodable(
        () ->
            Decoders.json(Decoders.mapperForMixedTypes(Call.class), Contact.class)
                .decode(json("{'ping':1}")),
        "none of the fields");
  }

  @Test
  void anAdjustedMapperKeepsWeirsChecksAndIsNotShared() throws Exception {
    ObjectMapper mapper =
        Decoders.mapper().setPropertyNamingStrategy(PropertyNamingStrategies.LOWER_DOT_CASE);
    Decoder<Counted> decoder = Decoders.json(mapper, Counted.class);

    assertThat(decoder.decode(json("{'call.count':2.0}")).callCount()).isEqualTo(2);
    assertUndecodable(() -> decoder.decode(json("{'call.count':2.5}")), "expected int");
    assertUndecodable(() -> read(Counted.class, "{'call.count':2}"), "none of the fields");
  }

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
  @JsonSubTypes(@JsonSubTypes.Type(value = Link.class, name = "link"))
  interface Node {}

  record Link(Node nextNode, String userName) implements Node {}

  @Test
  void onlyObjectsWithSuchNamesCountTowardsTheDepthWhereverTheirTypeIdStands() throws Exception {
    String last = "{'type':'link','user_name':'u'}" + "}".repeat(40);

    assertThat(read(Node.class, "{'type':'link','nextNode':".repeat(40) + last)).isNotNull();
    assertUndecodable(
        () -> read(Node.class, "{'x':1,'type':'link','next_node':".repeat(40) + last),
        "outer 32 objects");
  }

  @Test
  void namesAreRespeltDownToAStatedDepth() throws Exception {
    IntFunction<Callable<Chain>> chain =
        depth ->
            () -> read(Chain.class, "{'next_link':".repeat(depth) + "null" + "}".repeat(depth));

    assertThat(chain.apply(32).call().nextLink()).isNotNull();
    assertUndecodable(chain.apply(33)::call, "outer 32 objects");
  }
}
