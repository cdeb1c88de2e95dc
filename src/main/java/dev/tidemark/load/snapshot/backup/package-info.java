/** The files that back a posting up, as {@code docs/backup-format.md} describes them. Nothing here knows a database. */
@NullMarked
package dev.tidemark.load.snapshot.backup;

import org.jspecify.annotations.NullMarked;
