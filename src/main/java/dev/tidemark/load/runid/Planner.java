package dev.tidemark.load.runid;

import dev.tidemark.Failure;
import dev.tidemark.Words;
import dev.tidemark.control.Counts;
import dev.tidemark.control.Deliveries.Delivery;
import dev.tidemark.load.LoadRun;
import dev.tidemark.load.Piece;
import dev.tidemark.load.runid.RunId.State;
import dev.tidemark.transfer.Writes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gets the target ready, and turns a run, a skip or a reload into batches. */
final class Planner {
    private final RunIdRun attempt;
    private final LoadRun run;
    private final RunIdDefinition definition;
    private final Backlog backlog;
    private final @Nullable HistoryTable historyTable;

    Planner(RunIdRun attempt) {
        this.attempt = attempt;
        this.run = attempt.run();
        this.definition = attempt.definition();
        this.backlog = attempt.backlog();
        this.historyTable = definition.write() == Write.SQL ? null : new HistoryTable(attempt);
    }

    /** Null for a statement, whose target is its own affair. */
    private @Nullable Layout prepare() {
        attempt.refuseStrangeTarget();
        Layout layout = historyTable == null ? null : historyTable.prepare();
        attempt.settle();
        return layout;
    }

    private Writer writer(@Nullable Layout layout, boolean insists) {
        return layout == null ? new StatementWriter(attempt, insists) : history(layout);
    }

    private HistoryWriter history(Layout layout) {
        return new HistoryWriter(attempt, layout, attempt.staging().orElseGet(() -> Staging.none(layout)));
    }

    List<Piece> waiting() {
        Layout layout = prepare();
        if (attempt.staging().isEmpty()) {
            return wholeSource(layout);
        }
        List<RunId> waiting = backlog.waiting();
        int size = definition.perTransaction(run);
        long lastReset = backlog.where(RunId::startsOver).stream()
                .mapToLong(RunId::id)
                .max()
                .orElse(Long.MIN_VALUE);
        List<Piece> pieces = new ArrayList<>();
        for (int first = 0; first < waiting.size(); first += size) {
            List<RunId> batch = waiting.subList(first, Math.min(first + size, waiting.size()));
            pieces.add(new RunIdBatch(attempt, completing(layout, lastReset), batch, backlog::inTurn));
        }
        if (run.isPreview()) {
            attempt.obstacle()
                    .ifPresent(fault ->
                            pieces.add(Piece.bookkeeping("but it would stop: " + fault.getMessage(), () -> {})));
        }
        attempt.untaggedRows()
                .ifPresent(fault -> pieces.add(Piece.bookkeeping("then stop: " + fault, () -> {
                    throw new Failure(fault);
                })));
        return pieces;
    }

    /** Once a load has started over, its rows have every value that staging can still give them. */
    private Writer completing(@Nullable Layout layout, long lastReset) {
        Writer writer = writer(layout, false);
        return (change, targetRunId) -> {
            Counts counts = writer.write(change, targetRunId);
            if (layout != null && change.runIds().stream().anyMatch(runId -> runId.id() == lastReset)) {
                layout.target().complete();
            }
            return counts;
        };
    }

    private List<Piece> wholeSource(@Nullable Layout layout) {
        if (attempt.feed().wasLoadedBy(run.attemptKey())) {
            return List.of();
        }
        return List.of(
                layout == null || historyTable == null
                        ? WholeSourceBatch.forStatement(attempt)
                        : WholeSourceBatch.into(attempt, layout, historyTable.rows()));
    }

    List<Piece> skip(long id) {
        Optional<RunId> found = backlog.find(id);
        Optional<RunId> loaded = found.filter(RunId::isLoaded);
        String back = BadRunId.reloadIt(definition.load(), id);
        if (definition.write() == Write.SQL
                && loaded.filter(runId -> !runId.isWaiting()).isPresent()) {
            throw new Failure("run ID " + id
                    + " is loaded, and what the statement of 'write: sql' did with it cannot be taken out."
                    + " Nothing was changed. Mend the target by hand.");
        }
        Layout layout = prepare();
        if (loaded.isEmpty()) {
            String unseen = found.isPresent() ? "" : ", which is not staged yet,";
            return List.of(Piece.bookkeeping(
                    "set run ID " + id + unseen + " aside. To load it after all: " + back,
                    () -> attempt.feed().runIds().skip(id)));
        }
        if (layout != null && !loaded.get().isWhole()) {
            long rows = Objects.requireNonNull(loaded.get().loaded());
            run.shrinkGuard(
                            "run ID " + id + " is no longer staged, so no reload could bring it back. Skipping it",
                            "that run ID")
                    .check(0, rows, () -> rows);
        }
        Writer writer = writer(layout, true);
        return List.of(alone(loaded.get().as(State.WITHDRAWN), (change, targetRunId) -> {
            Counts counts = writer.write(change, targetRunId);
            attempt.feed().runIds().skip(id);
            return counts;
        }));
    }

    List<Piece> reload(long id) {
        Delivery delivery = attempt.stagingCount().deliveries().get(id);
        if (delivery != null && delivery.skipped()) {
            throw new Failure(
                    "run ID %d was skipped by the load that fills %s. Nothing was changed. Bring it back there: %s"
                            .formatted(
                                    id,
                                    attempt.staging().flatMap(Staging::origin).orElseThrow(),
                                    BadRunId.reloadIt(
                                            definition.stagers().stream()
                                                    .findFirst()
                                                    .orElse("LOAD"),
                                            id)));
        }
        boolean emptyDelivery = delivery != null && delivery.isDelivered() && delivery.rows() == 0;
        Optional<RunId> found = backlog.find(id);
        if (found.filter(runId -> runId.staged() > 0 || emptyDelivery).isEmpty()) {
            return nothingStaged(id, found);
        }
        RunId runId = found.get().as(found.get().isLoaded() ? State.REPLACED : State.NEW);
        Layout layout = prepare();
        if (!run.isPreview()) {
            return List.of(alone(runId, writer(layout, true)));
        }
        String effect = layout == null || !layout.isComplete()
                ? Words.count(runId.staged(), "staged row")
                : history(layout)
                        .compare(backlog.alone(List.of(runId)))
                        .counts(Writes.ALL)
                        .toString();
        return List.of(Piece.bookkeeping(Wording.batch(backlog, List.of(runId)) + ": " + effect, () -> {}));
    }

    /** A skip that was typed ahead of the rows, or by mistake, can still be taken back. */
    private List<Piece> nothingStaged(long id, Optional<RunId> found) {
        if (found.filter(runId -> runId.state() == State.SKIPPED).isEmpty()
                || attempt.staging().isEmpty()) {
            throw new Failure(
                    "staging has no rows of run ID " + id + ", so it cannot be loaded again. Nothing was changed.");
        }
        return List.of(Piece.bookkeeping(
                "run ID " + id + " is no longer skipped. Staging has no rows of it now; they will load when they come.",
                () -> attempt.feed().runIds().unskip(id)));
    }

    private Piece alone(RunId runId, Writer writer) {
        return new RunIdBatch(attempt, writer, List.of(runId), backlog::alone);
    }
}
