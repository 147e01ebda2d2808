package dev.weir.runtime.internal.json;

import com.fasterxml.jackson.databind.AnnotationIntrospector;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.deser.AbstractDeserializer;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBase;
import com.fasterxml.jackson.databind.deser.DefaultDeserializationContext;
import com.fasterxml.jackson.databind.deser.SettableBeanProperty;
import com.fasterxml.jackson.databind.deser.ValueInstantiator;
import com.fasterxml.jackson.databind.deser.impl.UnsupportedTypeDeserializer;
import com.fasterxml.jackson.databind.deser.std.ContainerDeserializerBase;
import com.fasterxml.jackson.databind.deser.std.ReferenceTypeDeserializer;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.jsontype.NamedType;
import com.fasterxml.jackson.databind.jsontype.TypeDeserializer;
import com.fasterxml.jackson.databind.jsontype.impl.TypeNameIdResolver;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.databind.util.ClassUtil;
import dev.weir.runtime.DynamoDbChange;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Looks at a payload's type once, so that one which cannot work is refused before a record comes.
 */
final class TypeSurvey {
  static final String IF_NOT_YOURS =
      "For a class that is not yours, put that on a mix-in, or write a deserializer; add it to Decoders.mapper(), and pass that to Decoders.json.";
  static final String MAKE_IT_SETTABLE =
      "Give it a setter or @JsonProperty, or give the class @JsonAutoDetect(fieldVisibility = ANY). A builder needs @JsonPOJOBuilder(withPrefix = \"\").";

  /** A type that would be misread, wherever it stands. */
  static final class Refusal extends IllegalStateException {
    private static final long serialVersionUID = 1L;

    Refusal(String message) {
      super(message);
    }
  }

  private final DeserializationConfig config;
  private final DeserializationContext context;
  private final Set<JavaType> seen = new HashSet<>();
  private final List<String> warnings = new ArrayList<>();

  TypeSurvey(ObjectMapper mapper) {
    config = mapper.getDeserializationConfig();
    context =
        ((DefaultDeserializationContext) mapper.getDeserializationContext())
            .createDummyInstance(config);
  }

  /** Refuses a payload type that cannot be read, and warns of such types inside it. */
  void check(JavaType payload) {
    visit(payload, null, null);
    if (!warnings.isEmpty()) {
      String message =
          "A record that has one of these cannot be decoded. "
              + String.join(" ", warnings)
              + " "
              + IF_NOT_YOURS;
      System.out.println(
          "{\"level\":\"WARN\",\"logger\":\"weir\",\"message\":" + new TextNode(message) + "}");
    }
  }

  /** Returns whether no record at all could give a value of the type. */
  boolean cannotRead(JavaType type) {
    try {
      // It is the record that names an abstract class as its subtype.
      return !(type.isAbstract() && context.getFactory().findTypeDeserializer(config, type) != null)
          && faultOf(context.findNonContextualValueDeserializer(type)) != null;
    } catch (JsonMappingException withoutItsTypeArguments) {
      return false;
    }
  }

  /** The place is null for the payload itself, and for the elements of one that is a list. */
  private void visit(JavaType type, @Nullable AnnotatedMember member, @Nullable String place) {
    String fault = null;
    try {
      if (type.getValueHandler() == null && seen.add(type)) {
        fault = look(type, member, place);
      }
    } catch (JsonMappingException e) {
      fault = e.getOriginalMessage() + ".";
    } catch (LinkageError | TypeNotPresentException brokenJar) {
      return; // That is an outage, once a record needs the class.
    }
    if (fault != null && place == null) {
      throw new Refusal(
          "Weir cannot decode " + type.toCanonical() + ": " + fault + " " + IF_NOT_YOURS);
    } else if (fault != null) {
      warnings.add(type.toCanonical() + ", " + place + ": " + fault);
    }
  }

  private @Nullable String look(
      JavaType type, @Nullable AnnotatedMember member, @Nullable String place)
      throws JsonMappingException {
    JsonDeserializer<?> found = context.findNonContextualValueDeserializer(type);
    TypeDeserializer typeIds =
        type.getTypeHandler() != null
            ? type.getTypeHandler()
            : context.getFactory().findTypeDeserializer(config, type);
    if (typeIds != null) {
      boolean hasSubtypes = false;
      for (NamedType subtype :
          config.getSubtypeResolver().collectAndResolveSubtypesByTypeId(config, member, type)) {
        if (!type.hasRawClass(subtype.getType()) && type.isTypeOrSuperTypeOf(subtype.getType())) {
          hasSubtypes = true;
          visit(
              config.constructSpecializedType(type, subtype.getType()),
              null,
              "a subtype of " + type.getRawClass().getName());
        }
      }
      boolean byName = typeIds.getTypeIdResolver() instanceof TypeNameIdResolver;
      if (hasSubtypes || !byName || typeIds.hasDefaultImpl()) {
        lookInside(
            type, found, member, place == null ? "in " + type.getRawClass().getName() : place);
        return null;
      }
    }
    String fault = faultOf(found);
    if (fault == null) {
      lookInside(type, found, member, place);
    }
    return fault;
  }

  /** It stops at a deserializer of the user's, which may read anything in any way. */
  private void lookInside(
      JavaType type,
      JsonDeserializer<?> found,
      @Nullable AnnotatedMember member,
      @Nullable String place) {
    if (found instanceof ContainerDeserializerBase || found instanceof ReferenceTypeDeserializer) {
      visit(type.getContentType(), member, place);
    } else if (type.hasRawClass(DynamoDbChange.class)) {
      visit(type.containedTypeOrUnknown(0), null, place);
    } else if (unwrapped(found) instanceof BeanDeserializerBase bean) {
      AnnotationIntrospector annotations = config.getAnnotationIntrospector();
      ValueInstantiator creators = bean.getValueInstantiator();
      JavaType delegate =
          creators.canCreateUsingDelegate()
              ? creators.getDelegateType(config)
              : creators.getArrayDelegateType(config);
      if (delegate != null) {
        visit(delegate, null, "for the creator of " + type.getRawClass().getName());
        if (!creators.canCreateFromObjectWith()) {
          return;
        }
      }
      for (Iterator<SettableBeanProperty> each = bean.properties(); each.hasNext(); ) {
        SettableBeanProperty property = each.next();
        AnnotatedMember field = property.getMember();
        if (field != null
            && annotations.findDeserializer(field) == null
            && annotations.findDeserializationConverter(field) == null
            && annotations.findDeserializationContentConverter(field) == null
            && !ClassUtil.isNonStaticInnerClass(property.getType().getRawClass())) {
          visit(
              property.getType(),
              field,
              "in " + type.getRawClass().getName() + "." + property.getName());
        }
      }
    }
  }

  private static @Nullable String faultOf(JsonDeserializer<?> found) {
    JsonDeserializer<?> plain = unwrapped(found);
    if (plain instanceof UnsupportedTypeDeserializer) {
      return "Jackson needs a module for it.";
    }
    if (plain instanceof AbstractDeserializer) {
      return "it is abstract. Give it @JsonTypeInfo and @JsonSubTypes, or @JsonDeserialize(as = ...).";
    }
    if (!(plain instanceof BeanDeserializerBase bean)) {
      return null;
    }
    ValueInstantiator creators = bean.getValueInstantiator();
    boolean takesArguments =
        creators.canCreateFromObjectWith()
            || creators.canCreateUsingDelegate()
            || creators.canCreateUsingArrayDelegate()
            || creators.canCreateFromString()
            || creators.canCreateFromInt()
            || creators.canCreateFromLong()
            || creators.canCreateFromDouble()
            || creators.canCreateFromBoolean()
            || creators.canCreateFromBigInteger()
            || creators.canCreateFromBigDecimal();
    if (!takesArguments && !creators.canCreateUsingDefault()) {
      return "Jackson cannot construct it. " + BindingFaults.GIVE_IT_A_CREATOR;
    }
    return !takesArguments
            && found instanceof FieldCheck check
            && check.names.properties.isEmpty()
            && !check.names.unsettable.isEmpty()
        ? "Jackson sets none of the fields of "
            + check.names.type.getSimpleName()
            + ", such as "
            + check.names.unsettable.values().iterator().next()
            + ". "
            + MAKE_IT_SETTABLE
        : null;
  }

  private static JsonDeserializer<?> unwrapped(JsonDeserializer<?> found) {
    return found instanceof FieldCheck check ? check.getDelegatee() : found;
  }
}
