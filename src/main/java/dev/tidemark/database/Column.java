package dev.tidemark.database;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A column, in PostgreSQL's types. A domain stands as its base type.
 *
 * @param type the type with its length or scale, as a table would declare it
 * @param bareType the same without a length or scale, so that a cast to it cuts nothing
 * @param portable whether every PostgreSQL has the type and reads its binary form; any other travels as text
 */
public record Column(String name, String type, String bareType, boolean portable) {
    private static final Set<String> TEXTS = Set.of("text", "character varying");
    private static final Set<String> INTEGERS = Set.of("smallint", "integer", "bigint");
    private static final Set<String> EQUAL_MEANS_SAME = Set.of(
            "smallint",
            "integer",
            "bigint",
            "boolean",
            "uuid",
            "bytea",
            "date",
            "timestamp with time zone",
            "timestamp without time zone");

    /** A column of a built-in type with no length or scale, spelled as {@code format_type} spells it. */
    public static Column of(String name, String type) {
        return new Column(name, type, type, true);
    }

    /** Whether a PostgreSQL table can have a column of exactly this name. */
    public static boolean isPossibleName(String name) {
        return name.getBytes(StandardCharsets.UTF_8).length <= TableName.LONGEST
                && !Set.of("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid").contains(name);
    }

    public String sql() {
        return Quote.name(name);
    }

    /** The column as it travels between databases. */
    public Column onWire() {
        return portable ? this : of(name, type.endsWith("[]") ? "text[]" : "text");
    }

    public static List<String> names(List<Column> columns) {
        return columns.stream().map(Column::name).toList();
    }

    /** {@code "a" integer, "b" text}. */
    public static String definitions(List<Column> columns) {
        return columns.stream().map(column -> column.sql() + " " + column.type).collect(Collectors.joining(", "));
    }

    /**
     * The columns of {@code alias} as one record, for {@code record_image_eq} and {@code record_send}. Those compare
     * exactly: they tell 1.0 from 1.00, and need no equality operator.
     */
    public static String record(String alias, List<Column> columns) {
        return columns.stream()
                .map(column -> alias + "." + column.sql() + "::" + column.bareType)
                .collect(Collectors.joining(", ", "row(", ")"));
    }

    /** A condition that two rows differ in any way that a reader could see. */
    public static String differ(String left, String right, List<Column> columns) {
        List<Column> others = new ArrayList<>();
        List<String> tests = new ArrayList<>();
        for (Column column : columns) {
            if (column.isText() || column.isPlain()) {
                tests.add("%s.%s is distinct from %s.%2$s%s"
                        .formatted(left, column.sql(), right, column.isText() ? " collate \"C\"" : ""));
            } else {
                others.add(column);
            }
        }
        if (!others.isEmpty()) {
            tests.add("record_image_ne(" + record(left, others) + ", " + record(right, others) + ")");
        }
        return tests.isEmpty() ? "false" : "(" + String.join(" or ", tests) + ")";
    }

    /** Whether the type sorts by a collation, which may differ from one database to the next. */
    public boolean isText() {
        return TEXTS.contains(bareType);
    }

    public boolean isInteger() {
        return INTEGERS.contains(bareType);
    }

    /** Whether every PostgreSQL sorts the type alike, and equal values are the same value. */
    public boolean isPlain() {
        return EQUAL_MEANS_SAME.contains(bareType);
    }
}
