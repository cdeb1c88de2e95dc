package dev.tidemark.transfer;

import dev.tidemark.Failure;
import dev.tidemark.control.Counts;
import dev.tidemark.database.Column;
import dev.tidemark.database.Quote;
import dev.tidemark.database.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** How a target differs from a set of rows. It lives until the transaction ends. */
public final class Difference {
    private static final String SAME_ROW = "t.tableoid = d.tm$table and t.ctid = d.tm$row";
    private static final int LONGEST_VALUE = 60;

    private final Target target;
    private final Session warehouse;
    private final List<Column> columns;
    private final String table;
    private final long read;
    private Map<String, Long> counts;

    Difference(Target target, List<Column> sourceColumns, String table, long read) {
        this.target = target;
        this.warehouse = target.warehouse();
        this.columns = target.stored(sourceColumns);
        this.table = table;
        this.read = read;
        counts = count();
    }

    private Map<String, Long> count() {
        return warehouse.map(
                "select tm$how, count(*) from " + table + " group by 1", row -> row.text(1), row -> row.number(2));
    }

    /** The source's rows that were compared. */
    public long read() {
        return read;
    }

    /** Rows that only the source has. */
    public long missing() {
        return counts.getOrDefault("missing", 0L);
    }

    /** Keys whose values differ. */
    public long changed() {
        return counts.getOrDefault("changed", 0L);
    }

    /** Keys that the target has within the scope and the source has outside it. */
    public long moved() {
        return counts.getOrDefault("moved", 0L);
    }

    /** Rows that only the target has. */
    public long extra() {
        return counts.getOrDefault("extra", 0L);
    }

    /** The target's extra rows, as something to select from. */
    public String extraRows() {
        return "(select t.* from %s t join %s d on d.tm$how = 'extra' and %s) tm_rows"
                .formatted(target.sql(), table, SAME_ROW);
    }

    /** Every row that differs, with the source's values or, for an extra row, the target's: something to select from. */
    public String differingRows() {
        String names = Quote.names(Column.names(columns));
        return "(select %1$s from %2$s where tm$how <> 'extra' union all select %1$s from %3$s) tm_rows"
                .formatted(names, table, extraRows());
    }

    /** Leaves out the rows for which a condition holds, on the source's values or on the target's. */
    public void overlook(String condition) {
        warehouse.execute("delete from %s where tm$how <> 'extra' and (%s)".formatted(table, condition));
        warehouse.execute("delete from %s where (tm$table, tm$row) in (select tableoid, ctid from %s where %s)"
                .formatted(table, target.sql(), condition));
        counts = count();
    }

    /** Leaves out the rows that meet a condition in the source and do not, or are not there, in the target. */
    public void overlookArrivals(String condition) {
        warehouse.execute("""
                delete from %s d where tm$how <> 'extra' and (%s) and not exists (
                    select from %s t where %s and (%2$s))
                """.formatted(table, condition, target.sql(), SAME_ROW));
        counts = count();
    }

    /** What {@link #write} would do. */
    public Counts counts(Writes writes) {
        return new Counts(
                read, missing(), writes == Writes.INSERT ? 0 : changed() + moved(), writes == Writes.ALL ? extra() : 0);
    }

    public Counts write(Writes writes) {
        return write(writes, Map.of());
    }

    /**
     * Deletes first and inserts last, so that a value in another unique index is free before it is taken again.
     *
     * @param stamps SQL for further columns of the target, which every row that is written gets
     */
    public Counts write(Writes writes, Map<Column, String> stamps) {
        List<Column> written = new ArrayList<>(columns);
        var select = new StringBuilder("(select *");
        stamps.forEach((column, value) -> {
            written.add(column);
            select.append(", ").append(value).append(" as ").append(column.sql());
        });
        String stamped = select + " from " + table + ")";
        Counts planned = counts(writes);
        if (planned.deleted() > 0) {
            expect(
                    planned.deleted(),
                    "delete from %s t using %s d where d.tm$how = 'extra' and %s"
                            .formatted(target.sql(), table, SAME_ROW));
        }
        if (planned.updated() > 0) {
            update(planned.updated(), written, stamped);
        }
        if (planned.inserted() > 0) {
            target.insert(written, stamped + " d where tm$how = 'missing'");
        }
        return planned;
    }

    private void update(long rows, List<Column> written, String stamped) {
        List<Column> fixed = columns.stream().filter(target::isAlwaysIdentity).toList();
        List<String> names = Column.names(
                written.stream().filter(column -> !fixed.contains(column)).toList());
        expect(
                rows,
                "update %s t set (%s) = row(%s) from %s d where d.tm$how in ('changed', 'moved') and %s and not %s"
                        .formatted(
                                target.sql(),
                                Quote.names(names),
                                Quote.names("d", names),
                                stamped,
                                SAME_ROW,
                                Column.differ("d", "t", fixed)));
    }

    private void expect(long rows, String statement) {
        if (warehouse.execute(statement) != rows) {
            throw new Failure("some rows of " + target.name() + " could not be written: another session or a trigger"
                    + " changed them meanwhile, or they differ in an identity column. The batch was rolled back."
                    + " Run it again.");
        }
    }

    /** Words for the first few missing and changed rows, and extra ones if asked: the key, and the columns that differ. */
    public List<String> examples(int most, boolean withExtra) {
        List<String> key = target.key().isEmpty() ? Column.names(columns) : target.key();
        String values = columns.stream()
                .map(column -> "case when %s then %s || %s || ' in the source, ' || %s || ' in the target' end"
                        .formatted(
                                Column.differ("d", "t", List.of(column)),
                                Quote.literal(column.name() + " is "),
                                shown("d", column),
                                shown("t", column)))
                .collect(Collectors.joining(", ", "array_to_string(array[", "], '; ')"));
        return warehouse.list(
                """
                select case d.tm$how
                    when 'missing' then %s || ' is missing from the target'
                    when 'extra' then %s || ' is only in the target'
                    else %1$s || ': ' || %s end
                from (select * from %s where tm$how in ('missing', 'changed'%s) limit %d) d left join %s t on %s
                order by 1
                """.formatted(
                                RowKeys.shown(key, "d."),
                                RowKeys.shown(key, "t."),
                                values,
                                table,
                                withExtra ? ", 'extra'" : "",
                                most,
                                target.sql(),
                                SAME_ROW),
                row -> row.text(1));
    }

    private static String shown(String alias, Column column) {
        return "quote_nullable(left(" + alias + "." + column.sql() + "::text, " + LONGEST_VALUE + "))";
    }
}
