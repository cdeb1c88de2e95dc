package dev.tidemark.surface.http.page;

import dev.tidemark.Words;
import dev.tidemark.control.Counts;

/** The cells of a table that count rows. A zero is left blank, so that the figures that matter stand out. */
record RowCounts(String read, String inserted, String updated, String deleted) {
    static RowCounts of(Counts rows) {
        return new RowCounts(cell(rows.read()), cell(rows.inserted()), cell(rows.updated()), cell(rows.deleted()));
    }

    private static String cell(long count) {
        return count == 0 ? "" : Words.number(count);
    }
}
