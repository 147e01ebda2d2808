package dev.weir.runtime.internal.policy;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What the parking store knows of a record that has failed there.
 *
 * @param arrival when it reached the stream
 * @param waitingSince when it was parked, or when a record of its key last got through if later
 * @param unknownSince when it first failed in the store for an unknown cause, if it has
 * @param suspectsBefore how many of its key's suspects were dead-lettered since one was handled
 * @param giveUpAfter the option, or less if its key is full
 */
public record ParkedRecord(
    Instant arrival,
    Instant parkedAt,
    Instant waitingSince,
    @Nullable Instant unknownSince,
    int suspectsBefore,
    Duration giveUpAfter) {}
