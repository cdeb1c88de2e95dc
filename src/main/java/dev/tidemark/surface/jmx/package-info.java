/** Builds and serves the Camel routes. The only package with Camel code. */
@NullMarked
package dev.tidemark.surface.jmx;

import org.jspecify.annotations.NullMarked;
