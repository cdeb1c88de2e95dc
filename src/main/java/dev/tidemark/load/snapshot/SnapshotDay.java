package dev.tidemark.load.snapshot;

import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * One date of a snapshot load's calendar.
 *
 * @param postings how many it has, skipped ones included
 * @param runId that of the posting that {@code _latest} shows
 * @param rows that posting's
 */
public record SnapshotDay(
        LocalDate date,
        State state,
        long postings,
        @Nullable Long runId,
        long rows) {
    public enum State {
        POSTED,
        /** Its latest posting is under half the size of the one before. */
        SHRANK,
        /** Every posting that it has was set aside. */
        SKIPPED,
        MISSED,
        /** It has no posting and needs none: it is before the first, not over yet, or not among the load's days. */
        NOT_DUE
    }
}
