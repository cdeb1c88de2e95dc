/** MariaDB and MySQL as sources. */
@NullMarked
package dev.tidemark.database.mariadb;

import org.jspecify.annotations.NullMarked;
