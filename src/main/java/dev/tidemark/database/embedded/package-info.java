/** Finds, creates, starts and stops the PostgreSQL that serves {@code warehouse: embedded}. */
@NullMarked
package dev.tidemark.database.embedded;

import org.jspecify.annotations.NullMarked;
