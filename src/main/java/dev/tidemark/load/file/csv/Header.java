package dev.tidemark.load.file.csv;

import java.util.List;

/**
 * Where a file's table begins, and its columns.
 *
 * @param position the number of characters above it
 * @param names a column's name for each field, or {@code ""} where the header has none
 * @param rowWidth the number of fields in a row of data, if a separator at the end makes that another than the header's
 */
public record Header(Syntax syntax, int position, long line, List<String> names, int rowWidth) {
    /** The most columns in a file. PostgreSQL allows a table 1,600. */
    static final int MOST_COLUMNS = 1500;

    /** The header must end within this many characters from the top. */
    static final int SEARCHED = 250_000;

    /** The names of the columns, in the file's order. */
    public List<String> columns() {
        return names.stream().filter(name -> !name.isEmpty()).toList();
    }

    boolean isNamed(int field) {
        return field < names.size() && !names.get(field).isEmpty();
    }

    /** What a message calls a field. */
    String label(int field) {
        return isNamed(field) ? names.get(field) : String.valueOf(field + 1);
    }
}
