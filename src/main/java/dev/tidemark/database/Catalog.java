package dev.tidemark.database;

import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.Field;
import org.postgresql.core.Query;
import org.postgresql.core.QueryExecutor;
import org.postgresql.core.ResultCursor;
import org.postgresql.core.ResultHandlerBase;
import org.postgresql.core.Tuple;

/** Asks a PostgreSQL database what it holds. */
public final class Catalog {
    /** Types from 10000 up were added after initdb, and the binary form of a {@code reg} type is a local OID. */
    private static final String TYPES = """
            select format_type(t.oid, f.modifier), format_type(t.oid, -1),
                t.oid < 10000 and t.typtype <> 'p' and t.typname !~ '^_?(reg|aclitem|pg_node_tree)'
            from unnest(?::bigint[], ?::int[]) with ordinality f (type, modifier, position)
            join pg_type t on t.oid = f.type::oid order by f.position
            """;

    private Catalog() {}

    public static boolean exists(Session session, TableName table) {
        return session.test("select to_regclass(?) is not null", table.sql());
    }

    public static List<Column> columns(Session session, TableName table) {
        return describe(session, "select * from " + table.sql());
    }

    /** JDBC's metadata has no exact type with its modifier, so this reads the server's row description itself. */
    public static List<Column> describe(Session session, String query) {
        List<Field> fields = new ArrayList<>();
        var handler = new ResultHandlerBase() {
            @Override
            public void handleResultRows(Query from, Field[] found, List<Tuple> rows, @Nullable ResultCursor cursor) {
                fields.addAll(Arrays.asList(found));
            }

            @Override
            public void handleWarning(SQLWarning warning) {}
        };
        String sql = "select * from (" + query + ") tm_rows limit 0";
        session.call(sql, connection -> {
            QueryExecutor executor = connection.unwrap(BaseConnection.class).getQueryExecutor();
            int flags =
                    QueryExecutor.QUERY_ONESHOT | (connection.getAutoCommit() ? QueryExecutor.QUERY_SUPPRESS_BEGIN : 0);
            executor.execute(executor.createSimpleQuery(sql), null, handler, 0, 0, flags);
            return fields;
        });
        var names = fields.stream().map(Field::getColumnLabel).iterator();
        return session.list(
                TYPES,
                row -> new Column(names.next(), row.text(1), row.text(2), row.flag(3)),
                fields.stream()
                        .map(field -> Integer.toUnsignedLong(field.getOID()))
                        .toList(),
                fields.stream().map(Field::getMod).toList());
    }

    /** A parent of tables that inherit from it has none: its key does not hold across them. */
    public static List<String> primaryKey(Session session, TableName table) {
        return session.list("""
                select a.attname from pg_index i
                join pg_class c on c.oid = i.indrelid and not (c.relkind = 'r' and c.relhassubclass)
                cross join unnest(i.indkey::int2[]) with ordinality k (attnum, position)
                join pg_attribute a on a.attrelid = i.indrelid and a.attnum = k.attnum
                where i.indrelid = to_regclass(?) and i.indisprimary and k.position <= i.indnkeyatts
                order by k.position
                """, row -> row.text(1), table.sql());
    }

    /** An index that is valid and covers every row. {@code columns} holds the text of an expression in its place. */
    public record Index(String name, List<String> columns, boolean unique, boolean primary) {}

    /** Whether an index of the table finds rows by these columns. */
    public static boolean isIndexedBy(Session session, TableName table, List<String> columns) {
        return indexes(session, table).stream().anyMatch(index -> beginsWith(index.columns(), columns));
    }

    /** Whether the columns of an index begin with the others, in any order. */
    public static boolean beginsWith(List<String> indexed, List<String> columns) {
        return indexed.size() >= columns.size()
                && indexed.subList(0, columns.size()).containsAll(columns);
    }

    public static List<Index> indexes(Session session, TableName table) {
        return session.list("""
                select c.relname,
                    array(select coalesce(a.attname::text, pg_get_indexdef(i.indexrelid, k, true))
                        from generate_series(1, i.indnkeyatts) k
                        left join pg_attribute a on a.attrelid = i.indrelid and a.attnum = i.indkey[k - 1] order by k),
                    i.indisunique, i.indisprimary
                from pg_index i join pg_class c on c.oid = i.indexrelid
                where i.indrelid = to_regclass(?) and i.indisvalid and i.indpred is null
                """, row -> new Index(row.text(1), row.texts(2), row.flag(3), row.flag(4)), table.sql());
    }
}
