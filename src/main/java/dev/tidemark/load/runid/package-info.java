/** Run-ID loads: satellites, hubs, links and appends whose history depends only on what was staged. */
@NullMarked
package dev.tidemark.load.runid;

import org.jspecify.annotations.NullMarked;
