package dev.tidemark.transfer;

import dev.tidemark.database.Aside;
import dev.tidemark.database.Column;
import dev.tidemark.database.PostgresSource;
import dev.tidemark.database.Session;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds where a source and a target may differ without moving rows: each database sums a 64-bit hash of each row,
 * bucket by bucket, and both do so at once.
 */
public final class Checksums {
    /** Below this, moving the rows costs less than the round trips. */
    private static final int LEAST_ROWS = 20_000;

    private final Target target;
    private final Rows rows;
    private final String scope;
    private final List<Column> columns;

    Checksums(Target target, Rows rows, String scope) {
        this.target = target;
        this.rows = rows;
        this.scope = scope;
        this.columns = target.written(rows.columns());
    }

    /** A condition that takes in every row that differs, and the number of rows that the source has in all. */
    record Suspects(String condition, long sourceRows) {}

    private record Sum(long rows, String hashes) {}

    private record Outcome(List<Integer> differing, long sourceRows) {}

    /** One checksum of a PostgreSQL table or subquery, which must be named {@code tm_rows}. */
    public static String of(Session session, String from, List<Column> columns) {
        return session.one(
                "select count(*) || ':' || coalesce(sum(" + RowHash.of(columns) + "), 0) from " + from,
                row -> row.text(1));
    }

    /** Nothing when checksums cannot tell, or when so much differs that they would not pay. */
    Optional<Suspects> suspects(@Nullable String spread) {
        if (!rows.source().isPostgres() || !Conversion.of(target, columns).keepsBytes()) {
            return Optional.empty();
        }
        long estimate = new PostgresSource(target.warehouse()).estimate(stored());
        if (estimate < LEAST_ROWS) {
            return Optional.empty();
        }
        Buckets buckets = Buckets.choose(target, rows, scope, spread, estimate);
        // A key that the source gives twice could hide one of its rows in a bucket that agrees.
        boolean keyIsSafe = target.key().isEmpty() || rows.isUniqueBy(target.key()) || buckets.keepKeysTogether();
        List<Integer> probe = buckets.probe();
        if (!probe.isEmpty()
                && compare(buckets, buckets.condition(probe)).differing().size() * 2 > probe.size()) {
            return keyIsSafe && buckets instanceof Buckets.ByRange ranges
                    ? new Scatter(rows.source().session(), rows.query(), target.warehouse(), stored(), ranges, columns)
                            .suspects()
                    : Optional.empty();
        }
        Outcome outcome = compare(buckets, "true");
        if (outcome.differing().size() * 2 > buckets.count()
                || !(keyIsSafe || outcome.differing().isEmpty())) {
            return Optional.empty();
        }
        return Optional.of(new Suspects(buckets.condition(outcome.differing()), outcome.sourceRows()));
    }

    private String stored() {
        return "select * from " + target.sql() + " tm_rows where " + scope;
    }

    private Outcome compare(Buckets buckets, String condition) {
        Session source = rows.source().session();
        Supplier<Map<Integer, Sum>> ofSource = () -> sums(source, rows.query(), buckets, condition);
        Supplier<Map<Integer, Sum>> ofTarget = () -> sums(target.warehouse(), stored(), buckets, condition);
        if (source == target.warehouse()) {
            return outcome(ofTarget.get(), ofSource.get());
        }
        try (var inSource = new Aside<>(source, ofSource)) {
            return outcome(ofTarget.get(), inSource.await());
        }
    }

    private static Outcome outcome(Map<Integer, Sum> inTarget, Map<Integer, Sum> inSource) {
        var differing = new TreeSet<>(inSource.keySet());
        differing.addAll(inTarget.keySet());
        differing.removeIf(bucket -> Objects.equals(inSource.get(bucket), inTarget.get(bucket)));
        return new Outcome(
                List.copyOf(differing),
                inSource.values().stream().mapToLong(Sum::rows).sum());
    }

    private Map<Integer, Sum> sums(Session session, String query, Buckets buckets, String condition) {
        Map<Integer, Sum> sums = new HashMap<>();
        // The planner cannot know how few buckets there are, and would sort every row to group them.
        session.execute("set enable_sort = off");
        session.list(
                        "select %s, count(*), sum(%s) from (%s) tm_rows where %s group by 1"
                                .formatted(buckets.expression(), RowHash.of(columns), query, condition),
                        row -> Map.entry((int) row.number(1), new Sum(row.number(2), row.text(3))))
                .forEach(sum -> sums.put(sum.getKey(), sum.getValue()));
        session.execute("reset enable_sort");
        return sums;
    }
}
