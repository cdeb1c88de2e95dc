/** The command line: each command parses, sends one request and prints. */
@NullMarked
package dev.tidemark.surface.cli;

import org.jspecify.annotations.NullMarked;
