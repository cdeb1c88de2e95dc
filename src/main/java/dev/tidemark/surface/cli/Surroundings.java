package dev.tidemark.surface.cli;

import dev.tidemark.job.Parts;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;

/**
 * All that a command takes from outside its arguments.
 *
 * @param folder where relative paths on the command line start
 * @param terminal whether {@code err} is one, so that it can show a progress bar
 */
public record Surroundings(
        Parts parts,
        Path folder,
        Map<String, String> environment,
        Clock clock,
        PrintWriter out,
        PrintWriter err,
        boolean terminal) {}
