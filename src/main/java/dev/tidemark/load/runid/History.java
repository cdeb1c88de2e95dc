package dev.tidemark.load.runid;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Works out the rows that staging implies for a target. It writes only temporary tables, inside a transaction. */
interface History {
    /**
     * What the target should hold.
     *
     * @param query the rows, with {@link Layout#compared}'s columns
     * @param scope the target's rows that they replace, as a condition; null when they are only added
     * @param read the run IDs whose staged rows they were worked out from
     */
    record Wanted(String query, @Nullable String scope, List<RunId> read) {}

    /** Throws a {@link BadRunId} for the lowest run ID that stands in the way. */
    Wanted after(Change change);
}
