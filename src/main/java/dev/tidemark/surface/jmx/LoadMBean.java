package dev.tidemark.surface.jmx;

import org.jspecify.annotations.Nullable;

/** {@code tidemark:type=Load,name=<load>}. */
public interface LoadMBean extends Operations {
    String reloadRunId(@Named("runId") long runId);

    String skip(@Named("runId") long runId);

    String refresh();

    String moveBatch();

    String reset();

    /** Sets a setting of this load, such as {@code batch_size}; empty text clears it. */
    String set(@Named("setting") String setting, @Named("value") String value);

    String getKind();

    String getState();

    boolean isStale();

    @Nullable
    String getSucceededAt();

    String getPosition();

    long getBacklog();
}
