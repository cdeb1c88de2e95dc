package dev.tidemark.database.mariadb;

import dev.tidemark.Failure;
import dev.tidemark.Words;
import dev.tidemark.database.Column;
import dev.tidemark.database.DatabaseFailure;
import dev.tidemark.database.Quote;
import dev.tidemark.database.Row;
import dev.tidemark.database.Session;
import dev.tidemark.database.Source;
import dev.tidemark.database.TableName;
import java.io.IOException;
import java.io.OutputStream;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Reads from MariaDB or MySQL, with SELECT rights alone. */
record MariaDbSource(Session session) implements Source {
    private static final int PROGRESS_ROWS = 4096;
    private static final int EXPLAIN_NEEDS_SHOW_VIEW = 1345;

    /** The server decides whether case matters, so a name goes to it as typed. */
    @Override
    public TableName table(String typed) {
        return TableName.parse(typed.contains("\"") ? typed : typed.replace('`', '"'), false);
    }

    @Override
    public List<Column> describe(String query) {
        List<Column> columns = columns(query);
        for (Column column : columns) {
            if (!Column.isPossibleName(column.name())) {
                throw new Failure(
                        "PostgreSQL cannot give a column the name " + Words.quoted(column.name())
                                + ": it is too long, or reserved. Nothing was changed. Load a 'query' that renames it with AS.");
            }
        }
        return columns;
    }

    private List<Column> columns(String query) {
        String sql = "select * from (" + query + ") tm_rows limit 0";
        return session.call(sql, connection -> {
            try (Statement statement = statement(connection);
                    ResultSet none = statement.executeQuery(sql)) {
                ResultSetMetaData described = none.getMetaData();
                List<Column> columns = new ArrayList<>();
                for (int position = 1; position <= described.getColumnCount(); position++) {
                    columns.add(Types.column(described, position));
                }
                return columns;
            }
        });
    }

    private static Statement statement(Connection connection) throws SQLException {
        Statement statement = connection.createStatement();
        statement.setEscapeProcessing(false);
        return statement;
    }

    /** A key of invisible columns, such as the one that MySQL may generate, is in no row that a read gives. */
    @Override
    public List<String> primaryKey(TableName table) {
        List<String> key = indexColumns(table, "key_name = 'PRIMARY'");
        List<String> visible = session.list(
                "show columns from " + table.sql() + " where extra not like '%INVISIBLE%'", row -> row.text(1));
        return visible.containsAll(key) ? key : List.of();
    }

    private List<String> indexColumns(TableName table, String condition) {
        return session.list(
                "show index from " + table.sql() + " where column_name is not null and " + condition,
                row -> row.text(5));
    }

    @Override
    public Optional<String> missingIndex(TableName table, String column) {
        boolean indexed = indexColumns(table, "seq_in_index = 1").stream().anyMatch(column::equalsIgnoreCase);
        return indexed || !isStored(table)
                ? Optional.empty()
                : Optional.of("alter table " + typed(table) + " add index (" + typed(column) + ");");
    }

    /** A name as the engine's own client reads it. */
    static String typed(TableName table) {
        String schema = table.schema();
        return (schema == null ? "" : typed(schema) + ".") + typed(table.name());
    }

    static String typed(String name) {
        return "`" + name.replace("`", "``") + "`";
    }

    private boolean isStored(TableName table) {
        return session.test(("select count(*) > 0 from information_schema.tables"
                        + " where table_schema = coalesce(%s, database()) and table_name = %s and table_type <> 'VIEW'")
                .formatted(Quote.literal(table.schema()), Quote.literal(table.name())));
    }

    @Override
    public void holdSnapshot() {
        session.begin();
        session.execute("start transaction with consistent snapshot");
    }

    @Override
    public long copy(String query, List<Column> columns, Session into, String table, LongConsumer progress) {
        String select = columns.stream()
                .map(Types::selected)
                .collect(Collectors.joining(", ", "select ", " from (" + query + ") tm_rows"));
        return into.copy()
                .in(
                        "copy " + table + " from stdin",
                        sink -> session.call(select, connection -> {
                            try (Statement statement = statement(connection)) {
                                // A row may be many megabytes. The server sends on regardless, so this costs no round
                                // trip.
                                statement.setFetchSize(1);
                                return stream(statement.executeQuery(select), columns, sink, progress);
                            } catch (IOException e) {
                                throw new Failure(String.valueOf(e.getMessage()), e);
                            }
                        }));
    }

    private long stream(ResultSet rows, List<Column> columns, OutputStream sink, LongConsumer progress)
            throws IOException, SQLException {
        var text = new RowWriter(columns, rows, sink);
        long count = 0;
        try {
            while (rows.next()) {
                text.row();
                if (++count % PROGRESS_ROWS == 0) {
                    progress.accept(PROGRESS_ROWS);
                }
            }
        } catch (RuntimeException | IOException | OutOfMemoryError e) {
            // Closing the result would first read all the rest of it.
            session.abort();
            throw e;
        }
        text.flush();
        progress.accept(count % PROGRESS_ROWS);
        return count;
    }

    /** Text matches by the column's collation, so this may take in more keys than were given, but never fewer. */
    @Override
    public String among(List<Column> columns, List<List<String>> keys) {
        return keys.stream()
                .map(key -> IntStream.range(0, columns.size())
                        .mapToObj(i -> Types.literal(columns.get(i), key.get(i)))
                        .collect(Collectors.joining(", ", "(", ")")))
                .collect(Collectors.joining(", ", "(" + Quote.names(Column.names(columns)) + ") in (", ")"));
    }

    @Override
    public String instant(Instant instant) {
        return "timestamp '" + Row.text(LocalDateTime.ofInstant(instant, ZoneOffset.UTC)) + "'";
    }

    @Override
    public String lacksTime(String column) {
        return "(" + column + " is null or " + column + " = '0000-00-00 00:00:00')";
    }

    @Override
    public Instant now() {
        return session.one("select utc_timestamp(6)", row -> row.instant(1));
    }

    @Override
    public long estimate(String query) {
        try {
            return session.list("explain format = traditional " + query, MariaDbSource::plannedRows).stream()
                    .reduce(0L, Math::max);
        } catch (DatabaseFailure failure) {
            if (failure.getCause() instanceof SQLException cause && cause.getErrorCode() == EXPLAIN_NEEDS_SHOW_VIEW) {
                return 0;
            }
            throw failure;
        }
    }

    private static long plannedRows(Row row) throws SQLException {
        for (int column = 1; column <= row.width(); column++) {
            if (row.label(column).equals("rows")) {
                return row.number(column);
            }
        }
        return 0;
    }

    /** It still scans the table, but spares sorting all of it. */
    @Override
    public Optional<String> sample(TableName table, double share) {
        return Optional.of(String.format(
                Locale.ROOT,
                "(select * from %s where rand() < %.8f) %s",
                table.sql(),
                share,
                Quote.name(table.name())));
    }
}
