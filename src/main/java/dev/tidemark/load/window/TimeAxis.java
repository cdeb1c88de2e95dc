package dev.tidemark.load.window;

import dev.tidemark.Failure;
import dev.tidemark.Words;
import dev.tidemark.config.Times;
import dev.tidemark.database.Column;
import dev.tidemark.database.Database;
import dev.tidemark.database.DatabaseFailure;
import dev.tidemark.database.Quote;
import dev.tidemark.database.Row;
import dev.tidemark.database.Source;
import dev.tidemark.database.SqlText;
import dev.tidemark.transfer.Rows;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The scale that a load's {@code time} lies on. A point on it is a {@link LocalDateTime}: in UTC for a {@code
 * timestamptz}, and as stored for a {@code timestamp} or {@code date}, so that no stored value passes through a zone.
 *
 * @param expression SQL over the source's columns, which the target has too
 * @param shownIn the zone in which people read moments
 */
record TimeAxis(String expression, Type type, Database source, ZoneId shownIn) {
    /** Stamps outside these, such as infinity, are loaded like any other but never become a mark or an edge. */
    static final Window FINITE = Window.between(LocalDateTime.of(1, 1, 2, 0, 0), LocalDateTime.of(9999, 12, 31, 0, 0));

    /** The step from one stamp to the next. */
    static final Duration TICK = Duration.ofNanos(1000);

    private static final Pattern ONE_OF_COLUMNS = Pattern.compile("(?i)\\((?:coalesce|greatest) ?\\(([\\w, ]+)\\)\\)");
    private static final ZoneOffset WESTERNMOST = ZoneOffset.ofHours(-12);
    private static final Duration CLOCK_CHANGE = Duration.ofHours(1);

    enum Type {
        MOMENT,
        LOCAL,
        DAY
    }

    static TimeAxis of(String time, Rows rows, Map<String, String> properties, Database source, ZoneId shownIn) {
        boolean isColumn = rows.names().contains(time);
        if (!isColumn && time.matches("\\w+")) {
            throw new Failure("'time' names an " + Words.unknown("column", time, rows.names()));
        }
        if (!isColumn && !rows.source().isPostgres()) {
            throw new Failure("'time' must be a column, since this source and the warehouse could give an expression"
                    + " different values. Load a 'query' that selects the expression as a column, and name that.");
        }
        String expression = isColumn
                ? Quote.name(time)
                : "(" + SqlText.parse(time, properties.keySet()).with(properties) + ")";
        String typeName = isColumn ? rows.column(time).bareType() : typeOf(expression, rows);
        Type type = switch (typeName) {
            case "timestamp with time zone" -> Type.MOMENT;
            case "timestamp without time zone" -> Type.LOCAL;
            case "date" -> Type.DAY;
            default ->
                throw new Failure("'time' is of the type " + typeName
                        + ". Give a timestamptz, timestamp or date, or use a mirror load.");
        };
        return new TimeAxis(expression, type, source, shownIn);
    }

    private static String typeOf(String expression, Rows rows) {
        try {
            return rows.source()
                    .describe("select " + expression + " as tm_time from " + rows.from())
                    .get(0)
                    .bareType();
        } catch (DatabaseFailure failure) {
            throw failure.passes()
                    ? failure
                    : failure.adding("'time' must be an expression over the columns that the load reads.");
        }
    }

    /** PostgreSQL indexes only immutable expressions. A column is one, and so is the newest of several of one type. */
    boolean isIndexable(Rows rows) {
        Matcher call = ONE_OF_COLUMNS.matcher(expression);
        if (!call.matches()) {
            return !expression.startsWith("(");
        }
        List<String> named = List.of(call.group(1).strip().split(" *, *", -1));
        return rows.names().containsAll(named)
                && rows.columns(named).stream().map(Column::bareType).distinct().count() == 1;
    }

    LocalDateTime at(Instant moment) {
        return LocalDateTime.ofInstant(moment, type == Type.MOMENT ? ZoneOffset.UTC : source.zone());
    }

    /** The newest stamp that nothing written after the moment can carry, even when the clocks go back. */
    LocalDateTime settledBy(Instant moment) {
        if (type == Type.MOMENT) {
            return at(moment);
        }
        return source.namesZone() ? at(moment).minus(CLOCK_CHANGE) : LocalDateTime.ofInstant(moment, WESTERNMOST);
    }

    /** Reads a row's first column, which holds a time on this axis. */
    LocalDateTime read(Row row) throws SQLException {
        return switch (type) {
            case MOMENT -> at(row.instant(1));
            case LOCAL -> Objects.requireNonNull(row.orNull(1, LocalDateTime.class));
            case DAY -> row.date(1).atStartOfDay();
        };
    }

    String show(LocalDateTime time) {
        return show(time, type, shownIn);
    }

    static String show(LocalDateTime time, Type type, ZoneId zone) {
        return type == Type.MOMENT ? Times.show(time.toInstant(ZoneOffset.UTC), zone) : Times.show(time);
    }

    /** The time as {@code --from} or {@code --before} would take it. */
    String typed(LocalDateTime time) {
        return type == Type.MOMENT
                ? show(time)
                : Times.show(time.atZone(source.zone()).toInstant(), shownIn);
    }

    /** The window as a condition in a database's own SQL. */
    String condition(Window window, Source database) {
        List<String> edges = new ArrayList<>();
        if (window.from() != null) {
            edges.add(expression + " >= " + literal(window.from(), database));
        }
        if (window.before() != null) {
            edges.add(expression + " < " + literal(window.before(), database));
        }
        String unstamped = database.lacksTime(expression);
        if (window.from() == null && !window.unstamped()) {
            edges.add("not (" + unstamped + ")");
        }
        if (edges.isEmpty()) {
            return "true";
        }
        return "(" + String.join(" and ", edges) + (window.unstamped() ? " or " + unstamped : "") + ")";
    }

    private String literal(LocalDateTime time, Source database) {
        // A long lookback, or an early start, can reach past what a literal can spell.
        LocalDateTime earliest = Objects.requireNonNull(FINITE.from());
        LocalDateTime spelled = time.isBefore(earliest) ? earliest : time;
        return type == Type.MOMENT
                ? database.instant(spelled.toInstant(ZoneOffset.UTC))
                : "timestamp '" + Row.text(spelled) + "'";
    }
}
