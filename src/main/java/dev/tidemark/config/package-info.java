/** Reads the configuration file, and knows its lines and columns. */
@NullMarked
package dev.tidemark.config;

import org.jspecify.annotations.NullMarked;
