package dev.tidemark.load.netchange;

import static java.util.function.Predicate.not;

import dev.tidemark.control.Counts;
import dev.tidemark.database.Aside;
import dev.tidemark.database.Quote;
import dev.tidemark.database.Session;
import dev.tidemark.transfer.Writes;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** Makes every export agree with the source for one batch of parent keys. The source must be holding a snapshot. */
final class KeyWriter {
    private static final int MANY_KEYS = 1_000;

    private final NetChangeRun attempt;
    private final Session warehouse;

    KeyWriter(NetChangeRun attempt) {
        this.attempt = attempt;
        this.warehouse = attempt.run.warehouse();
    }

    private record InSource(List<List<String>> passing, List<List<String>> changing) {}

    /** {@code changing} gives keys that have changed since the queue was last taken. Any that it omits cost only time. */
    Counts write(List<List<String>> keys, Supplier<List<List<String>>> changing) {
        String filter = attempt.load.fingerprint(attempt.run);
        if (!attempt.progress.find().orElseThrow().filter().equals(filter)) {
            attempt.progress.noteFilter(filter, false);
        }
        attempt.backfill.noteCoverage(attempt.coverage());
        Counts counts =
                keys.size() < MANY_KEYS ? compare(keys, attempt.parent.passing(keys)) : writeMany(keys, changing);
        attempt.noteExports();
        return counts;
    }

    /**
     * Parents of which no target has a row need no comparing, unless one has just gained a child that the warehouse has
     * under another: that would undo the copying of them all.
     */
    private Counts writeMany(List<List<String>> keys, Supplier<List<List<String>>> changing) {
        preferIndexes();
        Set<List<String>> all = new HashSet<>(keys);
        Set<List<String>> compared = new HashSet<>();
        List<List<String>> passing;
        try (var asked =
                new Aside<>(attempt.source, () -> new InSource(attempt.parent.passing(keys), changing.get()))) {
            attempt.exports.forEach(export -> compared.addAll(export.present(attempt.target(export), keys)));
            asked.await().changing().stream().filter(all::contains).forEach(compared::add);
            passing = asked.await().passing();
        }
        // One key can have two spellings, as 1.0 and 1.00 do, and then only the databases can tell which is which.
        if (!all.containsAll(compared) || !all.containsAll(passing)) {
            return compare(keys, passing);
        }
        List<List<String>> old = passing.stream().filter(compared::contains).toList();
        List<List<String>> fresh =
                passing.stream().filter(not(compared::contains)).toList();
        return compare(List.copyOf(compared), old).plus(copy(fresh));
    }

    private Counts compare(List<List<String>> keys, List<List<String>> passing) {
        return keys.isEmpty() ? Counts.NONE : attempt.agree((export, target) -> export.among(target, keys, passing));
    }

    private Counts copy(List<List<String>> keys) {
        Counts total = Counts.NONE;
        if (!keys.isEmpty()) {
            for (ExportRun export : attempt.exports) {
                total = total.plus(export.among(attempt.target(export), keys, keys)
                        .intoEmptyScope()
                        .apply(Writes.ALL));
            }
        }
        return total;
    }

    /**
     * Keeps a batch from reading whole tables. Sorted keys find their pages in the cache, which the planner does not
     * expect; parallel workers would each be sent the keys; and a backfill makes a target grow faster than autovacuum
     * renews its statistics.
     */
    private void preferIndexes() {
        for (Session session : List.of(attempt.source, warehouse)) {
            session.execute("set local random_page_cost = 1; set local max_parallel_workers_per_gather = 0");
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
