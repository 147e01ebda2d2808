/** Handlers whose libraries work in the transaction that claims the record. */
@NullMarked
package dev.weir.samples.joining;

import org.jspecify.annotations.NullMarked;
