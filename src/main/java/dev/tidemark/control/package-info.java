/** Tidemark's own tables: runs, deliveries, overrides, settings, events and locks. */
@NullMarked
package dev.tidemark.control;

import org.jspecify.annotations.NullMarked;
