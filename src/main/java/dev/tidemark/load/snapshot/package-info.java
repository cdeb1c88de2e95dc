/** Snapshot loads: each run appends a posting, backs it up, and rotates old backups away. */
@NullMarked
package dev.tidemark.load.snapshot;

import org.jspecify.annotations.NullMarked;
