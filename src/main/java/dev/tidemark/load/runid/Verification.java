package dev.tidemark.load.runid;

import dev.tidemark.database.TableName;
import dev.tidemark.load.LoadRun;
import dev.tidemark.load.Piece;
import dev.tidemark.load.Verdict;
import dev.tidemark.load.Verdict.Outcome;
import dev.tidemark.transfer.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Compares a target with what its staging implies.
 *
 * @param anew plans a run, which is what mends a target that is gone
 */
record Verification(RunIdRun attempt, Supplier<List<Piece>> anew) {
    List<Verdict> verdicts() {
        RunIdDefinition definition = attempt.definition();
        String shown = definition.target().map(TableName::toString).orElse(definition.load());
        if (definition.write() == Write.SQL) {
            return uncompared(shown, "only the statement knows what it should have written");
        }
        if (attempt.staging().isEmpty()) {
            return uncompared(shown, "a source that is read whole keeps no past deliveries to compare with");
        }
        attempt.refuseStrangeTarget();
        Change change = attempt.backlog().verifiable();
        if (attempt.feed().targetHadRows()
                && !Target.exists(attempt.warehouse(), definition.target().orElseThrow())) {
            long rows = Math.max(1, RunId.stagedRows(change.runIds()));
            return List.of(new Verdict(Outcome.missingTable(definition.target().orElseThrow(), rows), anew));
        }
        Layout layout = new HistoryTable(attempt).inspect();
        if (!layout.isComplete()) {
            return uncompared(shown, "the next run has yet to create it or to add its columns");
        }
        LoadRun run = attempt.run();
        Outcome found = run.scratch(
                () -> Outcome.of(layout.target().name(), writer(layout).compare(change), false));
        List<String> left = outside(change);
        if (left.isEmpty() && found.differences() == 0) {
            layout.target().complete();
        }
        Outcome outcome = left.isEmpty() ? found : found.noting("not compared: " + String.join("; ", left));
        return List.of(new Verdict(outcome, () -> List.of(repair(change, left.isEmpty()))));
    }

    private static List<String> outside(Change change) {
        List<String> parts = new ArrayList<>();
        if (change.from() > Backlog.NO_RUN_ID) {
            parts.add("up to run ID " + (change.from() - 1) + ", which staging no longer vouches for");
        }
        if (change.through() < Long.MAX_VALUE) {
            parts.add("from run ID " + (change.through() + 1) + ", which the next run mends");
        }
        return parts;
    }

    private HistoryWriter writer(Layout layout) {
        return new HistoryWriter(attempt, layout, attempt.staging().orElseThrow());
    }

    private Piece repair(Change change, boolean whole) {
        Layout layout = new HistoryTable(attempt).prepare();
        attempt.feed().claim();
        return Piece.of("repair " + layout.target().name(), () -> {
            var counts = writer(layout)
                    .write(change, attempt.feed().beginBatch(attempt.run().attemptKey()));
            attempt.record(change);
            if (whole) {
                layout.target().complete();
            }
            return counts;
        });
    }

    private static List<Verdict> uncompared(String target, String reason) {
        return List.of(new Verdict(new Outcome(target, 0, 0, 0, 0, 0, List.of("not compared: " + reason)), List::of));
    }
}
