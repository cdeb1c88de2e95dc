package dev.tidemark.transfer;

import dev.tidemark.Failure;
import dev.tidemark.database.Column;
import dev.tidemark.database.Quote;
import dev.tidemark.database.Session;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;

/** Rows copied into a temporary table that goes with the transaction, checked to fit their target. */
public final class Stage {
    static final String MEND_KEY = "Mend the source, or give a 'key' that is unique.";

    private static final AtomicLong NAMES = new AtomicLong();
    private static final int ROWS_WORTH_ANALYZING = 5_000;

    private final Session warehouse;
    private final String table = temporaryName();
    private final Conversion conversion;
    private final long count;

    /** Call it inside a transaction. */
    public Stage(Target target, Rows rows) {
        List<Column> columns = target.written(rows.columns());
        this.warehouse = target.warehouse();
        this.conversion = Conversion.of(target, columns);
        warehouse.execute("create temp table " + table + " ("
                + Column.definitions(columns.stream().map(Column::onWire).toList()) + ") on commit drop");
        this.count = target.copy(rows, columns, table);
        conversion.refuseLoss(table);
    }

    /** A name for a temporary table that no other of this process has. */
    public static String temporaryName() {
        return "tm_" + NAMES.incrementAndGet();
    }

    public long count() {
        return count;
    }

    /** The rows in the target's types, as something to select from. */
    public String from(String alias) {
        return "(select " + conversion.selectList() + " from " + table + ") " + alias;
    }

    /** Tells the planner how the columns that will be joined are spread. */
    public void analyze(List<String> columns) {
        if (count >= ROWS_WORTH_ANALYZING) {
            warehouse.execute("analyze " + table + " (" + Quote.names(columns) + ")");
        }
    }

    /** Frees the table's space and lock early, for a transaction that stages many times. */
    public void drop() {
        warehouse.execute("drop table " + table);
    }

    void refuseBadKeys(List<String> key) {
        badKey(warehouse, from("s"), key).ifPresent(fault -> {
            throw new Failure("the source gives " + fault + ". The batch was rolled back. " + MEND_KEY);
        });
    }

    /** Words for a key in {@code from} that has a NULL or comes more than once. */
    static Optional<String> badKey(Session warehouse, String from, List<String> key) {
        String nulls = key.stream().map(name -> Quote.name(name) + " is null").collect(Collectors.joining(" or "));
        return warehouse.first(
                "select %1$s, %2$s, count(*) from %3$s group by %4$s having count(*) > 1 or %2$s limit 1"
                        .formatted(shown(key, ""), nulls, from, Quote.names(key)),
                row -> "the key " + row.text(1)
                        + (row.flag(2)
                                ? ", and a key cannot be NULL"
                                : row.number(3) == 2 ? " twice" : " " + row.number(3) + " times"));
    }

    /** SQL for a key as messages show it: {@code (id)=(7)}. */
    public static String shown(List<String> key, String prefix) {
        return Quote.literal("(" + String.join(", ", key) + ")=(")
                + key.stream()
                        .map(name -> "coalesce(left(" + prefix + Quote.name(name) + "::text, 60), 'null')")
                        .collect(Collectors.joining(" || ', ' || ", " || ", " || ')'"));
    }
}
