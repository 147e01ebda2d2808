package dev.weir.runtime.internal.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;

/** What counts as a business key, for markers and claims alike. */
public final class BusinessKey {
  private BusinessKey() {}

  /** Returns the handler's answer, or null if the record must go by its id. */
  public static @Nullable String usable(@Nullable String key) {
    // Keys with lone surrogates could differ and still have the same bytes.
    return key != null && !key.isBlank() && new String(key.getBytes(UTF_8), UTF_8).equals(key)
        ? key
        : null;
  }
}
