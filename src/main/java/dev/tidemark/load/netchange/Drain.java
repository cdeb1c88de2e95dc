package dev.tidemark.load.netchange;

import dev.tidemark.Words;
import dev.tidemark.control.Counts;
import dev.tidemark.load.Piece;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A run: the queued keys, then the backfill batches that have joined them. */
final class Drain {

    private final NetChangeRun attempt;
    private final KeyWriter writer;

    Drain(NetChangeRun attempt) {
        this.attempt = attempt;
        this.writer = new KeyWriter(attempt);
    }

    List<Piece> plan() {
        Continuity found = Continuity.of(attempt);
        Optional<Piece> refresh = refreshIfDue(found);
        List<Piece> pieces = new ArrayList<>();
        if (refresh.isPresent()) {
            pieces.add(refresh.get());
        } else {
            attempt.prepareTargets();
            attempt.progress.keepExports(attempt.load.targets());
            if (!Set.copyOf(attempt.progress.seals())
                    .equals(Set.copyOf(found.captureState().seals()))) {
                attempt.progress.noteSeals(found.captureState().seals());
            }
            pieces.addAll(queued(found.lastBatch()));
        }
        for (Backfill.Batch batch : attempt.backfill.waiting(attempt.keyedBy())) {
            pieces.add(Piece.of(
                    "backfill batch " + batch.number() + ", " + Words.count(batch.keys(), "key"), () -> load(batch)));
        }
        return pieces;
    }

    private Optional<Piece> refreshIfDue(Continuity found) {
        var refresh = new Refresh(attempt);
        if (found.saved().isEmpty()) {
            return Optional.of(refresh.because("there was none yet", found, false));
        }
        Optional<String> restart = found.restart();
        if (restart.isPresent()) {
            return Optional.of(refresh.because(restart.get(), found, true));
        }
        found.gap().ifPresent(gap -> {
            throw found.stop(gap);
        });
        return attempt.exports.stream()
                .flatMap(export -> found.changedLookup(export).stream())
                .findFirst()
                .map(table -> refresh.because("the lookup table " + table + " changed", found, false));
    }

    private List<Piece> queued(Optional<String> lastBatch) {
        List<Piece> pieces = new ArrayList<>();
        Optional<String> after = lastBatch;
        for (Queue.Share share : attempt.queue.shares(attempt.load.batchSize(attempt.run, null))) {
            var piece = new QueueBatch(
                    attempt,
                    Words.count(share.keys(), "queued key"),
                    after,
                    () -> writer.write(attempt.queue.take(share), List::of));
            pieces.add(piece);
            after = Optional.of(piece.name());
        }
        return pieces;
    }

    /** A batch holds only keys, and its rows are read now, so it cannot bring back an older state. */
    private Counts load(Backfill.Batch batch) {
        attempt.parent.source().holdSnapshot();
        Counts counts =
                writer.write(attempt.backfill.keys(batch, attempt.capture.queueKey()), attempt.queue::someWaiting);
        attempt.source.rollback();
        if (attempt.backfill.loaded(batch)) {
            attempt.markWhole();
        }
        return counts;
    }
}
