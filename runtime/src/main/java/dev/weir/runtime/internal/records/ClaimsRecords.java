package dev.weir.runtime.internal.records;

import java.util.List;
import java.util.Set;

/** A handler that finds its duplicates itself, and so has business keys without a store. */
public interface ClaimsRecords {
  /** Returns those whose claims are committed. It claims nothing, and waits for no transaction. */
  Set<Claimant> findClaimed(List<Claimant> records) throws Exception;
}
