package dev.tidemark.transfer;

import dev.tidemark.database.Aside;
import dev.tidemark.database.Column;
import dev.tidemark.database.PostgresSource;
import dev.tidemark.database.Session;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Finds where a source and a target may differ without moving rows: each database sums a 64-bit hash of each row,
 * bucket by bucket, and both do so at once.
 */
final class Checksums {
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

    /** A condition that takes in every row that differs, and the checksum of all the source's rows. */
    record Suspects(String condition, Checksum source) {}

    private record Outcome(List<Integer> differing, Checksum source) {}

    /**
     * Nothing when checksums cannot tell, or when so much differs that they would not pay.
     *
     * @param likelyEqual whether to try one checksum of everything first, which takes a third less than buckets
     */
    Optional<Suspects> suspects(@Nullable String spread, boolean likelyEqual) {
        if (!rows.source().isPostgres() || !Conversion.of(target, columns).keepsBytes()) {
            return Optional.empty();
        }
        long estimate = new PostgresSource(target.warehouse()).estimate(stored());
        if (estimate < LEAST_ROWS) {
            return Optional.empty();
        }
        if (likelyEqual) {
            Outcome whole = compare(this::sum);
            if (whole.differing().isEmpty()) {
                return Optional.of(new Suspects("false", whole.source()));
            }
        }
        return narrow(Buckets.choose(target, rows, scope, spread, estimate));
    }

    private Optional<Suspects> narrow(Buckets buckets) {
        // A key that the source gives twice could hide one of its rows in a bucket that agrees.
        boolean keyIsSafe = target.key().isEmpty() || rows.isUniqueBy(target.key()) || buckets.keepKeysTogether();
        List<Integer> probe = buckets.probe();
        if (probe.isEmpty()
                || compare(buckets, buckets.condition(probe)).differing().size() * 2 <= probe.size()) {
            Outcome outcome = compare(buckets, "true");
            if (outcome.differing().isEmpty()
                    || (keyIsSafe && outcome.differing().size() * 2 <= buckets.count())) {
                return Optional.of(new Suspects(buckets.condition(outcome.differing()), outcome.source()));
            }
        }
        return keyIsSafe
                ? new Scatter(rows.source().session(), rows.query(), target.warehouse(), stored(), buckets, columns)
                        .suspects()
                : Optional.empty();
    }

    private String stored() {
        return "select * from " + target.sql() + " tm_rows where " + scope;
    }

    private Outcome compare(Buckets buckets, String condition) {
        return compare((session, query) -> sums(session, query, buckets, condition));
    }

    private Outcome compare(BiFunction<Session, String, Map<Integer, Checksum>> sums) {
        Session source = rows.source().session();
        if (source == target.warehouse()) {
            return outcome(sums.apply(source, stored()), sums.apply(source, rows.query()));
        }
        try (var inSource = new Aside<>(source, () -> sums.apply(source, rows.query()))) {
            return outcome(sums.apply(target.warehouse(), stored()), inSource.await());
        }
    }

    private static Outcome outcome(Map<Integer, Checksum> inTarget, Map<Integer, Checksum> inSource) {
        var differing = new TreeSet<>(inSource.keySet());
        differing.addAll(inTarget.keySet());
        differing.removeIf(bucket -> Objects.equals(inSource.get(bucket), inTarget.get(bucket)));
        return new Outcome(List.copyOf(differing), inSource.values().stream().reduce(Checksum.NONE, Checksum::plus));
    }

    private Map<Integer, Checksum> sum(Session session, String query) {
        return Map.of(
                0,
                session.one(
                        "select " + Checksum.aggregates(columns) + " from (" + query + ") tm_rows", Checksum::read));
    }

    private Map<Integer, Checksum> sums(Session session, String query, Buckets buckets, String condition) {
        String sql = "select %s, %s from (%s) tm_rows where %s group by 3"
                .formatted(Checksum.aggregates(columns), buckets.expression(), query, condition);
        // The planner cannot know how few buckets there are, and would sort every row to group them.
        return session.withSetting(
                "enable_sort", "off", () -> session.map(sql, row -> (int) row.number(3), Checksum::read));
    }
}
