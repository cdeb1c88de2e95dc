package dev.tidemark.load.file;

import dev.tidemark.Console;
import dev.tidemark.control.Counts;
import dev.tidemark.database.Column;
import dev.tidemark.database.PostgresSource;
import dev.tidemark.database.Quote;
import dev.tidemark.database.Session;
import dev.tidemark.database.TableName;
import dev.tidemark.load.LoadRun;
import dev.tidemark.load.file.csv.Copy;
import dev.tidemark.load.file.csv.OpenFile;
import dev.tidemark.transfer.Agreement;
import dev.tidemark.transfer.Rows;
import dev.tidemark.transfer.Target;
import dev.tidemark.transfer.TempTables;
import dev.tidemark.transfer.Writes;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.csv.CSVRecord;

/** One file's rows on their way into the warehouse, inside a transaction. They can be read once. */
record FileRows(LoadRun run, OpenFile file, Iterator<CSVRecord> records, String name, long runId) {

    /** For a run ID that has no rows yet. */
    Counts append(Target target) {
        long rows = copy(target.name(), target.stored(target.columns()));
        target.buildIndexes();
        return Counts.appended(rows);
    }

    /** Makes the run ID's rows those of the file, writing only what differs. */
    Counts replace(Target target, List<String> filledBefore) {
        return agreement(target, filledBefore)
                .guardedBy(run.shrinkGuard("loading it again", "run ID " + runId))
                .apply(Writes.ALL);
    }

    /** @param filledBefore the columns that the run ID's rows were given when it was last loaded */
    Agreement agreement(Target target, List<String> filledBefore) {
        Session warehouse = run.warehouse();
        List<Column> columns = target.stored(target.columns());
        TableName scratch = scratch("like " + target.sql()
                + " including defaults including constraints including identity including generated");
        copy(scratch, columns);
        List<Column> compared = columns.stream()
                .filter(column -> file.header().names().contains(column.name())
                        || filledBefore.contains(column.name())
                        || FileTarget.STAMPS.contains(column.name()))
                .toList();
        String query = "select " + Quote.names(Column.names(compared)) + " from " + scratch.sql();
        return Agreement.of(target, new Rows(new PostgresSource(warehouse), query, compared, List.of()))
                .within("tm_rows.tm_run_id = " + runId);
    }

    /** Finds whatever would keep the file from loading into such columns. */
    void tryOut(List<Column> columns) {
        copy(scratch(Column.definitions(columns)), columns);
    }

    private TableName scratch(String definitions) {
        return new TableName("pg_temp", TempTables.empty(run.warehouse(), definitions));
    }

    private long copy(TableName table, List<Column> columns) {
        Map<String, String> stamps = new LinkedHashMap<>();
        stamps.put(FileTarget.RUN_ID.name(), String.valueOf(runId));
        stamps.put(FileTarget.FILE.name(), name);
        try (Console.Progress progress =
                run.context().console().progress(run.load().name(), () -> 0)) {
            return new Copy(file, records, columns).into(run.warehouse(), table, stamps, progress::advance);
        }
    }
}
