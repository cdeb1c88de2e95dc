package dev.tidemark.transfer;

import dev.tidemark.Failure;
import dev.tidemark.database.Column;
import dev.tidemark.database.Quote;
import dev.tidemark.database.Session;
import java.util.List;

/** Rows copied into a temporary table that goes with the transaction, checked to fit their target. */
public final class Stage {

    private static final int ROWS_WORTH_ANALYZING = 5_000;

    private final Session warehouse;
    private final String table;
    private final Conversion conversion;
    private final long count;

    /** Call it inside a transaction. */
    public Stage(Target target, Rows rows) {
        List<Column> columns = target.written(rows.columns());
        this.warehouse = target.warehouse();
        this.conversion = Conversion.of(target, columns);
        this.table = TempTables.empty(
                warehouse,
                Column.definitions(columns.stream().map(Column::onWire).toList()));
        this.count = target.copy(rows, columns, table);
        conversion.refuseLoss(table);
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
        RowKeys.findBad(warehouse, from("s"), key).ifPresent(fault -> {
            throw new Failure("the source gives " + fault + ". The batch was rolled back. " + RowKeys.MEND);
        });
    }
}
