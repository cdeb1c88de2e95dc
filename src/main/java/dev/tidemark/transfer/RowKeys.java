package dev.tidemark.transfer;

import dev.tidemark.database.Quote;
import dev.tidemark.database.Session;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Finds keys that identify no one row, and shows keys in messages. */
public final class RowKeys {
    static final String MEND = "Mend the source, or give a 'key' that is unique.";

    private RowKeys() {}

    /** Words for a key in {@code from} that has a NULL or comes more than once. */
    static Optional<String> findBad(Session warehouse, String from, List<String> key) {
        return warehouse.first(
                "select %1$s, %2$s, count(*) from %3$s group by %4$s having count(*) > 1 or %2$s limit 1"
                        .formatted(shown(key, ""), hasNull(key), from, Quote.names(key)),
                row -> "the key " + row.text(1)
                        + (row.flag(2)
                                ? ", and a key cannot be NULL"
                                : row.number(3) == 2 ? " twice" : " " + row.number(3) + " times"));
    }

    /** A condition that a column of the key is NULL. */
    public static String hasNull(List<String> key) {
        return key.stream().map(name -> Quote.name(name) + " is null").collect(Collectors.joining(" or ", "(", ")"));
    }

    /** SQL for a key as messages show it: {@code (id)=(7)}. */
    public static String shown(List<String> key, String prefix) {
        return Quote.literal("(" + String.join(", ", key) + ")=(")
                + key.stream()
                        .map(name -> "coalesce(left(" + prefix + Quote.name(name) + "::text, 60), 'null')")
                        .collect(Collectors.joining(" || ', ' || ", " || ", " || ')'"));
    }
}
