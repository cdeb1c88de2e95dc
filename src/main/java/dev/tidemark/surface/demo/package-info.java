/** The demo: a sample business, and a few nights of the worked example on it. */
@NullMarked
package dev.tidemark.surface.demo;

import org.jspecify.annotations.NullMarked;
