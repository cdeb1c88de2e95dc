package dev.tidemark.benchmark;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Source tables of one shape. Each has {@code n}, {@code updated_at} and {@code amount}, then {@code columns}.
 *
 * @param columns further columns, as SQL on the row number {@code n}
 * @param key the primary key's columns; empty for none
 * @param every one row in this many changes between the first run and the second
 */
record Shape(String label, int tables, long rows, String columns, String key, int every) {
    static final String CHANGED_AT = "timestamptz '2026-01-01 00:00Z'";

    List<String> names() {
        return IntStream.rangeClosed(1, tables).mapToObj(i -> "t" + i).toList();
    }

    String create(String table) {
        return "create table " + table + " as " + select(1, rows);
    }

    /** The primary key, if there is one, and for a window load the index on time. */
    List<String> indexes(String table, boolean onTime) {
        List<String> statements = new ArrayList<>();
        if (!key.isEmpty()) {
            statements.add("alter table " + table + " add primary key (" + key + ")");
        }
        if (onTime) {
            statements.add("create index on " + table + " (updated_at)");
        }
        return statements;
    }

    /** Rows without a key can only be added to, if a window load is to follow them. */
    String change(String table) {
        return key.isEmpty()
                ? "insert into %1$s %2$s; update %1$s set updated_at = %3$s where n > %4$d"
                        .formatted(table, select(rows + 1, rows + rows / every), CHANGED_AT, rows)
                : "update %s set amount = amount + 1, updated_at = %s where n %% %d = 0"
                        .formatted(table, CHANGED_AT, every);
    }

    private String select(long first, long last) {
        return ("select n, timestamptz '2024-01-01 00:00Z' + n * interval '1 second' as updated_at,"
                        + " (n %% 100000 / 100.0)::numeric(12,2) as amount, %s from generate_series(%d::bigint, %d) n")
                .formatted(columns, first, last);
    }
}
