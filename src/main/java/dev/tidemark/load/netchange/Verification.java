package dev.tidemark.load.netchange;

import dev.tidemark.Words;
import dev.tidemark.database.Column;
import dev.tidemark.database.Session;
import dev.tidemark.load.Piece;
import dev.tidemark.load.Verdict;
import dev.tidemark.load.Verdict.Outcome;
import dev.tidemark.transfer.Difference;
import dev.tidemark.transfer.Target;
import dev.tidemark.transfer.TempTables;
import java.util.List;
import java.util.Optional;

/**
 * Compares the exports with the source. The rows and the queue are read in one snapshot while no batch can run, so
 * each change to the source is either unseen, loaded or queued, however busy the source is.
 */
record Verification(NetChangeRun attempt) {
    List<Verdict> verdicts() {
        attempt.inspectTargets();
        attempt.parent.source().holdSnapshot();
        Continuity found = Continuity.of(attempt);
        Optional<String> gap = found.gap();
        List<Outcome> outcomes = attempt.run.scratch(() -> {
            String waiting = waitingKeys();
            return attempt.exports.stream()
                    .map(export -> compare(export, found, waiting))
                    .toList();
        });
        attempt.source.rollback();
        gap.ifPresent(
                why -> attempt.run.say("runs are stopped, because " + why + ". Type: " + attempt.refreshCommand()));

        Optional<Outcome> firstDiffering =
                outcomes.stream().filter(outcome -> outcome.differences() > 0).findFirst();
        if (firstDiffering.isEmpty() && gap.isEmpty()) {
            attempt.run.warehouse().transaction(attempt::markWhole);
        }
        // One refresh mends every export.
        return outcomes.stream()
                .map(outcome -> new Verdict(
                        outcome,
                        () -> firstDiffering.equals(Optional.of(outcome))
                                ? List.of(new Refresh(attempt).everything())
                                : List.<Piece>of()))
                .toList();
    }

    /** Copies the queue's keys into a temporary table, and gives its name. */
    private String waitingKeys() {
        Session warehouse = attempt.run.warehouse();
        List<Column> key = attempt.capture.queueKey();
        String table = TempTables.copyOf(warehouse, attempt.parent.source(), attempt.queue.waitingKeys(), key);
        for (Backfill.Batch batch : attempt.backfill.waiting(attempt.keyedBy())) {
            warehouse.execute("insert into " + table + " " + attempt.backfill.keysQuery(batch, key));
        }
        warehouse.execute("analyze " + table);
        return table;
    }

    private Outcome compare(ExportRun export, Continuity found, String waiting) {
        Target target = attempt.target(export);
        if (!target.exists()) {
            return Outcome.missingTable(export.name(), export.rowsWhere("true").count());
        }
        Difference difference = export.everything(target).likelyEqual().compare();
        long all = Outcome.of(export.name(), difference, false).differences();
        Optional<String> lookup = found.changedLookup(export);
        if (lookup.isPresent() && all > 0) {
            return Outcome.equal(
                    export.name(),
                    difference.read(),
                    "but for " + Words.count(all, "row") + " that the next run will refresh, because " + lookup.get()
                            + " changed");
        }
        difference.overlook(export.listedIn(target, waiting));
        Outcome left = Outcome.of(export.name(), difference, false);
        return left.differences() < all
                ? left.noting(
                        Words.count(all - left.differences(), "change") + " in the queue will come with the next run")
                : left;
    }
}
