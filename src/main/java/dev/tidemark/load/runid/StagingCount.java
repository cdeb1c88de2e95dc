package dev.tidemark.load.runid;

import dev.tidemark.Failure;
import dev.tidemark.Words;
import dev.tidemark.control.Deliveries;
import dev.tidemark.control.Deliveries.Delivery;
import dev.tidemark.control.Fingerprint;
import dev.tidemark.database.Session;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The run IDs in staging with their rows, and what the ledger says of them.
 *
 * @param untagged the rows that have no run ID
 * @param horizon below this run ID all is purged and done with, so neither the ledger nor the progress is read
 * @param proof what lets a later run use this count again; null if it cannot, or if this is such a count
 */
record StagingCount(
        Map<Long, Long> rows,
        long untagged,
        long horizon,
        Map<Long, Delivery> deliveries,
        @Nullable Proof proof) {
    /** Each is held in memory. One a minute reaches this in half a year without a purge, one an hour in 28 years. */
    static final int MOST_RUN_IDS = 250_000;

    record Proof(String stamp, Instant takenAt) {}

    private record Kept(Proof proof, Map<Long, Long> rows) {}

    /** For a load that has no staging. */
    static StagingCount none(Feed feed, long lowestWanted) {
        return new StagingCount(Map.of(), 0, feed.runIds().horizon(lowestWanted, Optional.empty()), Map.of(), null);
    }

    /** Counts, unless the feed's last count still holds. */
    static StagingCount take(Staging staging, Feed feed) {
        return staging.stamp()
                .flatMap(table -> kept(staging.warehouse(), feed)
                        .filter(last -> table.isCurrentSince(last.proof().takenAt())))
                .flatMap(last -> Optional.of(of(staging, feed, last.rows(), 0, Long.MAX_VALUE, null))
                        .filter(unused ->
                                stamp(staging).equals(Optional.of(last.proof().stamp()))))
                .orElseGet(() -> count(staging, feed, Long.MAX_VALUE));
    }

    /**
     * Outside a preview, the ledger and the rows are read in a snapshot of their own, so that they agree.
     *
     * @param lowestWanted a run ID that must be above the horizon
     */
    static StagingCount count(Staging staging, Feed feed, long lowestWanted) {
        Session warehouse = staging.warehouse();
        Instant now = warehouse.one("select clock_timestamp()", row -> row.instant(1));
        Optional<String> stamp = stamp(staging);
        boolean previewing = warehouse.inTransaction();
        return warehouse.transaction(() -> {
            if (!previewing) {
                warehouse.execute("set transaction isolation level repeatable read");
            }
            List<Staging.Count> counts = staging.counts("true");
            if (counts.size() > MOST_RUN_IDS) {
                throw new Failure(
                        "staging has more than %s in %s. Nothing was changed. If that is the run ID column, purge the oldest that are loaded."
                                .formatted(
                                        Words.count(MOST_RUN_IDS, "run ID"),
                                        staging.runId().sql()));
            }
            Map<Long, Long> rows = new HashMap<>();
            long untagged = 0;
            for (Staging.Count count : counts) {
                if (count.runId() == null) {
                    untagged += count.rows();
                } else {
                    rows.put(count.runId(), count.rows());
                }
            }
            Proof proof = untagged > 0
                    ? null
                    : stamp.map(text -> new Proof(text, now)).orElse(null);
            return of(staging, feed, rows, untagged, lowestWanted, proof);
        });
    }

    private static StagingCount of(
            Staging staging, Feed feed, Map<Long, Long> rows, long untagged, long lowestWanted, @Nullable Proof proof) {
        long horizon = feed.runIds().horizon(rows.keySet().stream().reduce(lowestWanted, Math::min), staging.origin());
        Map<Long, Delivery> deliveries = staging.origin().stream()
                .flatMap(table -> new Deliveries(staging.warehouse(), table).from(horizon).stream())
                .collect(Collectors.toMap(Delivery::runId, Function.identity()));
        return new StagingCount(rows, untagged, horizon, deliveries, proof);
    }

    private static Optional<String> stamp(Staging staging) {
        return staging.stamp()
                .flatMap(TableStamp::read)
                .map(table -> Fingerprint.of(table, staging.runId().name()));
    }

    private static Optional<Kept> kept(Session warehouse, Feed feed) {
        return warehouse.first(
                "select stamp, taken_at, run_ids, row_counts from tidemark.feed_census where feed = ?",
                row -> {
                    Map<Long, Long> rows = new HashMap<>();
                    var counts = row.texts(4).iterator();
                    row.texts(3).forEach(id -> rows.put(Long.valueOf(id), Long.valueOf(counts.next())));
                    return new Kept(new Proof(row.text(1), row.instant(2)), rows);
                },
                feed.id());
    }

    void keep(Session warehouse, Feed feed) {
        if (proof != null) {
            warehouse.execute("""
                    insert into tidemark.feed_census values (?, ?, ?, ?::bigint[], ?::bigint[])
                    on conflict (feed) do update set stamp = excluded.stamp, taken_at = excluded.taken_at,
                        run_ids = excluded.run_ids, row_counts = excluded.row_counts
                    """, feed.id(), proof.stamp(), proof.takenAt(), rows.keySet(), rows.values());
        }
    }
}
