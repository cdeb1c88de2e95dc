package dev.tidemark.load.runid;

import dev.tidemark.database.Column;
import dev.tidemark.database.Quote;
import dev.tidemark.transfer.TempTables;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the versions in a stretch of run IDs with one sort: each staged row is compared, byte for byte, with the row
 * before it for its key. Beside a version's columns it gives {@code tm$clash}, for a row that contradicts another of its
 * run ID, and {@code tm$appears}, for a key that a full extract has and the one before had not.
 *
 * @param runIds lowest first
 * @param from the target's versions below this run ID are the starting point
 * @param keys a table of the only keys to look at; null for all
 */
record VersionQuery(
        Layout layout,
        Staging staging,
        List<RunId> runIds,
        long from,
        @Nullable String keys) {
    private static final int ROWS_WORTH_WORKERS = 50_000;
    private static final int MOST_WORKERS = 8;

    /** Gives the name of a temporary table that holds the versions. */
    String run() {
        String query = inShares().orElseGet(() -> versions("true"));
        // Many small sorts and a merge stay in the processor's cache, and beat one large sort.
        Supplier<String> sorted = () ->
                staging.warehouse().withSetting("work_mem", "16MB", () -> TempTables.of(staging.warehouse(), query));
        return keys == null ? sorted.get() : layout.joiningInBulk(sorted);
    }

    /** The keys are dealt among the server's parallel workers, which share the batch's transaction. */
    private Optional<String> inShares() {
        String hash = layout.keyColumns().stream()
                .flatMap(column -> hash(column).stream())
                .collect(Collectors.joining(" # "));
        if (keys != null
                || hash.isEmpty()
                || !staging.isPlainTable()
                || RunId.stagedRows(runIds) < ROWS_WORTH_WORKERS) {
            return Optional.empty();
        }
        long workers = staging.warehouse()
                .number("select least(current_setting('max_parallel_workers_per_gather')::int, ?)", MOST_WORKERS);
        String columns = Column.definitions(layout.compared()) + ", tm$clash boolean, tm$appears boolean";
        return workers < 2
                ? Optional.empty()
                : Optional.of(IntStream.range(0, (int) workers)
                        .mapToObj(share ->
                                versions("coalesce((%s) & 65535, 0) %% %d = %d".formatted(hash, workers, share)))
                        .map(query ->
                                "select * from tidemark.in_worker(" + Quote.literal(query) + ") as (" + columns + ")")
                        .collect(Collectors.joining(" union all ")));
    }

    private static Optional<String> hash(Column column) {
        String name = column.sql();
        return Optional.ofNullable(
                switch (column.bareType()) {
                    case "smallint", "integer", "bigint" -> "hashint8(" + name + ")";
                    case "text", "character varying" -> "hashtext(" + name + ")";
                    case "character", "numeric" -> "hash_record(row(" + name + "))";
                    default -> column.isPlain() ? "hash_record(row(" + name + "))" : null;
                });
    }

    private String versions(String share) {
        String staged = within(share, layout.stagedLast(staging, runIds));
        if (layout.isFull()) {
            return ofFullExtracts(staged + " union all " + before(share));
        }
        return layout.hasKeyIndex() ? byProbe(staged) : ofChanges(staged + " union all " + before(share));
    }

    private String within(String share, String rows) {
        return "select * from (" + (keys == null ? rows : layout.withKeysIn(keys, rows)) + ") s where " + share;
    }

    /** Each key's last version below the stretch, unless that says it was deleted. */
    private String before(String share) {
        String below =
                "select * from %s where %s < %d".formatted(layout.target().sql(), layout.runId(), from);
        String descending =
                layout.key().stream().map(name -> Quote.name(name) + " desc").collect(Collectors.joining(", "));
        return "select %s from (select distinct on (%s) * from (%s) t order by %s, %s desc) t where %s"
                .formatted(
                        layout.selectList(),
                        Quote.names(layout.key()),
                        within(share, below),
                        descending,
                        layout.runId(),
                        layout.isFull() ? layout.deleted() + " is not true" : "true");
    }

    /** The number of keys that are present just below the stretch. */
    long keysBefore() {
        return staging.warehouse().number("select count(*) from (" + before("true") + ") present");
    }

    /**
     * Rows that differ only in ignored columns are ordered by those, so that it is always the same one that is stored.
     * The frame changes no result, and spares the server a search for each row's peers.
     */
    private String withPrevious(String rows, String more) {
        return """
                select *, lag(%1$s) over w as tm$previous, record_image_ne(%2$s, lag(%2$s) over w) as tm$changed%3$s
                from (%4$s) s window w as (partition by %5$s order by %1$s%6$s rows unbounded preceding)""".formatted(
                        layout.runId(),
                        Column.record("s", layout.tracked()),
                        more,
                        rows,
                        layout.keyOrder(),
                        Layout.thenBy(layout.ignored()));
    }

    private String version() {
        return "select %s, s.%s, s.tm$previous = s.%2$s as tm$clash, false as tm$appears"
                .formatted(Quote.names("s", Column.names(layout.data())), layout.runId());
    }

    /** One look into the target's index for each key, so that the cost does not grow with the history. */
    private String byProbe(String staged) {
        return """
                %1$s from (%2$s) s left join lateral (
                    select * from %3$s t where s.tm$previous is null and %4$s and t.%5$s < %6$d order by t.%5$s desc limit 1) t on true
                where (s.tm$previous is null or s.tm$changed) and (t.%5$s is null or %7$s)""".formatted(
                        version(),
                        withPrevious(staged, ""),
                        layout.target().sql(),
                        Quote.equal("t", "s", layout.key()),
                        layout.runId(),
                        from,
                        Column.differ("s", "t", layout.tracked()));
    }

    private String ofChanges(String rows) {
        return "%s from (%s) s where s.%s >= %d and (s.tm$previous is null or s.tm$changed)"
                .formatted(version(), withPrevious(rows, ""), layout.runId(), from);
    }

    /** A run ID's place is 1 for the stretch's first, and 0 below it. A key is deleted at the first place that it misses. */
    private String ofFullExtracts(String rows) {
        String all = RunId.array(runIds);
        String values = layout.data().stream()
                .map(column -> layout.key().contains(column.name())
                        ? column.sql()
                        : "(case when not v.tm$gone then %s end)::%s as %1$s".formatted(column.sql(), column.type()))
                .collect(Collectors.joining(", "));
        return """
                select %1$s, (%2$s)[tm$place + v.tm$gone::int] as %3$s, v.tm$gone as %4$s,
                    not v.tm$gone and tm$previous = s.%3$s as tm$clash, not v.tm$gone and tm$new as tm$appears
                from (select *, tm$place > 0 and (tm$new or tm$changed) as tm$starts
                    from (select *, width_bucket(%3$s, %2$s) as tm$place,
                            coalesce(width_bucket(tm$previous, %2$s), -2) < width_bucket(%3$s, %2$s) - 1 as tm$new,
                            coalesce(width_bucket(tm$next, %2$s), %5$d) > width_bucket(%3$s, %2$s) + 1 as tm$ends
                        from (%6$s) s) s) s
                join (values (false), (true)) v (tm$gone) on case when v.tm$gone then tm$ends else tm$starts end
                where tm$starts or tm$ends""".formatted(
                        values,
                        all,
                        layout.runId(),
                        layout.deleted(),
                        runIds.size() + 1,
                        withPrevious(rows, ", lead(" + layout.runId() + ") over w as tm$next"));
    }
}
