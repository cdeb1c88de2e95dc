package dev.tidemark.load.netchange;

import dev.tidemark.Failure;
import dev.tidemark.control.Fingerprint;
import dev.tidemark.database.Catalog;
import dev.tidemark.database.Column;
import dev.tidemark.database.Session;
import dev.tidemark.database.TableName;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * What an export's rows are made from.
 *
 * @param watches the tables to capture, besides the parent
 * @param views a fingerprint of the views that they are read through
 */
record Dependencies(Set<Watch> watches, String views) {
    /** To plan a query, PostgreSQL locks all that it reads, also through views and subqueries. */
    private static final String LOCKED = """
            with locked as (select relation from pg_locks where pid = pg_backend_pid() and locktype = 'relation')
            select n.nspname, c.relname, c.relkind in ('r', 'p'), case c.relkind when 'v' then pg_get_viewdef(c.oid) end
            from pg_class c join pg_namespace n on n.oid = c.relnamespace
            where c.oid in (table locked) and c.oid >= 16384 and c.relkind in ('r', 'p', 'v', 'm', 'f')
                and not exists (select from pg_inherits where inhrelid = c.oid and inhparent in (table locked))
            order by 1, 2
            """;

    private static final String REFERENCES = """
            select array(select a.attname::text from unnest(?::text[]) with ordinality k (name, place)
                join pg_attribute p on p.attrelid = c.confrelid and p.attname = k.name
                join pg_attribute a on a.attrelid = c.conrelid and a.attnum = c.conkey[array_position(c.confkey, p.attnum)]
                order by k.place)
            from pg_constraint c where c.contype = 'f' and c.conrelid = ?::regclass and c.confrelid = ?::regclass
            order by 1
            """;

    private record Relation(TableName name, boolean isTable, Optional<String> view) {}

    /** A table's name with its schema, unless it is a view or the like. */
    static Optional<TableName> storedTable(Session source, TableName typed) {
        return source.first("""
                select n.nspname, c.relname from pg_class c join pg_namespace n on n.oid = c.relnamespace
                where c.oid = to_regclass(?) and c.relkind in ('r', 'p')
                """, row -> new TableName(row.text(1), row.text(2)), typed.sql());
    }

    /** The watch of an export that is a plain table. */
    static Optional<Watch> declaredBy(ExportRun export) {
        return export.declared()
                .selection()
                .tableIn(export.parent().source())
                .flatMap(table -> storedTable(export.parent().source().session(), table))
                .map(table -> new Watch(table, export.parentKey()));
    }

    /**
     * Call it outside a transaction.
     *
     * @param declared the watches of the parent and of every export that is a plain table
     */
    static Dependencies of(ExportRun export, Set<Watch> declared, List<TableName> uncaptured) {
        Session source = export.parent().source().session();
        List<Relation> read = source.transaction(() -> {
            source.execute("select from " + export.rowsWhere("true").from() + " limit 0");
            return source.list(
                    LOCKED,
                    row -> new Relation(
                            new TableName(row.text(1), row.text(2)),
                            row.flag(3),
                            Optional.ofNullable(row.textOrNull(4))));
        });
        Optional<Watch> own = declaredBy(export);
        List<Relation> others = read.stream()
                .filter(relation -> relation.view().isEmpty())
                .filter(relation ->
                        !relation.name().equals(own.map(Watch::table).orElse(null)))
                .filter(relation -> uncaptured.stream().noneMatch(typed -> names(typed, relation.name())))
                .toList();
        Set<Watch> watches = new LinkedHashSet<>(own.stream().toList());
        for (Relation relation : others) {
            if (!relation.isTable()) {
                throw new Failure(export.name() + " reads " + relation.name() + ", which can have no trigger."
                        + " If its changes may wait for a refresh, list it under 'uncaptured'.");
            }
            watches.addAll(leads(export, relation.name(), declared));
        }
        return new Dependencies(
                watches,
                Fingerprint.of(read.stream()
                        .flatMap(relation -> relation.view().stream())
                        .toArray()));
    }

    private static boolean names(TableName typed, TableName table) {
        return typed.schema() == null ? typed.name().equals(table.name()) : typed.equals(table);
    }

    /** Every way in which a table's rows may lead to a parent: a key too many costs a read, one too few a wrong row. */
    private static List<Watch> leads(ExportRun export, TableName table, Set<Watch> declared) {
        Parent parent = export.parent();
        Session source = parent.source().session();
        List<Watch> watches = new ArrayList<>(
                declared.stream().filter(watch -> watch.table().equals(table)).toList());
        if (!table.equals(parent.table())) {
            source
                    .list(
                            REFERENCES,
                            row -> row.texts(1),
                            parent.keyNames(),
                            table.sql(),
                            parent.table().sql())
                    .stream()
                    .filter(columns -> columns.size() == parent.key().size())
                    .forEach(columns -> watches.add(new Watch(table, columns)));
        }
        // A table's own key may have the same name, such as id, and nothing to do with the parent.
        boolean ownKey = Set.copyOf(Catalog.primaryKey(source, table)).equals(Set.copyOf(export.parentKey()));
        if (!ownKey && hasParentKey(export, Catalog.columns(source, table))) {
            watches.add(new Watch(table, export.parentKey()));
        }
        return watches.isEmpty() ? List.of(new Watch(table, List.of())) : watches;
    }

    private static boolean hasParentKey(ExportRun export, List<Column> columns) {
        List<Column> key = export.parent().key();
        return IntStream.range(0, key.size())
                .allMatch(i -> columns.stream()
                        .anyMatch(column -> column.name()
                                        .equals(export.parentKey().get(i))
                                && Capture.widest(column.bareType())
                                        .equals(Capture.widest(key.get(i).bareType()))));
    }
}
