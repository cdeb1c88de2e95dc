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
record Refresh(NetChangeRun attempt) {
    private static final String EVERYTHING = "refresh every export";

    Piece everything() {
        return piece(EVERYTHING, attempt.requireCapture(), this::applyEverything);
    }

    /** @param isNews whether the operator should hear that the load starts over */
    Piece because(String reason, Continuity found, boolean isNews) {
        return piece(EVERYTHING + ", because " + reason, found.captureState(), () -> {
            if (isNews) {
                attempt.run.event(Event.LOAD_RESTARTED, "refreshing, because " + reason + ".", Map.of());
            }
            return applyEverything();
        });
    }

    private Counts applyEverything() {
        attempt.queue.takeAll();
        Counts counts =
                attempt.agree((export, target) -> export.everything(target).guardedBy(guard(export)));
        attempt.markWhole();
        attempt.backfill.forgetUnless(attempt.keyedBy());
        attempt.backfill.noteCoverage(attempt.coverage());
        return counts;
    }

    /** Queued keys stay queued: most may belong to parents that this leaves as they are. */
    Piece part(@Nullable SqlText only, NetChangeLoad.Batching rest) {
        String condition = only == null ? "false" : "(" + only.with(attempt.run.properties()) + ")";
        String now = only == null ? "no row yet" : "the parents where " + Words.withoutPasswords(condition);
        return piece("make backfill batches, and refresh " + now, attempt.requireCapture(), () -> {
            attempt.queue.takeUnkeyed();
            var keys = new BackfillKeys(attempt, rest, condition, "the refresh");
            Counts counts = attempt.agree((export, target) -> Agreement.of(target, export.rowsWhere(condition))
                    .within(export.listedIn(target, keys.setApart()))
                    .guardedBy(guard(export)));
            attempt.progress.noteFilter(attempt.load.fingerprint(attempt.run), false);
            if (!keys.store()) {
                attempt.markWhole();
            }
            return counts;
        });
    }

    private ShrinkGuard guard(ExportRun export) {
        return attempt.run.shrinkGuard("the refresh", export.name().toString());
    }

    /** The seals are older than the snapshot of the rows, so whatever breaks one in between stops the next run. */
    private Piece piece(String description, CaptureState captureState, Supplier<Counts> work) {
        attempt.prepareTargets();
        Optional<String> after = attempt.queue.lastBatch();
        return new QueueBatch(attempt, description, after, () -> {
            Counts counts = work.get();
            attempt.progress.noteSeals(captureState.seals());
            attempt.progress.keepExports(attempt.load.targets());
            attempt.noteExports();
            return counts;
        });
    }
}
