package dev.tidemark.load.runid;

import dev.tidemark.control.Counts;

/** Carries a change out in the target, inside a batch. */
interface Writer {
    /** Throws a {@link BadRunId} only while nothing is written. */
    Counts write(Change change, long targetRunId);
}
