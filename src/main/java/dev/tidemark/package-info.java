/** What every layer shares: failures, and the wording of numbers and times. */
@NullMarked
package dev.tidemark;

import org.jspecify.annotations.NullMarked;
