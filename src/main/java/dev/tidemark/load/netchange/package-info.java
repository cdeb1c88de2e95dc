/** Net-change loads: triggers queue the keys of changed parents, and a run makes every export agree for those keys. */
@NullMarked
package dev.tidemark.load.netchange;

import org.jspecify.annotations.NullMarked;
