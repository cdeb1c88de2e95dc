package dev.tidemark.load.snapshot;

import dev.tidemark.database.Catalog;
import dev.tidemark.database.Column;
import dev.tidemark.database.PostgresSource;
import dev.tidemark.database.Quote;
import dev.tidemark.database.Session;
import dev.tidemark.load.snapshot.backup.Backup;
import dev.tidemark.load.snapshot.backup.Layout;
import dev.tidemark.load.snapshot.backup.Layout.Field;
import dev.tidemark.load.snapshot.backup.Tags;
import dev.tidemark.transfer.Rows;
import dev.tidemark.transfer.TempTables;
import java.util.List;
import java.util.stream.Collectors;

/** Brings a backup's rows into the warehouse. */
record BackupRows(Session warehouse, Backup backup) {
    /**
     * The columns in the warehouse's own spelling of their types, so that no text from a file ends up in SQL unparsed.
     * A type that the warehouse lacks becomes text.
     */
    static List<Column> columns(Session warehouse, List<Field> fields) {
        List<Boolean> known = warehouse.list(
                "select to_regtype(type) is not null from unnest(?::text[]) with ordinality f (type, place) order by place",
                row -> row.flag(1),
                fields.stream().map(Field::type).toList());
        var isKnown = known.iterator();
        return Catalog.describe(
                warehouse,
                fields.stream()
                        .map(field -> "null::"
                                + (isKnown.next() ? field.type() : field.type().endsWith("[]") ? "text[]" : "text")
                                + "\n as " + Quote.name(field.name()))
                        .collect(Collectors.joining(", ", "select ", "")));
    }

    List<Column> columns() {
        return columns(warehouse, backup.manifest().layout().columns());
    }

    /** Copies the rows into a table that has the backup's columns in their types, with these tags in those columns. */
    long copyInto(String table, List<String> tagNames, Tags tags) {
        String names = Quote.names(backup.manifest().layout().names()) + ", " + Quote.names(tagNames);
        return warehouse
                .copy()
                .in("copy " + table + " (" + names + ") from stdin (format csv)", sink -> backup.copyTo(sink, tags));
    }

    /** The rows, without tags, in a temporary table that goes with the transaction. */
    Rows stage() {
        List<Column> columns = columns();
        List<Column> tags = Layout.TAGS.stream()
                .map(tag -> Column.of("tm$" + tag.name(), "text"))
                .toList();
        String table = TempTables.empty(warehouse, Column.definitions(columns) + ", " + Column.definitions(tags));
        copyInto(table, Column.names(tags), backup.manifest().tags());
        return new Rows(
                new PostgresSource(warehouse),
                "select " + Quote.names(Column.names(columns)) + " from " + table,
                columns,
                List.of());
    }
}
