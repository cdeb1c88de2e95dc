package dev.tidemark.benchmark;

/** What Tidemark is timed beside. */
public record Baseline(String name, boolean imitation, Timing timing) {
    /** The tool itself, or a plain script that stands for nothing else. */
    public static Baseline real(String name, Timing timing) {
        return new Baseline(name, false, timing);
    }

    /** Our own code or SQL that follows another tool's method. The report says so. */
    public static Baseline imitation(String name, Timing timing) {
        return new Baseline(name, true, timing);
    }
}
