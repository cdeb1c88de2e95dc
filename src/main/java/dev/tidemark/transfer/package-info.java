/** Streams rows, and makes a table agree with a set of rows. */
@NullMarked
package dev.tidemark.transfer;

import org.jspecify.annotations.NullMarked;
