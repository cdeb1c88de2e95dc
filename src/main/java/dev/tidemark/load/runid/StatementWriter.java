package dev.tidemark.load.runid;

import dev.tidemark.control.Counts;
import dev.tidemark.load.runid.RunId.State;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * {@code write: sql}. Tidemark cannot undo the statement, so it runs once for each run ID, in order.
 *
 * @param insists whether an operator named the run ID, and so takes it upon themselves
 */
record StatementWriter(RunIdRun attempt, boolean insists) implements Writer {
    static final String RUN_IDS = "run_ids";
    static final String TARGET_RUN_ID = "target_run_id";

    @Override
    public Counts write(Change change, long targetRunId) {
        if (!insists) {
            change.runIds()
                    .forEach(runId -> objection(attempt, runId).ifPresent(fault -> {
                        throw fault;
                    }));
        }
        List<RunId> incoming = change.incoming();
        if (incoming.isEmpty()) {
            return Counts.NONE;
        }
        String sql = sql(attempt, incoming, targetRunId);
        long written = attempt.warehouse().execute(sql);
        // A run ID is loaded as it was counted. Had the statement seen more rows, the next run would report them as
        // missed.
        attempt.staging().ifPresent(staging -> {
            Map<Long, Long> now = staging.recount(incoming);
            for (RunId runId : incoming) {
                if (now.getOrDefault(runId.id(), 0L) > runId.staged()) {
                    throw new StagingMoved(runId);
                }
            }
        });
        long inserted = sql.matches("(?is)insert\\b.*") ? written : 0;
        long deleted = sql.matches("(?is)delete\\b.*") ? written : 0;
        return new Counts(RunId.stagedRows(incoming), inserted, written - inserted - deleted, deleted);
    }

    static String sql(RunIdRun attempt, List<RunId> runIds, long targetRunId) {
        return attempt.definition()
                .statement()
                .orElseThrow()
                .with(
                        attempt.run().properties(),
                        Map.of(
                                RUN_IDS,
                                "(" + RunId.array(runIds) + ")",
                                TARGET_RUN_ID,
                                "(" + targetRunId + "::bigint)"));
    }

    static Optional<BadRunId> objection(RunIdRun attempt, RunId runId) {
        if (runId.state() == State.NEW && !attempt.backlog().isLate(runId)) {
            return Optional.empty();
        }
        String load = attempt.definition().load();
        long highest = attempt.backlog().highestLoaded().map(RunId::id).orElse(runId.id());
        String what = switch (runId.state()) {
            case NEW -> "came after run ID " + highest + " was loaded";
            case GROWN -> "gained rows after it was loaded";
            case WITHDRAWN -> "was skipped in staging after it was loaded";
            case EDITED -> "was loaded before the load's source was edited";
            default -> "was staged anew after it was loaded";
        };
        String wayOut = switch (runId.state()) {
            case WITHDRAWN -> "Take its effects out yourself. " + BadRunId.skipIt(load, runId.id());
            case EDITED -> BadRunId.keepHistory(load, highest);
            default ->
                "To run the statement for it all the same: " + BadRunId.reloadIt(load, runId.id()) + "\n  "
                        + BadRunId.skipIt(load, runId.id());
        };
        return Optional.of(new BadRunId(
                runId.id(),
                "run ID %d %s, and what the statement of 'write: sql' did cannot be mended. Nothing was changed."
                        .formatted(runId.id(), what),
                wayOut));
    }
}
