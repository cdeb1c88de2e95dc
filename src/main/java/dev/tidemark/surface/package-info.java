/** The ways in: the command line, JMX and HTTP. */
@NullMarked
package dev.tidemark.surface;

import org.jspecify.annotations.NullMarked;
