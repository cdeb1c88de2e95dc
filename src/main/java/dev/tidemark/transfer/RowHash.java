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
 * twice as long, so integers and texts have exact hashes of their own.
 */
final class RowHash {
    private static final String AS_SEED = "hashint4extended(%2$d, %1$s)";
    private static final String AS_TEXT = "hashtextextended(%s::text collate \"C\", %d)";

    /** By type, a format for a value and the position of its column. */
    private static final Map<String, String> OWN_HASH = Map.of(
            "smallint", AS_SEED,
            "integer", AS_SEED,
            "bigint", AS_SEED,
            "boolean", "hashint4extended(%2$d, %1$s::integer)",
            "uuid", "uuid_hash_extended(%s, %d)",
            "text", AS_TEXT,
            "character varying", AS_TEXT);

    /** By type, the function that gives a value's binary form without the detour through a record. */
    private static final Map<String, String> SEND = Map.of(
            "numeric", "numeric_send",
            "double precision", "float8send",
            "date", "date_send",
            "timestamp with time zone", "timestamptz_send",
            "timestamp without time zone", "timestamp_send");

    private RowHash() {}

    /** Of these columns of {@code tm_rows}, as they would travel between databases. */
    static String of(List<Column> columns) {
        List<String> hashes = new ArrayList<>();
        List<String> bytes = new ArrayList<>();
        List<Column> others = new ArrayList<>();
        for (Column column : columns.stream().map(Column::onWire).toList()) {
            String value = "tm_rows." + column.sql() + "::" + column.bareType();
            String own = OWN_HASH.get(column.bareType());
            String send = SEND.get(column.bareType());
            if (own != null) {
                int position = hashes.size() + 1;
                hashes.add("coalesce(" + String.format(Locale.ROOT, own, value, position) + ", hashint4extended(-1, "
                        + position + "))");
            } else if (send != null) {
                bytes.add(send + "(" + value + ")");
            } else {
                others.add(column);
            }
        }
        if (!others.isEmpty()) {
            bytes.add("record_send(" + Column.record("tm_rows", others) + ")");
        }
        if (!bytes.isEmpty()) {
            hashes.add("hash_array_extended(array[" + String.join(", ", bytes) + "], 0)");
        }
        // Mixed once more, or two rows that swap a value would leave a sum of hashes as it was.
        return "hashint4extended(0, " + String.join(" # ", hashes) + ")";
    }
}
