package dev.tidemark.load.runid;

import dev.tidemark.Failure;
import dev.tidemark.control.Event;
import dev.tidemark.database.Catalog;
import dev.tidemark.database.Column;
import dev.tidemark.database.Quote;
import dev.tidemark.database.Session;
import dev.tidemark.database.TableName;
import dev.tidemark.load.LoadRun;
import dev.tidemark.transfer.Rows;
import dev.tidemark.transfer.Target;
import dev.tidemark.transfer.TargetDesign;
import dev.tidemark.transfer.TargetRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The table that a satellite, a hub or an append needs for its source's columns. */
final class HistoryTable {

    private final LoadRun run;
    private final RunIdDefinition definition;
    private final TableName table;
    private final Rows rows;
    private final List<String> key;

    HistoryTable(RunIdRun attempt) {
        this.run = attempt.run();
        this.definition = attempt.definition();
        this.table = definition.target().orElseThrow();
        Rows source = attempt.rows();
        String runId = attempt.staging().map(staging -> staging.runId().name()).orElse(definition.runId());
        List<String> chosen = definition.selection().columns();
        List<Column> columns = (chosen.isEmpty() ? source.columns() : source.columns(chosen))
                .stream()
                        .filter(column ->
                                !column.name().equals(runId) && !definition.tm().reserves(column.name()))
                        .toList();
        if (columns.isEmpty()) {
            throw new Failure(
                    "the source has no column to load besides its run ID and tm_ columns. Nothing was changed.");
        }
        this.rows = new Rows(source.source(), source.query(), columns, List.of());
        this.key = definition.key().isEmpty() && definition.write().needsKey() ? source.primaryKey() : definition.key();
        if (key.isEmpty() && definition.write().needsKey()) {
            throw new Failure(
                    "the source has no primary key. Nothing was changed. Name the columns that identify a row with 'key'.");
        }
        rows.columns(key);
        rows.columns(definition.ignore());
    }

    /** The source's rows, with the columns that are loaded. */
    Rows rows() {
        return rows;
    }

    List<String> key() {
        return key;
    }

    /** Creates the table and its views, or brings them in line. */
    Layout prepare() {
        if (run.isPreview()) {
            return inspect();
        }
        addOwnColumns();
        Layout layout = layout(run.prepare(design().exclusive(true)));
        if (definition.write() == Write.SATELLITE) {
            new SatelliteViews(layout).define();
        }
        return layout;
    }

    /** The table as it is; it may be missing, or lack columns that {@link #prepare} would add. */
    Layout inspect() {
        return layout(run.inspect(design()));
    }

    private Layout layout(Target target) {
        String orderBy =
                definition.orderBy().map(sql -> sql.with(run.properties())).orElse(null);
        return new Layout(definition, target, rows.columns(), key, orderBy);
    }

    private TargetDesign design() {
        List<Column> columns = new ArrayList<>(rows.columns());
        columns.addAll(definition.tm().all(definition.full()));
        String runId = definition.tm().sourceRunId().name();
        List<String> primaryKey = new ArrayList<>(definition.write().needsKey() ? key : List.of());
        if (definition.write() == Write.SATELLITE) {
            primaryKey.add(runId);
        }
        List<String> required = new ArrayList<>(key);
        required.addAll(definition.tm().names().values());
        var design = new TargetDesign(table, columns, primaryKey, required, List.of(), false, false);
        // The next load of a chain finds its run IDs by this index. A satellite ends a chain.
        return definition.write() == Write.SATELLITE ? design : design.withIndex(Quote.name(runId));
    }

    /** Tidemark's columns that the table lacks; none if the table is missing. */
    List<Column> lacking() {
        Session warehouse = run.warehouse();
        if (!Target.exists(warehouse, table)) {
            return List.of();
        }
        List<String> present = Column.names(Catalog.columns(warehouse, table));
        return definition.tm().all(definition.full()).stream()
                .filter(column -> !present.contains(column.name()))
                .toList();
    }

    /** Whatever {@code new_columns} says of the source's columns, the load cannot do without its own. */
    private void addOwnColumns() {
        Session warehouse = run.warehouse();
        List<Column> lacking = lacking().stream()
                .filter(column -> TmColumns.PARTS.contains(column.name()))
                .toList();
        if (lacking.isEmpty() || (TargetRecord.find(warehouse, table).isEmpty() && !Target.isEmpty(warehouse, table))) {
            return;
        }
        warehouse.changeSchema(() -> {
            lacking.forEach(column ->
                    warehouse.execute("alter table " + table.sql() + " add " + Column.definitions(List.of(column))));
            run.event(
                    Event.SCHEMA_CHANGED,
                    "added " + Quote.names(Column.names(lacking)) + " to " + table + ".",
                    Map.of());
        });
    }
}
