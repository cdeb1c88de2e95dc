package dev.tidemark.control;

import dev.tidemark.Words;
import java.util.ArrayList;
import java.util.List;

/** What a piece of work did to rows. */
public record Counts(long read, long inserted, long updated, long deleted) {
    public static final Counts NONE = new Counts(0, 0, 0, 0);

    /** Every row that was read was inserted. */
    public static Counts appended(long rows) {
        return new Counts(rows, rows, 0, 0);
    }

    public Counts plus(Counts other) {
        return new Counts(
                read + other.read, inserted + other.inserted, updated + other.updated, deleted + other.deleted);
    }

    public long written() {
        return inserted + updated + deleted;
    }

    @Override
    public String toString() {
        List<String> parts = new ArrayList<>();
        add(parts, read, "read");
        add(parts, inserted, "inserted");
        add(parts, updated, "updated");
        add(parts, deleted, "deleted");
        if (written() == 0) {
            parts.add("no change");
        }
        return String.join(", ", parts);
    }

    private static void add(List<String> parts, long rows, String what) {
        if (rows > 0) {
            parts.add(Words.number(rows) + " " + what);
        }
    }
}
