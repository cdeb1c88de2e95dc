/** What the kinds of load have in common. Each kind has a package below this one. */
@NullMarked
package dev.tidemark.load;

import org.jspecify.annotations.NullMarked;
