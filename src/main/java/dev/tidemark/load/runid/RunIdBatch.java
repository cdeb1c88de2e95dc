package dev.tidemark.load.runid;

import dev.tidemark.control.Counts;
import dev.tidemark.control.Event;
import dev.tidemark.load.Piece;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Some waiting run IDs. If one is faulty, those below it are committed, and then the run fails. */
final class RunIdBatch implements Piece {
    private final RunIdRun attempt;
    private final Writer writer;
    private final Function<List<RunId>, Change> changeOf;
    private List<RunId> runIds;
    private @Nullable BadRunId fault;

    RunIdBatch(RunIdRun attempt, Writer writer, List<RunId> runIds, Function<List<RunId>, Change> changeOf) {
        this.attempt = attempt;
        this.writer = writer;
        this.runIds = runIds;
        this.changeOf = changeOf;
    }

    @Override
    public String describe() {
        return Wording.batch(attempt.backlog(), runIds);
    }

    @Override
    public Counts apply() {
        long targetRunId = attempt.feed().beginBatch(attempt.run().attemptKey());
        while (true) {
            try {
                Change change = changeOf.apply(runIds);
                Counts counts = writer.write(change, targetRunId);
                attempt.record(change);
                runIds.stream().filter(attempt.backlog()::isLate).forEach(this::logLate);
                return counts;
            } catch (BadRunId bad) {
                List<RunId> below = runIds.stream()
                        .filter(runId -> runId.id() < bad.runId())
                        .toList();
                if (below.isEmpty() || below.size() == runIds.size()) {
                    throw bad;
                }
                runIds = below;
                fault = bad;
            }
        }
    }

    private void logLate(RunId runId) {
        long highest = attempt.backlog().highestLoaded().orElseThrow().id();
        attempt.run()
                .event(
                        Event.RUN_ID_LATE,
                        "run ID %d was loaded after run ID %d.".formatted(runId.id(), highest),
                        Map.of("run_id", runId.id(), "after", highest));
    }

    @Override
    public void afterCommit() {
        if (fault != null) {
            throw fault;
        }
    }
}
