package dev.tidemark.load.snapshot.backup;

import java.util.List;
import java.util.Set;

/**
 * How a backup's rows are written.
 *
 * @param columns the posting's own columns, without the three that tag it
 * @param guarded whether text that a spreadsheet would run has an apostrophe before it
 */
public record Layout(List<Field> columns, boolean guarded, boolean compressed) {
    /** The last three columns of every backup. */
    public static final List<Field> TAGS = List.of(
            new Field("tm_snapshot_date", "date"),
            new Field("tm_posted_at", "timestamp with time zone"),
            new Field("tm_run_id", "bigint"));

    public Layout {
        columns = List.copyOf(columns);
    }

    public List<String> names() {
        return columns.stream().map(Field::name).toList();
    }

    /** A column, with its type as {@code format_type} prints it. */
    public record Field(String name, String type) {
        private static final Set<String> NUMBERS =
                Set.of("smallint", "integer", "bigint", "real", "double precision", "numeric");

        /** A negative number is no formula, and must stay a number in a spreadsheet. */
        boolean isNumber() {
            return NUMBERS.contains(type) || (type.startsWith("numeric(") && type.endsWith(")"));
        }
    }
}
