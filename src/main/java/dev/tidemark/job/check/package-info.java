/** Finds what would make a run fail, before one does: {@code tidemark check}. */
@NullMarked
package dev.tidemark.job.check;

import org.jspecify.annotations.NullMarked;
