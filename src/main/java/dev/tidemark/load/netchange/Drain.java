package dev.tidemark.load.netchange;

import dev.tidemark.Words;
import dev.tidemark.control.Counts;
import dev.tidemark.database.Quote;
import dev.tidemark.database.Session;
import dev.tidemark.load.Piece;
import dev.tidemark.transfer.Agreement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** A run: the queued keys, then the backfill batches that have joined them. */
final class Drain {
    private static final int MANY_KEYS = 1_000;

    private final NetChangeRun on;
    private final Session warehouse;

    Drain(NetChangeRun on) {
        this.on = on;
        this.warehouse = on.run.warehouse();
    }

    List<Piece> plan() {
        Continuity found = Continuity.of(on);
        Optional<Piece> refresh = refreshIfDue(found);
        List<Piece> pieces = new ArrayList<>();
        if (refresh.isPresent()) {
            pieces.add(refresh.get());
        } else {
            on.prepareTargets();
            on.progress.keepExports(on.load.targets());
            if (!Set.copyOf(on.progress.seals())
                    .equals(Set.copyOf(found.inspection().seals()))) {
                on.progress.noteSeals(found.inspection().seals());
            }
            pieces.addAll(queued(found.lastBatch()));
        }
        for (Backfill.Batch batch : on.backfill.waiting(on.keyedBy())) {
            pieces.add(Piece.of(
                    "backfill batch " + batch.number() + ", " + Words.count(batch.keys(), "key"), () -> load(batch)));
        }
        return pieces;
    }

    private Optional<Piece> refreshIfDue(Continuity found) {
        var refresh = new Refresh(on);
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
        return on.exports.stream()
                .flatMap(export -> found.changedLookup(export).stream())
                .findFirst()
                .map(table -> refresh.because("the lookup table " + table + " changed", found, false));
    }

    private List<Piece> queued(Optional<String> lastBatch) {
        List<Piece> pieces = new ArrayList<>();
        Optional<String> after = lastBatch;
        for (Queue.Share share : on.queue.shares(on.load.batchSize(on.run, null))) {
            var piece =
                    new Taking(on, Words.count(share.keys(), "queued key"), after, () -> write(on.queue.take(share)));
            pieces.add(piece);
            after = Optional.of(piece.name());
        }
        return pieces;
    }

    /** A batch holds only keys, and its rows are read now, so it cannot bring back an older state. */
    private Counts load(Backfill.Batch batch) {
        on.parent.source().holdSnapshot();
        Counts counts = write(on.backfill.keys(batch, on.capture.queueKey()));
        on.source.rollback();
        if (on.backfill.loaded(batch)) {
            on.markWhole();
        }
        return counts;
    }

    private Counts write(List<List<String>> keys) {
        String filter = on.load.fingerprint(on.run);
        if (!on.progress.find().orElseThrow().filter().equals(filter)) {
            on.progress.noteFilter(filter, false);
        }
        on.backfill.noteCoverage(on.coverage());
        Counts counts = keys.size() < MANY_KEYS ? agree(keys, Function.identity()) : agreeMany(keys);
        on.noteExports();
        return counts;
    }

    private Counts agree(List<List<String>> keys, Function<Agreement, Agreement> hint) {
        if (keys.isEmpty()) {
            return Counts.NONE;
        }
        List<List<String>> passing = on.parent.passing(keys);
        return on.agree((export, target) -> hint.apply(export.among(target, keys, passing)));
    }

    /** Parents that are new to the warehouse need no comparing. Any way of dividing the keys gives the same rows. */
    private Counts agreeMany(List<List<String>> keys) {
        preferIndexes();
        ExportRun first = on.exports.get(0);
        Set<List<String>> present = first.present(on.target(first), keys);
        return agree(keys.stream().filter(present::contains).toList(), Function.identity())
                .plus(agree(keys.stream().filter(key -> !present.contains(key)).toList(), Agreement::likelyNew));
    }

    /**
     * Keeps a batch from reading whole tables. Sorted keys find their pages in the cache, which the planner does not
     * expect; and a backfill makes a target grow faster than autovacuum renews its statistics.
     */
    private void preferIndexes() {
        for (Session session : List.of(on.source, warehouse)) {
            session.execute("set local random_page_cost = 1");
        }
        for (ExportRun export : on.exports) {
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
