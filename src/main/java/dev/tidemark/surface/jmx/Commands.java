package dev.tidemark.surface.jmx;

import java.util.List;

/** The command line, run inside the daemon. */
@FunctionalInterface
public interface Commands {
    /** Gives what the command printed, or throws that as a {@link dev.tidemark.Failure}. */
    String run(List<String> words);
}
