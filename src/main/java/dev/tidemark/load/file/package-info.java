/** File loads: each file that lands in a folder becomes one batch and one run ID. */
@NullMarked
package dev.tidemark.load.file;

import org.jspecify.annotations.NullMarked;
