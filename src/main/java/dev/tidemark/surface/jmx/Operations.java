package dev.tidemark.surface.jmx;

import org.jspecify.annotations.Nullable;

/** What the MBeans of jobs and of loads both offer. An operation gives what its command prints; empty text leaves an argument out. */
public interface Operations {
    /** Queues a run, and returns at once. */
    String run();

    /** Queues a reload, and returns at once. */
    String reload(@Named("from") String from, @Named("before") String before);

    String plan();

    String verify();

    String repair();

    int getQueuedRuns();

    /** Of the last run: running, succeeded, failed, interrupted or never. */
    String getLastState();

    @Nullable
    String getLastStartedAt();

    long getLastRowsWritten();

    @Nullable
    String getLastError();
}
