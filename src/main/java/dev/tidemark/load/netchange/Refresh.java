package dev.tidemark.load.netchange;

import dev.tidemark.Words;
import dev.tidemark.control.Counts;
import dev.tidemark.control.Event;
import dev.tidemark.database.SqlText;
import dev.tidemark.load.Piece;
import dev.tidemark.transfer.Agreement;
import dev.tidemark.transfer.ShrinkGuard;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes the exports equal to the source without trusting the queue, which from then on is to be trusted again. */
record Refresh(NetChangeRun on) {
    private static final String EVERYTHING = "refresh every export";

    Piece everything() {
        return piece(EVERYTHING, on.requireCapture(), this::applyEverything);
    }

    /** @param isNews whether the operator should hear that the load starts over */
    Piece because(String reason, Continuity found, boolean isNews) {
        return piece(EVERYTHING + ", because " + reason, found.inspection(), () -> {
            if (isNews) {
                on.run.event(Event.LOAD_RESTARTED, "refreshing, because " + reason + ".", Map.of());
            }
            return applyEverything();
        });
    }

    private Counts applyEverything() {
        on.queue.takeAll();
        Counts counts = on.agree((export, target) -> export.everything(target).guardedBy(guard(export)));
        on.markWhole();
        on.backfill.forgetUnless(on.keyedBy());
        on.backfill.noteCoverage(on.coverage());
        return counts;
    }

    /** Queued keys stay queued: most may belong to parents that this leaves as they are. */
    Piece part(@Nullable SqlText only, NetChangeLoad.Batching rest) {
        String condition = only == null ? "false" : "(" + only.with(on.run.properties()) + ")";
        String now = only == null
                ? ""
                : "refresh the parents with " + Words.quoted(only.with(on.run.properties())) + ", and ";
        return piece(now + "make backfill batches", on.requireCapture(), () -> {
            on.queue.takeUnkeyed();
            var keys = new BackfillKeys(on, rest, condition, "the refresh");
            Counts counts = on.agree((export, target) -> Agreement.of(target, export.rowsWhere(condition))
                    .within(export.listedIn(target, keys.setApart()))
                    .guardedBy(guard(export)));
            on.progress.noteFilter(on.load.fingerprint(on.run), false);
            if (!keys.store()) {
                on.markWhole();
            }
            return counts;
        });
    }

    private ShrinkGuard guard(ExportRun export) {
        return on.run.shrinkGuard("the refresh", export.name().toString());
    }

    /** The seals are older than the snapshot of the rows, so whatever breaks one in between stops the next run. */
    private Piece piece(String description, Inspection inspection, Supplier<Counts> work) {
        on.prepareTargets();
        Optional<String> after = on.queue.lastBatch();
        return new Taking(on, description, after, () -> {
            Counts counts = work.get();
            on.progress.noteSeals(inspection.seals());
            on.progress.keepExports(on.load.targets());
            on.noteExports();
            return counts;
        });
    }
}
