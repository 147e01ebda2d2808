package dev.weir.runtime.internal.json;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.databind.exc.InvalidFormatException;
import dev.weir.runtime.internal.classpath.ClassPathFault;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Jackson drops what the creator of a map's key throws, and calls the key invalid. Calling the
 * creator again is the only way to learn whether a class was missing.
 */
final class MapKeyFaults {
  private MapKeyFaults() {}

  /** Returns the fault of the class path for which a key was refused, if there is one. */
  static @Nullable Throwable ofClassPath(Exception e) {
    if (e instanceof InvalidFormatException invalid
        && invalid.getValue() instanceof String key
        && String.valueOf(invalid.getOriginalMessage()).startsWith("Cannot deserialize Map key")) {
      for (Executable creator : creatorsOf(invalid.getTargetType())) {
        Throwable fault = faultOf(creator, key);
        if (fault != null) {
          return fault;
        }
      }
    }
    return null;
  }

  private static List<Executable> creatorsOf(Class<?> type) {
    List<Executable> creators = new ArrayList<>(List.of(type.getDeclaredConstructors()));
    for (Method method : type.getDeclaredMethods()) {
      if (Modifier.isStatic(method.getModifiers())
          && (method.isAnnotationPresent(JsonCreator.class)
              || List.of("valueOf", "fromString").contains(method.getName()))) {
        creators.add(method);
      }
    }
    creators.removeIf(
        creator ->
            creator.getParameterCount() != 1
                || !creator.getParameterTypes()[0].isAssignableFrom(String.class)
                || !creator.trySetAccessible());
    return creators;
  }

  private static @Nullable Throwable faultOf(Executable creator, String key) {
    try {
      Object unused =
          creator instanceof Constructor<?> constructor
              ? constructor.newInstance(key)
              : ((Method) creator).invoke(null, key);
      return null;
    } catch (ReflectiveOperationException | LinkageError thrown) {
      return ClassPathFault.behind(thrown);
    }
  }
}
