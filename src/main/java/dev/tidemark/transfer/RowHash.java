package dev.tidemark.transfer;

import dev.tidemark.database.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * SQL for a 64-bit hash of a row that any visible change alters, and that every PostgreSQL computes alike.
 *
 * <p>PostgreSQL's own hashes will not do as they are: that of {@code numeric} overlooks sign and scale, and those of
 * {@code bigint} and {@code timestamp} fold to 32 bits. Hashing a row's binary form is right for any type, but takes
 * twice as long, so the common types each have an exact hash of their own.
 */
final class RowHash {
    private static final String AS_SEED = "hashint4extended(%2$d, %1$s)";
    private static final String AS_TEXT = "hashtextextended(%s::text collate \"C\", %d)";

    /** The seconds, as a float, give the high bits of a time; with those, its folded hash gives the low ones. */
    private static final String AS_TIME =
            "hashfloat8extended(tsrange_subdiff(%1$s, '2000-01-01'), timestamp_hash_extended(%1$s, %2$d))";

    private static final String AS_MOMENT =
            "hashfloat8extended(tstzrange_subdiff(%1$s, '2000-01-01Z'), timestamp_hash_extended(timezone(interval '0', %1$s), %2$d))";

    /** By type, a format for a value and the position of its column. */
    private static final Map<String, String> EXACT = Map.ofEntries(
            Map.entry("smallint", AS_SEED),
            Map.entry("integer", AS_SEED),
            Map.entry("bigint", AS_SEED),
            Map.entry("boolean", "hashint4extended(%2$d, %1$s::integer)"),
            Map.entry("uuid", "uuid_hash_extended(%s, %d)"),
            Map.entry("text", AS_TEXT),
            Map.entry("character varying", AS_TEXT),
            Map.entry("numeric", AS_TEXT),
            Map.entry("date", "hashint4extended(%2$d, daterange_subdiff(%1$s, '2000-01-01')::bigint)"),
            Map.entry("timestamp without time zone", AS_TIME),
            Map.entry("timestamp with time zone", AS_MOMENT));

    private RowHash() {}

    /** Of these columns of {@code tm_rows}, as they would travel between databases. */
    static String of(List<Column> columns) {
        List<String> hashes = new ArrayList<>();
        List<Column> others = new ArrayList<>();
        for (Column column : columns.stream().map(Column::onWire).toList()) {
            String exact = EXACT.get(column.bareType());
            int position = hashes.size() + 1;
            if (exact == null) {
                others.add(column);
            } else {
                String value = "tm_rows." + column.sql() + "::" + column.bareType();
                hashes.add("coalesce(" + String.format(Locale.ROOT, exact, value, position) + ", hashint4extended(-1, "
                        + position + "))");
            }
        }
        if (!others.isEmpty()) {
            hashes.add("hash_array_extended(array[record_send(" + Column.record("tm_rows", others) + ")], 0)");
        }
        // Mixed once more, or two rows that swap a value would leave a sum of hashes as it was.
        return "hashint4extended(0, " + String.join(" # ", hashes) + ")";
    }
}
