package dev.tidemark.transfer;

import dev.tidemark.database.Catalog;
import dev.tidemark.database.Column;
import dev.tidemark.database.PostgresSource;
import dev.tidemark.database.Quote;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A way to deal rows into numbered buckets that gives the same answer in the source and in the warehouse. */
interface Buckets {
    /** SQL for the value by which a row is dealt. */
    String value();

    /** That value's type. */
    String type();

    /** SQL for the number of a row's bucket. */
    String expression();

    int count();

    /** A condition for the rows of these buckets, which come in ascending order. */
    String condition(List<Integer> buckets);

    /** A few buckets that are cheap to look at first; none when that would cost as much as looking at all. */
    List<Integer> probe();

    /** Whether rows with the same key always share a bucket. */
    boolean keepKeysTogether();

    static Buckets choose(Target target, Rows rows, String scope, @Nullable String spread, long estimate) {
        if (spread != null) {
            return ByRange.of(target, scope, spread, estimate, false);
        }
        if (!target.key().isEmpty()) {
            Column first = rows.column(target.key().get(0));
            if (first.isPlain() || first.isText()) {
                return ByRange.of(
                        target, scope, first.sql() + (first.isText() ? " collate \"C\"" : ""), estimate, true);
            }
        }
        return new ByContent(target.written(rows.columns()));
    }

    /** Ranges of one ordered value. An index on it finds a bucket's rows, and changes that are close share a bucket. */
    record ByRange(String value, String type, List<String> cuts, boolean keepKeysTogether) implements Buckets {
        private static final int WANTED = 256;
        private static final int PROBED = 6;

        static ByRange of(Target target, String scope, String value, long estimate, boolean isKey) {
            var warehouse = new PostgresSource(target.warehouse());
            String all = "select * from " + target.sql();
            List<String> cuts = new Ranges(target.warehouse(), value, scope)
                    .cuts(
                            all,
                            estimate,
                            estimate / WANTED,
                            share -> warehouse.sample(target.name(), share).map(from -> "select * from " + from),
                            row -> row.text(1));
            Column described = Catalog.describe(target.warehouse(), "select " + value + " from " + target.sql())
                    .get(0);
            return new ByRange("(" + value + ")", described.bareType(), cuts, isKey);
        }

        @Override
        public String expression() {
            return "coalesce(width_bucket(%s::%s, %s::%2$s[]), -1)".formatted(value, type, Quote.array(cuts));
        }

        @Override
        public int count() {
            return cuts.size() + 1;
        }

        @Override
        public String condition(List<Integer> buckets) {
            List<String> ranges = new ArrayList<>();
            for (int first = 0, last; first < buckets.size(); first = last + 1) {
                last = first;
                while (buckets.get(first) >= 0
                        && last + 1 < buckets.size()
                        && buckets.get(last + 1) == buckets.get(last) + 1) {
                    last++;
                }
                ranges.add(range(buckets.get(first), buckets.get(last)));
            }
            return ranges.isEmpty() ? "false" : "(" + String.join(" or ", ranges) + ")";
        }

        private String range(int first, int last) {
            if (first < 0) {
                return value + " is null";
            }
            String from = first == 0 ? value + " is not null" : value + " >= " + Quote.literal(cuts.get(first - 1));
            return last == cuts.size() ? from : from + " and " + value + " < " + Quote.literal(cuts.get(last));
        }

        @Override
        public List<Integer> probe() {
            return count() < PROBED * 4
                    ? List.of()
                    : IntStream.range(0, PROBED)
                            .mapToObj(nth -> (2 * nth + 1) * count() / (2 * PROBED))
                            .toList();
        }
    }

    /** By the row's own hash. A changed row makes two buckets differ, and both its forms are found. */
    record ByContent(List<Column> columns) implements Buckets {
        private static final int COUNT = 4096;

        @Override
        public String value() {
            return RowHash.of(columns);
        }

        @Override
        public String type() {
            return "bigint";
        }

        @Override
        public String expression() {
            return "(" + value() + " & " + (COUNT - 1) + ")";
        }

        @Override
        public int count() {
            return COUNT;
        }

        @Override
        public String condition(List<Integer> buckets) {
            return buckets.isEmpty()
                    ? "false"
                    : buckets.stream()
                            .map(String::valueOf)
                            .collect(Collectors.joining(",", expression() + " = any('{", "}')"));
        }

        @Override
        public List<Integer> probe() {
            return List.of();
        }

        @Override
        public boolean keepKeysTogether() {
            return false;
        }
    }
}
