package dev.tidemark.surface.jmx;

import org.jspecify.annotations.Nullable;

/** {@code tidemark:type=Load,name=<load>}. */
public interface LoadMBean extends Operations {
    String reloadRunId(@Named("runId") long runId);

    String skip(@Named("runId") long runId);

    String refresh();

    String moveBatch();

    String restore(@Named("path") String path);

    String adopt(@Named("mark") String mark, @Named("throughRunId") String throughRunId);

    String installCapture();

    String removeCapture();

    String makeBackfill(@Named("where") String where, @Named("orderBy") String orderBy);

    String backfillStatus();

    String cancelBackfill();

    String reset();

    /** Sets a setting of this load, such as {@code batch_size}; empty text clears it. */
    String set(@Named("setting") String setting, @Named("value") String value);

    String getKind();

    String getState();

    boolean isStale();

    @Nullable
    String getSucceededAt();

    String getPosition();

    /** Null while the load cannot be inspected. */
    @Nullable
    Long getBacklog();
}
