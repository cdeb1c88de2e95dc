package dev.tidemark.benchmark;

/**
 * How long some work took, and how much write-ahead log the server made meanwhile.
 *
 * @param bestOf the number of timings of which this was the shortest
 */
public record Timing(double seconds, long walBytes, int bestOf) {
    public Timing(double seconds, long walBytes) {
        this(seconds, walBytes, 1);
    }
}
