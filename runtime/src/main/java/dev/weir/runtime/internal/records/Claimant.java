package dev.weir.runtime.internal.records;

import org.jspecify.annotations.Nullable;

/** What a record's claim is made from. */
public record Claimant(String id, @Nullable String businessKey) {}
