/** Loads that read by time, from a mark. */
@NullMarked
package dev.tidemark.load.window;

import org.jspecify.annotations.NullMarked;
