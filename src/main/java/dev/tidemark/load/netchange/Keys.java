package dev.tidemark.load.netchange;

import dev.tidemark.database.Column;
import dev.tidemark.database.Row;
import dev.tidemark.database.Session;
import dev.tidemark.database.Source;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Parent keys on their way between tables: each the text of its values. */
final class Keys {
    private static final Map<String, Integer> BITS = Map.of("smallint", Short.SIZE, "integer", Integer.SIZE);

    private Keys() {}

    static String asText(List<Column> columns) {
        return columns.stream().map(column -> column.sql() + "::text").collect(Collectors.joining(", "));
    }

    static List<List<String>> read(Session session, String query) {
        return session.list(query, Row::values);
    }

    /** A condition that the columns hold one of the keys. A key too large for an integer column is in none of its rows. */
    static String among(Source source, List<Column> columns, List<List<String>> keys) {
        Stream<List<String>> fitting = keys.stream();
        for (int i = 0; i < columns.size(); i++) {
            int position = i;
            Integer bits = BITS.get(columns.get(i).bareType());
            if (bits != null) {
                fitting = fitting.filter(
                        key -> new BigDecimal(key.get(position)).toBigInteger().bitLength() < bits);
            }
        }
        return source.among(columns, fitting.toList());
    }
}
