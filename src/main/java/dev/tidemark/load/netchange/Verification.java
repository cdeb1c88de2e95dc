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
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Compares the exports with the source. The rows and the queue are read in one snapshot while no batch can run, so
 * each change to the source is either unseen, loaded or queued, however busy the source is.
 */
record Verification(NetChangeRun on) {
    List<Verdict> verdicts() {
        on.inspectTargets();
        on.parent.source().holdSnapshot();
        Continuity found = Continuity.of(on);
        Optional<String> gap = found.gap();
        List<Outcome> outcomes = on.run.scratch(() -> {
            String waiting = waitingKeys();
            return on.exports.stream()
                    .map(export -> compare(export, found, waiting))
                    .toList();
        });
        on.source.rollback();
        gap.ifPresent(why -> on.run.say("runs are stopped, because " + why + ". Type: " + on.refreshCommand()));

        Optional<Outcome> firstDiffering =
                outcomes.stream().filter(outcome -> outcome.differences() > 0).findFirst();
        if (firstDiffering.isEmpty() && gap.isEmpty()) {
            on.run.warehouse().transaction(on::markWhole);
        }
        // One refresh mends every export.
        return outcomes.stream()
                .map(outcome -> new Verdict(
                        outcome,
                        () -> firstDiffering.equals(Optional.of(outcome))
                                ? List.of(new Refresh(on).everything())
                                : List.<Piece>of()))
                .toList();
    }

    /** Copies the queue's keys into a temporary table, and gives its name. */
    private String waitingKeys() {
        Session warehouse = on.run.warehouse();
        List<Column> key = on.capture.queueKey();
        String table = TempTables.copyOf(warehouse, on.parent.source(), on.queue.waitingKeys(), key);
        for (Backfill.Batch batch : on.backfill.waiting(on.keyedBy())) {
            warehouse.execute("insert into " + table + " " + on.backfill.keysQuery(batch, key));
        }
        warehouse.execute("analyze " + table);
        return table;
    }

    private Outcome compare(ExportRun export, Continuity found, String waiting) {
        Target target = on.target(export);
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
        List<String> details = new ArrayList<>(left.details());
        if (left.differences() < all) {
            details.add(Words.count(all - left.differences(), "change") + " in the queue will come with the next run");
        }
        return new Outcome(left.target(), left.compared(), left.missing(), left.changed(), left.extra(), 0, details);
    }
}
