package dev.tidemark.load.netchange;

import dev.tidemark.database.Column;
import dev.tidemark.database.DatabaseFailure;
import dev.tidemark.database.Quote;
import dev.tidemark.database.Session;
import dev.tidemark.load.Piece;
import dev.tidemark.load.netchange.NetChangeLoad.Batching;
import dev.tidemark.transfer.TempTables;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The keys for a backfill, numbered in their order, in a temporary table that goes with the transaction. */
final class BackfillKeys {
    private static final String UNKNOWN_NAME = "42";
    private static final String UNKNOWN_SCHEMA = "3F";

    /** A bad value, or any fault in a statement but a lack of rights. */
    private static final String MISTYPED = "22...|42(?!501)...";

    private final NetChangeRun attempt;
    private final Batching batching;
    private final Session warehouse;
    private final List<Column> key;
    private final String names;
    private final String table;

    static Piece make(NetChangeRun attempt, Batching batching) {
        attempt.backfill.requireNoneUnderWay();
        attempt.inspectTargets();
        return Piece.bookkeeping("make backfill batches", () -> {
            attempt.parent.source().holdSnapshot();
            new BackfillKeys(attempt, batching, "false", "the backfill").store();
            attempt.source.rollback();
        });
    }

    /**
     * Reads the keys.
     *
     * @param apart a condition for the parents that get no batch, because the caller loads them at once
     * @param work what the shrink guard calls this
     */
    BackfillKeys(NetChangeRun attempt, Batching batching, String apart, String work) {
        this.attempt = attempt;
        this.batching = batching;
        this.warehouse = attempt.run.warehouse();
        this.key = attempt.capture.queueKey();
        this.names = Quote.names(Column.names(key));
        this.table = copySourceKeys(apart);
        List<ExportRun> filled = attempt.exports.stream()
                .filter(export -> !attempt.target(export).isEmpty())
                .toList();
        if (coversAll() && !filled.isEmpty()) {
            warehouse.execute("analyze " + table);
            filled.forEach(export -> guard(export, work));
            addStrays(filled, apart);
        }
    }

    private boolean coversAll() {
        return batching.where() == null;
    }

    private String copySourceKeys(String apart) {
        Map<String, String> properties = attempt.run.properties();
        List<Column> columns = new ArrayList<>(key);
        columns.addAll(List.of(Column.of("apart", "boolean"), Column.of("place", "bigint")));
        String query =
                "select %s, %s is true as apart, row_number() over (partition by %2$s is true order by %s%s) as place from %s where %s"
                        .formatted(
                                asKey(attempt.parent.keyNames()),
                                apart,
                                batching.order() == null ? "" : batching.order().with(properties) + ", ",
                                Quote.names(attempt.parent.keyNames()),
                                attempt.parent.table().sql(),
                                batching.where() == null
                                        ? attempt.parent.filter()
                                        : batching.where().with(properties));
        try {
            return TempTables.copyOf(warehouse, attempt.parent.source(), query, columns);
        } catch (DatabaseFailure failure) {
            throw failure.state().matches(MISTYPED)
                    ? failure.adding(
                            "Nothing was changed. Write the condition and the order as SQL over the columns of "
                                    + attempt.parent.table() + ".")
                    : failure;
        }
    }

    /** The columns under the names and types that the queue gives the key. */
    private String asKey(List<String> columns) {
        return IntStream.range(0, key.size())
                .mapToObj(i -> Quote.name(columns.get(i)) + "::" + key.get(i).type() + " as "
                        + key.get(i).sql())
                .collect(Collectors.joining(", "));
    }

    /** Batches ask no consent, so what they will delete in all needs it now. */
    private void guard(ExportRun export, String work) {
        if (!attempt.run.allowsShrink()) {
            long held = warehouse.number("select count(*) from " + export.name().sql());
            attempt.run
                    .shrinkGuard(work, export.name().toString())
                    .check(0, held - export.rowsWhere("true").count(), () -> held);
        }
    }

    /** Adds the keys that only the targets have, after all others. */
    private void addStrays(List<ExportRun> filled, String apart) {
        String strays = TempTables.of(
                warehouse,
                "select distinct *, false as apart from ("
                        + filled.stream()
                                .map(export -> """
                                select * from (select %s from %s) t
                                where t is not null and not exists (select from %s s where %s)
                                """.formatted(
                                                asKey(export.parentKey()),
                                                export.name().sql(),
                                                table,
                                                Quote.equal("s", "t", Column.names(key))))
                                .collect(Collectors.joining("union all "))
                        + ") strays");
        filled.stream()
                .filter(export -> export.declared().isParent())
                .forEach(export -> setApartByTarget(strays, export, apart));
        warehouse.execute("""
                insert into %1$s
                select %2$s, apart, (select count(*) from %1$s where not apart) + row_number() over (partition by apart order by %2$s)
                from %3$s
                """.formatted(table, names, strays));
    }

    /**
     * A parent that the source has lost can meet the condition only by its row in a target. If the condition names
     * something that only the source has, such keys wait for their batch.
     */
    private void setApartByTarget(String strays, ExportRun export, String apart) {
        String update = "update %s set apart = true where (%s) in (select %s from %s %s where %s)"
                .formatted(
                        strays,
                        names,
                        asKey(export.parentKey()),
                        export.name().sql(),
                        Quote.name(attempt.parent.table().name()),
                        apart);
        warehouse.unless(UNKNOWN_NAME, () -> warehouse.unless(UNKNOWN_SCHEMA, () -> warehouse.execute(update)));
    }

    /** The keys that get no batch, as something to select from. */
    String setApart() {
        return table + " where apart";
    }

    /** Makes these the load's backfill, in place of any other. False if there is no key to make a batch of. */
    boolean store() {
        int size = attempt.load.batchSize(attempt.run, batching.size());
        return attempt.backfill.replace(
                attempt.keyedBy(),
                coversAll() ? attempt.coverage() : null,
                "select (place - 1) / %d + 1, count(*), array_agg(array[%s]) from %s where not apart group by 1"
                        .formatted(size, Keys.asText(key), table));
    }
}
