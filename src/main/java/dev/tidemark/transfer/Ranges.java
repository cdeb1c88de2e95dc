package dev.tidemark.transfer;

import dev.tidemark.database.Row;
import dev.tidemark.database.Session;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleFunction;

/** Cuts rows into ranges of an ordered expression. Equal values are never parted, so a range may be larger than asked. */
public final class Ranges {
    private static final int SAMPLE_ROWS = 10_000;
    private static final int LEAST_SAMPLED_PER_RANGE = 40;

    /** A sample is of the whole table, however few of its rows meet the condition, so a large one would not pay. */
    private static final double LARGEST_SHARE = 0.05;

    private final Session session;
    private final String expression;
    private final String condition;

    /** Over the rows that meet the condition, and for which the expression is not NULL. */
    public Ranges(Session session, String expression, String condition) {
        this.session = session;
        this.expression = expression;
        this.condition = condition;
    }

    private String values(String query) {
        return "select %1$s as tm_value from (%2$s) tm_rows where (%3$s) and (%1$s) is not null"
                .formatted(expression, query, condition);
    }

    /** The values at which each range but the first begins, ascending, for ranges of {@code size} rows. */
    public <T> List<T> cuts(String query, long size, Row.Reader<T> value) {
        return session.list("""
                select distinct tm_value from (
                    select tm_value, row_number() over (order by tm_value) - 1 as tm_before from (%s) tm_values) tm_numbered
                where tm_before > 0 and tm_before %% %d = 0 order by tm_value
                """.formatted(values(query), size), value);
    }

    /**
     * The same, from a sample where there are many rows and {@code sampler} gives a query for that share of them. The
     * sizes are then approximate.
     */
    public <T> List<T> cuts(
            String query, long rows, long size, DoubleFunction<Optional<String>> sampler, Row.Reader<T> value) {
        double share = Math.max((double) SAMPLE_ROWS / Math.max(rows, 1), (double) LEAST_SAMPLED_PER_RANGE / size);
        Optional<String> sample = share < LARGEST_SHARE ? sampler.apply(share) : Optional.empty();
        return sample.isPresent() ? cuts(sample.get(), (long) (size * share), value) : cuts(query, size, value);
    }

    /** The value that has {@code rows} rows before it, counting from the lowest or from the highest. */
    public <T> Optional<T> after(String query, long rows, boolean fromHighest, Row.Reader<T> value) {
        return session.first(
                values(query) + " order by tm_value" + (fromHighest ? " desc" : "") + " limit 1 offset " + rows, value);
    }
}
