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
final class WholeSource implements Piece {
    private record Delivery(Writer writer, long rows) {}

    private final Survey survey;
    private final LongFunction<Delivery> read;
    private String runId = "a new run ID";

    private WholeSource(Survey survey, LongFunction<Delivery> read) {
        this.survey = survey;
        this.read = read;
    }

    /** The rows are copied first, so that every statement of the batch sees the same ones. */
    static WholeSource into(Survey survey, Layout layout, Rows rows) {
        return new WholeSource(survey, id -> {
            var stage = new Stage(layout.target(), rows);
            Staging staging = Staging.ofDelivery(survey.warehouse(), stage.from("s"), id);
            return new Delivery(new HistoryWriter(survey, layout, staging), stage.count());
        });
    }

    static WholeSource forStatement(Survey survey) {
        return new WholeSource(
                survey,
                id -> new Delivery(
                        new StatementWriter(survey, true), survey.rows().count()));
    }

    @Override
    public String describe() {
        return "the whole source as " + runId;
    }

    @Override
    public Counts apply() {
        survey.backlog().highestLoaded().ifPresent(highest -> Deliveries.passRunId(survey.warehouse(), highest.id()));
        long id = survey.feed().beginBatch(survey.run().attemptKey());
        runId = "run ID " + id;
        Delivery delivery = read.apply(id);
        Change change = Change.of(List.of(new RunId(id, RunId.State.NEW, delivery.rows(), null, null)), List.of());
        try {
            Counts counts = delivery.writer().write(change, id);
            survey.record(change);
            // No staging keeps these rows.
            survey.feed().runIds().purged(List.of(new RunId(id, RunId.State.PURGED, 0, delivery.rows(), null)));
            return counts;
        } catch (BadRunId bad) {
            throw new Failure(bad.fault(), bad);
        }
    }
}
