package dev.tidemark.transfer;

import dev.tidemark.Failure;
import dev.tidemark.Words;
import dev.tidemark.database.Column;
import dev.tidemark.database.Source;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A set of rows that has not been read yet: a query on a source, and its columns.
 *
 * @param primaryKey columns that the source itself keeps unique and not null; empty when none are known
 */
public record Rows(Source source, String query, List<Column> columns, List<String> primaryKey) {
    public Rows {
        Set<String> seen = new HashSet<>();
        for (Column column : columns) {
            if (!seen.add(column.name())) {
                throw new Failure("the source gives two columns named " + Words.quoted(column.name())
                        + ". Nothing was changed. Give one another name with AS.");
            }
        }
    }

    public static Rows of(Source source, String query) {
        return new Rows(source, query, source.describe(query), List.of());
    }

    /** The query as something to select from. */
    public String from() {
        return "(" + query + ") tm_rows";
    }

    public Rows where(String condition) {
        return condition.equals("true")
                ? this
                : new Rows(source, "select * from " + from() + " where " + condition, columns, primaryKey);
    }

    /** These rows with one more column. The expression must be of exactly the column's type. */
    public Rows with(Column column, String expression) {
        List<Column> wider = new ArrayList<>(columns);
        wider.add(column);
        return new Rows(
                source,
                "select tm_rows.*, " + expression + " as " + column.sql() + " from " + from(),
                wider,
                primaryKey);
    }

    public List<String> names() {
        return Column.names(columns);
    }

    /** The columns of those names, in that order. */
    public List<Column> columns(List<String> names) {
        return names.stream().map(this::column).toList();
    }

    public Column column(String name) {
        return columns.stream()
                .filter(column -> column.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new Failure(Words.unknown("source column", name, names())));
    }

    /** Whether no two rows can have the same values, or a NULL, in these columns. */
    public boolean isUniqueBy(List<String> key) {
        return !primaryKey.isEmpty()
                && Set.copyOf(key).equals(Set.copyOf(primaryKey))
                && (source.isPostgres() || columns(key).stream().noneMatch(Rows::mayBeZeroDate));
    }

    /** Another engine's primary key may hold a zero date, which arrives as NULL. */
    private static boolean mayBeZeroDate(Column column) {
        return column.bareType().equals("date") || column.bareType().startsWith("timestamp");
    }

    public long count() {
        return source.session().number("select count(*) from " + from());
    }
}
