package dev.weir.styles;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Compares models field by field, as a bean has no equals, and that of a record fails on bytes. */
final class Differences {
  private final Map<String, String> found = new LinkedHashMap<>();

  private Differences() {}

  /** Returns what differs, by the path of the field. A scale, an offset and a zero's sign count. */
  static Map<String, String> between(Object sent, Object read) {
    Differences differences = new Differences();
    differences.compare("", sent, read);
    return differences.found;
  }

  private void compare(String path, Object sent, Object read) {
    if (sent instanceof List<?> left
        && read instanceof List<?> right
        && left.size() == right.size()) {
      for (int i = 0; i < left.size(); i++) {
        compare(path, left.get(i), right.get(i));
      }
    } else if (isModel(sent) && read != null && sent.getClass() == read.getClass()) {
      for (Field field : sent.getClass().getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers())) {
          compare(
              (path.isEmpty() ? "" : path + ".") + field.getName(),
              get(field, sent),
              get(field, read));
        }
      }
    } else if (!Objects.deepEquals(sent, read)) {
      found.putIfAbsent(path, "sent " + sent + ", read " + read);
    }
  }

  private static boolean isModel(Object value) {
    return value != null
        && !(value instanceof Enum)
        && value.getClass().getName().startsWith("dev.weir.");
  }

  private static Object get(Field field, Object owner) {
    try {
      field.setAccessible(true);
      return field.get(owner);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }
}
