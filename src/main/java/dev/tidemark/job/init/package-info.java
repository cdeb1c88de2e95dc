/** Writes a first configuration: {@code tidemark init}. */
@NullMarked
package dev.tidemark.job.init;

import org.jspecify.annotations.NullMarked;
