/** Binds JSON to a user's type with Jackson, and refuses what Jackson would misread. */
@NullMarked
package dev.weir.runtime.internal.json;

import org.jspecify.annotations.NullMarked;
