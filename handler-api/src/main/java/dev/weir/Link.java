package dev.weir;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One exception of a cause chain. */
record Link(Throwable error) {
  /** A cause chain can be a cycle. */
  private static final int MAX_DEPTH = 32;

  /** Returns the failure and its causes, outermost first. */
  static List<Link> chainOf(Throwable failure) {
    List<Link> chain = new ArrayList<>();
    for (Throwable e = failure; e != null && chain.size() < MAX_DEPTH; e = causeOf(e)) {
      chain.add(new Link(e));
    }
    return chain;
  }

  private static @Nullable Throwable causeOf(Throwable error) {
    Throwable cause = error.getCause();
    // Some drivers give a batch's reason only as its next exception. After an exception that has a
    // state, the next ones are consequences, such as "the transaction is aborted".
    return cause == null && error instanceof SQLException sql && sql.getSQLState() == null
        ? sql.getNextException()
        : cause;
  }

  /** Whether its class or a superclass has the simple name, which shading a jar leaves alone. */
  boolean isA(String simpleName) {
    return hasName(simpleName::equals);
  }

  boolean hasName(Predicate<String> simpleName) {
    for (Class<?> type = error.getClass(); type != Throwable.class; type = type.getSuperclass()) {
      if (simpleName.test(type.getSimpleName())) {
        return true;
      }
    }
    return false;
  }

  /** Returns what a chain of public getters gives, or null if one of them is missing. */
  @Nullable Object get(String... getters) {
    Object value = error;
    try {
      for (int i = 0; i < getters.length && value != null; i++) {
        value = value.getClass().getMethod(getters[i]).invoke(value);
      }
      return value;
    } catch (ReflectiveOperationException noSuchGetter) {
      return null;
    }
  }

  /** Returns whether its class lies in or below a package that ends so, shaded or not. */
  boolean isFrom(String packageEnd) {
    return error.getClass().getName().contains(packageEnd + ".");
  }

  /** Looks at the start of the message only, because the rest may quote a payload. */
  boolean says(String... openings) {
    String message = Objects.requireNonNullElse(error.getMessage(), "");
    for (String opening : openings) {
      if (message.regionMatches(true, 0, opening, 0, opening.length())) {
        return true;
      }
    }
    return false;
  }
}
