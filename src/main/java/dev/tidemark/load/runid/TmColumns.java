package dev.tidemark.load.runid;

import dev.tidemark.database.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The columns that Tidemark adds to a target, under the names that an adopted table has for them. */
record TmColumns(Map<String, String> names) {
    static final String SOURCE_RUN_ID = "tm_source_run_id";
    static final String RUN_ID = "tm_run_id";
    static final String LOADED_AT = "tm_loaded_at";
    static final String DELETED = "tm_deleted";
    static final List<String> PARTS = List.of(SOURCE_RUN_ID, RUN_ID, LOADED_AT, DELETED);

    String of(String part) {
        return names.getOrDefault(part, part);
    }

    Column sourceRunId() {
        return Column.of(of(SOURCE_RUN_ID), "bigint");
    }

    /** The run ID of the batch that wrote a row, and its time. */
    List<Column> stamps() {
        return List.of(Column.of(of(RUN_ID), "bigint"), Column.of(of(LOADED_AT), "timestamp with time zone"));
    }

    Column deleted() {
        return Column.of(of(DELETED), "boolean");
    }

    List<Column> all(boolean withDeleted) {
        List<Column> columns = new ArrayList<>(List.of(sourceRunId()));
        columns.addAll(stamps());
        if (withDeleted) {
            columns.add(deleted());
        }
        return columns;
    }

    /** Whether a source's column of that name is left out. */
    boolean reserves(String column) {
        return column.startsWith("tm_") || names.containsValue(column);
    }
}
