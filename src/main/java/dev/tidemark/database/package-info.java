/** Connections, the catalogue, identifiers and the private PostgreSQL. */
@NullMarked
package dev.tidemark.database;

import org.jspecify.annotations.NullMarked;
