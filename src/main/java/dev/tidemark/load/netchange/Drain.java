package dev.tidemark.load.netchange;

import dev.tidemark.Words;
import dev.tidemark.control.Counts;
import dev.tidemark.database.Quote;
import dev.tidemark.database.Session;
import dev.tidemark.load.Piece;
import dev.tidemark.transfer.Agreement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** A run: the queued keys, then the backfill batches that have joined them. */
final class Drain {
    private static final int MANY_KEYS = 1_000;

    private final NetChangeRun attempt;
    private final Session warehouse;

    Drain(NetChangeRun attempt) {
        this.attempt = attempt;
        this.warehouse = attempt.run.warehouse();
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
                    () -> write(attempt.queue.take(share), keys -> List.of()));
            pieces.add(piece);
            after = Optional.of(piece.name());
        }
        return pieces;
    }

    /** A batch holds only keys, and its rows are read now, so it cannot bring back an older state. */
    private Counts load(Backfill.Batch batch) {
        attempt.parent.source().holdSnapshot();
        Counts counts = write(attempt.backfill.keys(batch, attempt.capture.queueKey()), attempt.queue::waitingAmong);
        attempt.source.rollback();
        if (attempt.backfill.loaded(batch)) {
            attempt.markWhole();
        }
        return counts;
    }

    /** Of many keys, {@code changing} picks those that are known to have changed since the queue was last taken. */
    private Counts write(List<List<String>> keys, UnaryOperator<List<List<String>>> changing) {
        String filter = attempt.load.fingerprint(attempt.run);
        if (!attempt.progress.find().orElseThrow().filter().equals(filter)) {
            attempt.progress.noteFilter(filter, false);
        }
        attempt.backfill.noteCoverage(attempt.coverage());
        Counts counts =
                keys.size() < MANY_KEYS ? agree(keys, Function.identity()) : agreeMany(keys, changing.apply(keys));
        attempt.noteExports();
        return counts;
    }

    private Counts agree(List<List<String>> keys, Function<Agreement, Agreement> hint) {
        if (keys.isEmpty()) {
            return Counts.NONE;
        }
        List<List<String>> passing = attempt.parent.passing(keys);
        return attempt.agree((export, target) -> hint.apply(export.among(target, keys, passing)));
    }

    /**
     * Parents that are new to the warehouse need no comparing, unless one has just gained a child that the warehouse has
     * under another: that would undo the copying of them all. Any way of dividing the keys gives the same rows.
     */
    private Counts agreeMany(List<List<String>> keys, List<List<String>> changing) {
        preferIndexes();
        ExportRun first = attempt.exports.get(0);
        Set<List<String>> compared = new HashSet<>(first.present(attempt.target(first), keys));
        compared.addAll(changing);
        return agree(keys.stream().filter(compared::contains).toList(), Function.identity())
                .plus(agree(keys.stream().filter(key -> !compared.contains(key)).toList(), Agreement::likelyNew));
    }

    /**
     * Keeps a batch from reading whole tables. Sorted keys find their pages in the cache, which the planner does not
     * expect; and a backfill makes a target grow faster than autovacuum renews its statistics.
     */
    private void preferIndexes() {
        for (Session session : List.of(attempt.source, warehouse)) {
            session.execute("set local random_page_cost = 1");
        }
        for (ExportRun export : attempt.exports) {
            boolean outgrown =
                    warehouse.test("""
                    select relkind = 'r' and (pg_relation_size(oid) > 4 * 8192::bigint * relpages
                        or not exists (select from pg_stats where schemaname = ? and tablename = relname))
                    from pg_class where oid = ?::regclass
                    """, export.name().schema(), export.name().sql());
            if (outgrown) {
                warehouse.execute(
                        "analyze (skip_locked) " + export.name().sql() + " (" + Quote.names(export.parentKey()) + ")");
            }
        }
    }
}
