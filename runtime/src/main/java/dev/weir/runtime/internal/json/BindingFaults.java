package dev.weir.runtime.internal.json;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.InputCoercionException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.exc.InvalidDefinitionException;
import com.fasterxml.jackson.databind.exc.InvalidNullException;
import com.fasterxml.jackson.databind.exc.InvalidTypeIdException;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.exc.PropertyBindingException;
import com.fasterxml.jackson.databind.exc.ValueInstantiationException;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import dev.weir.OutageException;
import dev.weir.runtime.internal.decode.JsonFaults;
import dev.weir.runtime.internal.decode.UndecodableException;
import java.io.CharConversionException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says why JSON did not bind, naming only what the payload's type declares. */
final class BindingFaults {
  static final String REPEATED = "the field is repeated";
  static final String GIVE_IT_A_CREATOR =
      "Give it a constructor without arguments, or one with @JsonCreator. With Lombok, add @Builder and @Jacksonized. For Kotlin, add jackson-module-kotlin.";

  private static final int MAX_PATH_STEPS = 12;

  /**
   * Where binding failed, if that was in a copy of the JSON, which the payload's parser has passed.
   */
  private static final class FailedAt extends Exception {
    private static final long serialVersionUID = 1L;

    FailedAt(@Nullable JsonToken token) {
      super(found(token), null, false, false);
    }
  }

  private final ObjectMapper mapper;
  private final Map<Class<?>, Map<String, Class<?>>> declared = new ConcurrentHashMap<>();

  BindingFaults(ObjectMapper mapper) {
    this.mapper = mapper;
  }

  /** Returns the failure, which remembers the token of the innermost parser. */
  static <E extends Exception> E at(JsonParser parser, E e) {
    if (e instanceof JsonMappingException && e.getSuppressed().length == 0) {
      e.addSuppressed(new FailedAt(parser.currentToken()));
    }
    return e;
  }

  /** Jackson also blames the type for some of what one record does, which must not hold its key. */
  private boolean isOfTheType(InvalidDefinitionException e) {
    return Stream.of(e.getStackTrace())
            .anyMatch(frame -> frame.getClassName().endsWith(".DeserializerCache"))
        || (!says(e, "No fallback setter")
            && e.getType() != null
            && new TypeSurvey(mapper).cannotRead(e.getType()));
  }

  private static boolean says(Exception e, String words) {
    return e instanceof JsonMappingException fault
        && String.valueOf(fault.getOriginalMessage()).contains(words);
  }

  /** Returns the failure of the record, or throws if none would fare better. */
  UndecodableException explain(Exception e, JsonParser parser) throws InvalidDefinitionException {
    if (e instanceof InvalidDefinitionException fault && isOfTheType(fault)) {
      throw fault;
    }
    if (e instanceof TypeSurvey.Refusal || e.getCause() instanceof TypeSurvey.Refusal) {
      throw new OutageException("a type would be misread", e);
    }
    // Jackson wraps what a constructor throws, but these two say nothing about the record.
    if (e.getCause() instanceof LinkageError || e.getCause() instanceof VirtualMachineError) {
      throw (Error) e.getCause();
    }
    Throwable ofKey = MapKeyFaults.ofClassPath(e);
    if (ofKey != null) {
      throw new OutageException("a map's key needs a class that does not load or link", ofKey);
    }
    Throwable inner = e instanceof JsonMappingException && e.getCause() != null ? e.getCause() : e;
    if (inner instanceof JsonParseException || inner instanceof StreamConstraintsException) {
      return new UndecodableException(JsonFaults.describe((IOException) inner, parser), e);
    }
    List<JsonMappingException.Reference> steps =
        e instanceof JsonMappingException mapping ? mapping.getPath() : List.of();
    String found =
        e.getSuppressed().length > 0 && e.getSuppressed()[0] instanceof FailedAt inside
            ? String.valueOf(inside.getMessage())
            : found(parser.currentToken());
    Class<?> field = steps.isEmpty() ? null : typeAt(steps.get(steps.size() - 1));
    return new UndecodableException(
        "the JSON does not fit at " + path(steps) + ": " + fault(e, inner, field, found),
        e,
        thrownByPayload(e, inner),
        e instanceof InvalidTypeIdException unknown ? unknown.getTypeId() : null);
  }

  private static @Nullable Throwable thrownByPayload(Exception e, Throwable inner) {
    boolean fromJackson =
        e instanceof MismatchedInputException
            || inner instanceof JacksonException
            || inner instanceof CharConversionException;
    return fromJackson ? null : inner;
  }

  private static String fault(
      Exception e, Throwable inner, @Nullable Class<?> field, String found) {
    if (e instanceof Misfit misfit) {
      return misfit.getOriginalMessage();
    }
    if (inner instanceof InputCoercionException overflow) {
      return "the number is out of range for " + name(overflow.getTargetType());
    }
    if (says(e, "No fallback setter")) {
      return REPEATED;
    }
    if (e instanceof PropertyBindingException) {
      return "the mapper does not allow this field";
    }
    if (e instanceof InvalidTypeIdException unknown) {
      return unknown.getTypeId() == null
          ? "the type id is missing"
          : "the type id names no known subtype";
    }
    if (e instanceof InvalidDefinitionException ofType) {
      return "expected "
          + name(ofType.getType() == null ? field : ofType.getType().getRawClass())
          + ", found "
          + found;
    }
    if (e instanceof MismatchedInputException mismatch) {
      // Kotlin's module names the class that has the field, or none.
      boolean ofKotlin =
          e.getClass().getName().contains(".kotlin.") || e instanceof InvalidNullException;
      return "expected "
          + name(ofKotlin || mismatch.getTargetType() == null ? field : mismatch.getTargetType())
          + ", found "
          + found
          + (says(e, "no delegate- or property-based Creator") ? ". " + GIVE_IT_A_CREATOR : "");
    }
    String thrown = inner.getClass().getSimpleName();
    return e instanceof ValueInstantiationException refusal
        ? "creating " + name(refusal.getType().getRawClass()) + " threw " + thrown
        : "reading the value threw " + thrown;
  }

  private static String found(@Nullable JsonToken token) {
    return switch (token == null ? JsonToken.NOT_AVAILABLE : token) {
      case VALUE_NULL -> "null";
      case VALUE_STRING -> "text that is not one";
      case VALUE_NUMBER_INT -> "a whole number";
      case VALUE_NUMBER_FLOAT -> "a decimal number";
      case VALUE_TRUE, VALUE_FALSE -> "a boolean";
      case START_ARRAY -> "an array";
      case START_OBJECT -> "an object";
      case END_OBJECT -> "nothing";
      default -> "something else";
    };
  }

  private static String name(@Nullable Class<?> type) {
    return type == null ? "the declared type" : type.getSimpleName();
  }

  private String path(List<JsonMappingException.Reference> steps) {
    StringBuilder path = new StringBuilder("$");
    for (JsonMappingException.Reference step :
        steps.subList(0, Math.min(steps.size(), MAX_PATH_STEPS))) {
      if (step.getFieldName() == null) {
        path.append('[').append(step.getIndex()).append(']');
      } else {
        path.append('.').append(typeAt(step) != null ? step.getFieldName() : "*");
      }
    }
    return path.append(steps.size() > MAX_PATH_STEPS ? "..." : "").toString();
  }

  /** Returns null for a map's key or an unknown field, which are payload text. */
  private @Nullable Class<?> typeAt(JsonMappingException.Reference step) {
    Object owner = step.getFrom();
    if (owner == null || owner instanceof Map || step.getFieldName() == null) {
      return null;
    }
    Class<?> type = owner instanceof Class<?> ownerType ? ownerType : owner.getClass();
    return declared.computeIfAbsent(type, this::properties).get(step.getFieldName());
  }

  private Map<String, Class<?>> properties(Class<?> type) {
    try {
      return mapper
          .getDeserializationConfig()
          .introspect(mapper.constructType(type))
          .findProperties()
          .stream()
          .collect(
              Collectors.toMap(
                  BeanPropertyDefinition::getName, BeanPropertyDefinition::getRawPrimaryType));
    } catch (IllegalArgumentException | IllegalStateException e) {
      return Map.of(); // A type with its own deserializer need not be a sound bean.
    }
  }
}
