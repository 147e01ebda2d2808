package dev.weir.runtime.internal.records;

import dev.weir.Decoder;
import dev.weir.runtime.LogEvent;
import dev.weir.runtime.internal.decode.BytesDecoder;
import dev.weir.runtime.internal.decode.CloudWatchLogsDecoder;
import dev.weir.runtime.internal.decode.TextDecoder;
import dev.weir.runtime.internal.json.JsonDecoder;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.HashMap;
import java.util.Map;

/**
 * Picks a decoder by a handler's payload type. Jackson could resolve the type, but then handlers of
 * bytes and text would load it, and it takes an unresolved type for {@code Object}.
 */
public final class DefaultDecoder {
  private DefaultDecoder() {}

  /**
   * Returns the decoder for the first type argument that a subclass gives its generic base.
   *
   * @throws IllegalStateException if the subclass does not fix that argument
   */
  @SuppressWarnings("unchecked") // The caller's T is the argument that is resolved here.
  public static <T> Decoder<T> forSubclass(Class<?> subclass, Class<?> genericBase) {
    Type payload = knownArguments(subclass, genericBase).get(genericBase.getTypeParameters()[0]);
    if (payload == null) {
      throw new IllegalStateException(
          "The payload type of "
              + subclass.getName()
              + " is not known at run time. Name it, as in \"extends "
              + genericBase.getSimpleName()
              + "<Booking>\", or pass a decoder to the constructor");
    }
    return payload instanceof Class<?> plain
        ? forClass((Class<T>) plain)
        : JsonDecoder.ofTypeArgument(subclass, genericBase);
  }

  /** Returns the decoder for a payload type that has no type arguments. */
  @SuppressWarnings("unchecked") // Each decoder is for the class that picks it.
  public static <T> Decoder<T> forClass(Class<T> payload) {
    if (payload.equals(byte[].class)) {
      return (Decoder<T>) new BytesDecoder();
    }
    if (payload.equals(String.class)) {
      return (Decoder<T>) new TextDecoder();
    }
    if (payload.equals(LogEvent.class)) {
      return (Decoder<T>) new CloudWatchLogsDecoder();
    }
    return JsonDecoder.of(payload);
  }

  /** Returns those type parameters of the base that the subclass fixes in full. */
  private static Map<Type, Type> knownArguments(Class<?> subclass, Class<?> base) {
    Map<Type, Type> known = Map.of();
    for (Class<?> type = subclass; !base.equals(type); type = type.getSuperclass()) {
      if (type == null) {
        throw new IllegalArgumentException(subclass + " does not extend " + base);
      }
      Map<Type, Type> inherited = new HashMap<>();
      if (type.getGenericSuperclass() instanceof ParameterizedType parent) {
        Type[] parameters = ((Class<?>) parent.getRawType()).getTypeParameters();
        Type[] arguments = parent.getActualTypeArguments();
        for (int i = 0; i < arguments.length; i++) {
          if (allKnown(known, arguments[i])) {
            inherited.put(parameters[i], known.getOrDefault(arguments[i], arguments[i]));
          }
        }
      }
      known = inherited;
    }
    return known;
  }

  private static boolean allKnown(Map<Type, Type> known, Type... types) {
    for (Type type : types) {
      if ((type instanceof TypeVariable<?> && !known.containsKey(type))
          || (type instanceof ParameterizedType generic
              && !allKnown(known, generic.getActualTypeArguments()))
          || (type instanceof GenericArrayType array
              && !allKnown(known, array.getGenericComponentType()))
          || (type instanceof WildcardType wildcard
              && !allKnown(known, wildcard.getUpperBounds()))) {
        return false;
      }
    }
    return true;
  }
}
