package dev.tidemark.load.file.csv;

import dev.tidemark.database.Column;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/**
 * Spreadsheets part fields with semicolons where the decimal mark is a comma, and there {@code 1.234} is over a
 * thousand. Such a number stands only if another in its column, such as {@code 1.25}, shows what the point means.
 */
final class DecimalDoubts {
    private static final Set<String> FRACTIONAL = Set.of("numeric", "real", "double precision", "money");
    private static final long NONE = -1;
    private static final long SETTLED = -2;

    private final int[] fields;

    /** For each of those fields, the position of the first row in doubt. */
    private final long[] doubts;

    DecimalDoubts(CsvSettings settings, Header header, List<Column> columns) {
        boolean doubtful = settings.decimal() == null && header.syntax().separator() == ';';
        fields = columns.stream()
                .filter(column -> doubtful && FRACTIONAL.contains(column.bareType()))
                .mapToInt(column -> header.names().indexOf(column.name()))
                .filter(field -> field >= 0)
                .toArray();
        doubts = new long[fields.length];
        Arrays.fill(doubts, NONE);
    }

    void note(String[] row, long position) {
        for (int i = 0; i < fields.length; i++) {
            String typed = row[fields[i]];
            if (doubts[i] == SETTLED || typed == null || typed.indexOf('.') < 0) {
                continue;
            }
            if (!Numbers.couldBeThousands(typed.strip())) {
                doubts[i] = SETTLED;
            } else if (doubts[i] == NONE) {
                doubts[i] = position;
            }
        }
    }

    void requireNone(FaultFinder faults) {
        for (int i = 0; i < fields.length; i++) {
            if (doubts[i] >= 0) {
                throw faults.inRow(doubts[i], fields[i], Numbers.ambiguous());
            }
        }
    }
}
