package dev.tidemark.transfer;

import dev.tidemark.config.Key;
import dev.tidemark.config.Section;
import dev.tidemark.config.Shape;
import dev.tidemark.config.Value;
import dev.tidemark.database.Quote;
import dev.tidemark.database.Source;
import dev.tidemark.database.SqlText;
import dev.tidemark.database.TableName;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a load reads: a table or a query, narrowed by {@code where} and {@code columns}. */
public record Selection(
        @Nullable String table,
        @Nullable SqlText query,
        @Nullable SqlText where,
        List<String> columns) {
    /** Read here only to refuse a malformed name: each engine has its own rules for case. */
    public static final Key<TableName> TABLE =
            new Key<>("table", Shape.parsed(TableName::parse), "The table or view to read, as schema.table.");

    public static final Key<Value> QUERY = new Key<>("query", Shape.SQL, "The query to read, in place of `table`.");
    public static final Key<Value> WHERE = new Key<>("where", Shape.SQL, "A condition that rows must meet.");
    public static final Key<List<String>> COLUMNS =
            new Key<>("columns", Shape.NAMES, "The columns to load. Default: all.");
    public static final List<Key<?>> KEYS = List.of(TABLE, QUERY, WHERE, COLUMNS);

    /** The keys of a kind that reads a selection and has these besides. */
    public static List<Key<?>> keysAnd(Key<?>... others) {
        return Stream.concat(KEYS.stream(), Stream.of(others)).toList();
    }

    public static Selection read(Section section, Collection<String> properties) {
        if (section.find(TABLE).isPresent() == section.has(QUERY)) {
            throw section.fault(QUERY, "give either 'table' or 'query'.");
        }
        return new Selection(
                section.value(TABLE).map(Value::text).orElse(null),
                section.find(QUERY).map(sql -> SqlText.read(sql, properties)).orElse(null),
                section.find(WHERE).map(sql -> SqlText.read(sql, properties)).orElse(null),
                section.get(COLUMNS, List.of()));
    }

    public Optional<TableName> tableIn(Source source) {
        return Optional.ofNullable(table).map(source::table);
    }

    public Rows rows(Source source, Map<String, String> properties) {
        String sql = sql(source, properties);
        List<String> key = tableIn(source)
                .map(source::primaryKey)
                .filter(names -> columns.isEmpty() || columns.containsAll(names))
                .orElse(List.of());
        return new Rows(source, sql, source.describe(sql), key);
    }

    public String sql(Source source, Map<String, String> properties) {
        return select(
                tableIn(source)
                        .map(TableName::sql)
                        .orElseGet(() -> "(" + Objects.requireNonNull(query).with(properties) + ") tm_query"),
                properties);
    }

    /** A query for about that share of the rows, where the source can give one cheaply. */
    public Optional<String> sample(Source source, Map<String, String> properties, double share) {
        return tableIn(source).flatMap(name -> source.sample(name, share)).map(from -> select(from, properties));
    }

    private String select(String from, Map<String, String> properties) {
        return "select " + (columns.isEmpty() ? "*" : Quote.names(columns)) + " from " + from
                + (where == null ? "" : " where (" + where.with(properties) + ")");
    }
}
