package dev.tidemark.load.runid;

import dev.tidemark.Failure;
import dev.tidemark.control.Counts;
import dev.tidemark.control.Deliveries;
import dev.tidemark.load.Piece;
import dev.tidemark.transfer.Rows;
import dev.tidemark.transfer.Stage;
import java.util.List;
import java.util.function.LongFunction;

/** {@code run_ids_per_transaction: -1}: all of a source that has no run IDs, as one new delivery. */
final class WholeSourceBatch implements Piece {
    private record Delivery(Writer writer, long rows) {}

    private final RunIdRun attempt;
    private final LongFunction<Delivery> read;
    private String runId = "a new run ID";

    private WholeSourceBatch(RunIdRun attempt, LongFunction<Delivery> read) {
        this.attempt = attempt;
        this.read = read;
    }

    /** The rows are copied first, so that every statement of the batch sees the same ones. */
    static WholeSourceBatch into(RunIdRun attempt, Layout layout, Rows rows) {
        return new WholeSourceBatch(attempt, id -> {
            var stage = new Stage(layout.target(), rows);
            Staging staging = Staging.ofDelivery(attempt.warehouse(), stage.from("s"), id);
            return new Delivery(new HistoryWriter(attempt, layout, staging), stage.count());
        });
    }

    static WholeSourceBatch forStatement(RunIdRun attempt) {
        return new WholeSourceBatch(
                attempt,
                id -> new Delivery(
                        new StatementWriter(attempt, true), attempt.rows().count()));
    }

    @Override
    public String describe() {
        return "the whole source as " + runId;
    }

    @Override
    public Counts apply() {
        attempt.backlog().highestLoaded().ifPresent(highest -> Deliveries.passRunId(attempt.warehouse(), highest.id()));
        long id = attempt.feed().beginBatch(attempt.run().attemptKey());
        runId = "run ID " + id;
        Delivery delivery = read.apply(id);
        Change change = Change.of(List.of(new RunId(id, RunId.State.NEW, delivery.rows(), null, null)), List.of());
        try {
            Counts counts = delivery.writer().write(change, id);
            attempt.record(change);
            // No staging keeps these rows.
            attempt.feed().runIds().purged(List.of(new RunId(id, RunId.State.PURGED, 0, delivery.rows(), null)));
            return counts;
        } catch (BadRunId bad) {
            throw new Failure(bad.fault(), bad);
        }
    }
}
