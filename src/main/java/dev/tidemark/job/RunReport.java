package dev.tidemark.job;

import dev.tidemark.control.Counts;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a run did, or in a preview would do.
 *
 * @param id the row of {@code tidemark.runs}; 0 for a preview
 * @param state succeeded, failed or interrupted
 */
public record RunReport(
        long id,
        String name,
        String verb,
        String state,
        LocalDate date,
        double seconds,
        List<StepReport> steps,
        @Nullable String error,
        int exitCode) {

    /**
     * One step of the run.
     *
     * @param state succeeded, failed, skipped, or done when an earlier attempt finished it
     * @param results what the step has to show: the pieces that it would run, or the outcome of a comparison
     */
    public record StepReport(
            String name,
            String state,
            int batches,
            Counts rows,
            double seconds,
            List<Object> results,
            @Nullable String error) {}

    public boolean succeeded() {
        return error == null;
    }
}
