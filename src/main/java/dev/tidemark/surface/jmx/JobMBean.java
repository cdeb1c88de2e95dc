package dev.tidemark.surface.jmx;

import org.jspecify.annotations.Nullable;

/** {@code tidemark:type=Job,name=<job>}. */
public interface JobMBean extends Operations {
    String pause();

    String resume();

    String setOverride(@Named("from") String from, @Named("before") String before, @Named("reason") String reason);

    String listOverrides();

    String clearOverrides();

    /** {@code run --resume}. */
    String resumeRun();

    boolean isPaused();

    String[] getSchedule();

    @Nullable
    String getNextTick();
}
