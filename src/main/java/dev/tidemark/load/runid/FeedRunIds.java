package dev.tidemark.load.runid;

import dev.tidemark.database.Quote;
import dev.tidemark.database.Session;
import dev.tidemark.database.TableName;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A load's progress: which run IDs of its {@link Feed} are in the target, and what staging had of them. */
record FeedRunIds(Session warehouse, long feed, Feed.Identity identity, boolean takesEmpty) {
    /** Stands for the definition of a run ID that was skipped in staging and adopted all the same. */
    static final String KEPT = "kept";

    /** A row of {@code tidemark.feed_run_id}. */
    record Entry(
            long runId,
            @Nullable Long loadedRows,
            long leftRows,
            @Nullable Long revision,
            String selection,
            String definition,
            boolean skipped) {
        Entry unloaded() {
            return new Entry(runId, null, 0, null, "", "", skipped);
        }
    }

    /**
     * The run ID from which progress is worth reading: the last purged one below all that are wanted, still noted as
     * staged, or waiting in the ledger of the table {@code origin} with no rows to show for it.
     */
    long horizon(long lowestWanted, Optional<TableName> origin) {
        return warehouse.number(
                """
                with own as not materialized (select * from tidemark.feed_run_id where feed = ?),
                lowest (run_id) as (select least(?, (select min(run_id) from own where left_rows > 0), (
                    select min(run_id) from tidemark.delivery d left join own using (run_id)
                    where d.target = ? and (d.skipped or d.row_count = 0)
                      and case when d.skipped then own.loaded_rows is not null and own.definition <> ?
                          else ? and own.run_id is null end)))
                select coalesce((select max(run_id) from own where loaded_rows > 0 and run_id < (table lowest)), ?)
                """,
                feed,
                lowestWanted,
                origin.map(TableName::toString).orElse(""),
                KEPT,
                takesEmpty,
                Backlog.NO_RUN_ID);
    }

    Map<Long, Entry> entries(long from) {
        return warehouse.map(
                "select run_id, loaded_rows, left_rows, revision, selection, definition, skipped from tidemark.feed_run_id where feed = ? and run_id >= ?",
                row -> row.number(1),
                row -> new Entry(
                        row.number(1),
                        row.numberOrNull(2),
                        row.number(3),
                        row.numberOrNull(4),
                        row.text(5),
                        row.text(6),
                        row.flag(7)),
                feed,
                from);
    }

    /** Notes that the target now has those run IDs as they are staged. */
    void loaded(List<RunId> runIds) {
        warehouse.execute(
                """
                insert into tidemark.feed_run_id (feed, run_id, loaded_rows, left_rows, revision, selection, definition)
                select ?, run_id, staged, staged, nullif(revision, 0), ?, ?
                from unnest(?::bigint[], ?::bigint[], ?::bigint[]) given (run_id, staged, revision)
                on conflict (feed, run_id) do update set (loaded_rows, left_rows, revision, selection, definition, skipped) =
                    (excluded.loaded_rows, excluded.left_rows, excluded.revision, excluded.selection, excluded.definition, false)
                """,
                feed,
                identity.selection(),
                identity.definition(),
                runIds.stream().map(RunId::id).toList(),
                runIds.stream().map(RunId::staged).toList(),
                runIds.stream()
                        .map(runId -> Objects.requireNonNullElse(runId.revision(), 0L))
                        .toList());
    }

    /** Notes how few rows staging has left of them, so that rows which come afterwards are noticed. Gives those that shrank. */
    List<RunId> purged(List<RunId> runIds) {
        Set<Long> shrunk = Set.copyOf(warehouse.list(
                """
                update tidemark.feed_run_id f set left_rows = given.staged
                from unnest(?::bigint[], ?::bigint[]) given (run_id, staged)
                where f.feed = ? and f.run_id = given.run_id and f.left_rows > given.staged
                returning f.run_id
                """,
                row -> row.number(1),
                runIds.stream().map(RunId::id).toList(),
                runIds.stream().map(RunId::staged).toList(),
                feed));
        return runIds.stream().filter(runId -> shrunk.contains(runId.id())).toList();
    }

    void takenOut(List<RunId> runIds) {
        update(runIds, "loaded_rows = null, left_rows = null");
    }

    void kept(List<RunId> runIds) {
        update(runIds, "definition = " + Quote.literal(KEPT));
    }

    private void update(List<RunId> runIds, String assignments) {
        if (!runIds.isEmpty()) {
            warehouse.execute("update tidemark.feed_run_id set %s where feed = %d and run_id = any(%s)"
                    .formatted(assignments, feed, RunId.array(runIds)));
        }
    }

    void skip(long runId) {
        warehouse.execute("""
                insert into tidemark.feed_run_id (feed, run_id, skipped) values (?, ?, true)
                on conflict (feed, run_id) do update set skipped = true
                """, feed, runId);
    }

    void unskip(long runId) {
        warehouse.execute("update tidemark.feed_run_id set skipped = false where feed = ? and run_id = ?", feed, runId);
    }

    /** Every run ID that is still staged is to be loaded again, over its own rows. */
    void reset() {
        warehouse.execute(
                "update tidemark.feed_run_id set definition = '' where feed = ? and definition <> ?", feed, KEPT);
    }
}
