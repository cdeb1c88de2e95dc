package dev.tidemark.load.runid;

import java.util.Collection;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Where one run ID stands between staging and the target.
 *
 * @param staged its rows in staging now
 * @param loaded its staged rows when it was loaded; null if the target has none of it
 * @param revision of its delivery, where Tidemark wrote the staging table
 */
record RunId(
        long id,
        State state,
        long staged,
        @Nullable Long loaded,
        @Nullable Long revision) {
    enum State {
        /** Loaded, and still staged as it was then. */
        LOADED,
        /** Loaded, and staging no longer has all of it. */
        PURGED,
        /** Set aside, and not in the target. */
        SKIPPED,
        NEW,
        GROWN,
        /** Written again by the load that fills the staging table, or asked for by {@code reload}. */
        REPLACED,
        /** Loaded under another definition. */
        EDITED,
        RESET,
        /** Set aside, but still in the target. */
        WITHDRAWN,
        /** Purged, and then given rows again, but fewer than it had. */
        REFILLED
    }

    boolean isWaiting() {
        return state != State.LOADED && state != State.PURGED && state != State.SKIPPED;
    }

    boolean isLoaded() {
        return loaded != null;
    }

    /** Whether the target is to hold what staging has of it. */
    boolean counts() {
        return state != State.SKIPPED && state != State.WITHDRAWN;
    }

    /** Whether history can be worked out again from its staged rows. */
    boolean isWhole() {
        return state != State.PURGED && state != State.REFILLED;
    }

    /** Whether it is waiting only because its load starts over. */
    boolean startsOver() {
        return state == State.EDITED || state == State.RESET;
    }

    RunId as(State other) {
        return new RunId(id, other, staged, loaded, revision);
    }

    RunId with(long rows) {
        return new RunId(id, state, rows, loaded, revision);
    }

    /** The run IDs as a {@code bigint[]}. */
    static String array(Collection<RunId> runIds) {
        return runIds.stream()
                .map(runId -> String.valueOf(runId.id))
                .collect(Collectors.joining(",", "'{", "}'::bigint[]"));
    }

    static long stagedRows(Collection<RunId> runIds) {
        return runIds.stream().mapToLong(RunId::staged).sum();
    }
}
