/** Builds and serves the Camel routes. The only package with Camel code. */
@NullMarked
package dev.tidemark.daemon;

import org.jspecify.annotations.NullMarked;
