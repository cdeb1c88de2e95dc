/** Jobs and their steps, and the state of a run as it passes through the routes. */
@NullMarked
package dev.tidemark.job;

import org.jspecify.annotations.NullMarked;
