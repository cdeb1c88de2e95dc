/** Builds and serves the Camel routes. The only package with Camel code. */
@NullMarked
package dev.tidemark.route;

import org.jspecify.annotations.NullMarked;
