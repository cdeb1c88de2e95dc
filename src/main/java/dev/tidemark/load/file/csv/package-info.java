/** Reads a CSV file as people save it, and hands its values to COPY. It never guesses what a value means. */
@NullMarked
package dev.tidemark.load.file.csv;

import org.jspecify.annotations.NullMarked;
