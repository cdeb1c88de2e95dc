package dev.tidemark.transfer;

import dev.tidemark.database.Column;
import dev.tidemark.database.Session;
import dev.tidemark.database.TableName;
import java.util.List;
import java.util.Optional;

/** What Tidemark remembers of a table that it writes: a row of {@code tidemark.target}. */
public record TargetRecord(
        boolean made, List<String> sourceColumns, List<String> sourceTypes, List<String> addedColumns) {
    static TargetRecord of(boolean made, List<Column> source, List<String> added) {
        return new TargetRecord(
                made, Column.names(source), source.stream().map(Column::type).toList(), added);
    }

    public static Optional<TargetRecord> find(Session warehouse, TableName table) {
        return warehouse.first(
                "select made, source_columns, source_types, added_columns from tidemark.target"
                        + " where relation = to_regclass(?)",
                row -> new TargetRecord(row.flag(1), row.texts(2), row.texts(3), row.texts(4)),
                table.sql());
    }

    /** Takes over a table with whatever rows it has. */
    public static void adopt(Session warehouse, TableName table) {
        if (find(warehouse, table).isEmpty()) {
            of(false, List.of(), List.of()).save(warehouse, table);
        }
    }

    /** For a table that was made from something other than its source, whose columns say nothing of that source's. */
    public static void forgetSource(Session warehouse, TableName table) {
        of(true, List.of(), List.of()).save(warehouse, table);
    }

    /** Says that every row now has its values for the columns that were added. */
    public static void complete(Session warehouse, TableName table) {
        warehouse.execute(
                "update tidemark.target set added_columns = '{}' where relation = to_regclass(?) and added_columns <> '{}'",
                table.sql());
    }

    /** The type that the source's column had when last seen. */
    Optional<String> sourceType(String column) {
        return Optional.of(sourceColumns.indexOf(column)).filter(at -> at >= 0).map(sourceTypes::get);
    }

    void save(Session warehouse, TableName table) {
        warehouse.execute("""
                with dropped as (delete from tidemark.target where relation in (
                    select relation from tidemark.target
                    where not exists (select from pg_class where oid = relation) for update skip locked))
                insert into tidemark.target (relation, made, source_columns, source_types, added_columns)
                values (?::regclass, ?, ?, ?, ?)
                on conflict (relation) do update set made = excluded.made, source_columns = excluded.source_columns,
                    source_types = excluded.source_types, added_columns = excluded.added_columns
                """, table.sql(), made, sourceColumns, sourceTypes, addedColumns);
    }
}
