/** Loads that make a target equal to its source on every run. */
@NullMarked
package dev.tidemark.load.mirror;

import org.jspecify.annotations.NullMarked;
