/** The daemon's HTTP server: who may ask, and what each path answers. */
@NullMarked
package dev.tidemark.surface.http;

import org.jspecify.annotations.NullMarked;
