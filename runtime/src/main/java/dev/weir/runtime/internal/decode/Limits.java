package dev.weir.runtime.internal.decode;

import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;

/** The limits that the built-in decoders share. */
public final class Limits {
  static final int MAX_INFLATED_BYTES = 64 << 20;
  static final int MAX_PARTS = 100_000;

  /** Low enough to bind a recursive type on a 1 MB stack, the smallest default of a 64-bit JVM. */
  static final int MAX_DEPTH = 250;

  /** From this size on a payload may exhaust the heap by itself. */
  static final int LARGE_BYTES = 1 << 20;

  private Limits() {}

  public static JsonFactoryBuilder jsonFactory() {
    return new JsonFactoryBuilder()
        .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
        .streamReadConstraints(
            StreamReadConstraints.builder()
                .maxNestingDepth(MAX_DEPTH)
                .maxStringLength(MAX_INFLATED_BYTES)
                .build());
  }

  /** Blames a large payload for the error. A small one only met a full heap, so it is rethrown. */
  public static UndecodableException tooLargeForHeap(int bytes, OutOfMemoryError error) {
    if (bytes < LARGE_BYTES) {
      throw error;
    }
    return new UndecodableException(
        "the payload of " + bytes + " bytes is too large for the heap", error);
  }
}
