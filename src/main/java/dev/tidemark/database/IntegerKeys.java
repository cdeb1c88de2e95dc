package dev.tidemark.database;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/**
 * Spells a set of integers as a condition. Serial keys come in dense stretches, and a stretch is written as a range
 * less its gaps: PostgreSQL plans for each element of a list, and descends the index once for each.
 */
public final class IntegerKeys {
    /** Without an index every row is tested against each range, so there must be few. */
    private static final int MOST_RANGES = 16;

    private static final int LEAST_KEYS_IN_RANGE = 10;
    private static final int LONGEST_STEP = 8;

    private IntegerKeys() {}

    /** A condition that holds exactly where the column has one of the keys. */
    public static String among(Column column, LongStream given) {
        long[] keys = given.sorted().distinct().toArray();
        int least = Math.max(LEAST_KEYS_IN_RANGE, keys.length / MOST_RANGES);
        List<String> ways = new ArrayList<>();
        LongStream.Builder singles = LongStream.builder();
        for (int first = 0, end; first < keys.length; first = end) {
            end = first + 1;
            while (end < keys.length && Long.compareUnsigned(keys[end] - keys[end - 1], LONGEST_STEP) <= 0) {
                end++;
            }
            long[] stretch = Arrays.copyOfRange(keys, first, end);
            if (stretch.length >= least && keys[end - 1] - keys[first] < 2L * stretch.length) {
                ways.add(range(column, stretch));
            } else {
                Arrays.stream(stretch).forEach(singles);
            }
        }
        long[] rest = singles.build().toArray();
        if (rest.length > 0 || ways.isEmpty()) {
            ways.add(listed(column, rest));
        }
        return "(" + String.join(" or ", ways) + ")";
    }

    private static String range(Column column, long[] stretch) {
        long first = stretch[0];
        long last = stretch[stretch.length - 1];
        long[] gaps = LongStream.range(first, last)
                .filter(key -> Arrays.binarySearch(stretch, key) < 0)
                .toArray();
        // NOT would turn the list into <> ALL, which PostgreSQL 14 does not hash.
        return column.sql() + " between " + first + " and " + last
                + (gaps.length == 0 ? "" : " and (" + listed(column, gaps) + ") is false");
    }

    private static String listed(Column column, long[] keys) {
        return Arrays.stream(keys)
                .mapToObj(Long::toString)
                .collect(Collectors.joining(",", column.sql() + " = any('{", "}'::" + column.bareType() + "[])"));
    }
}
