package dev.tidemark.load.file.csv;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVRecord;

/**
 * The first rows of a file as one separator would part them, and which of them is the header. Passing over a row of
 * data would lose it without a word, so a row counts as a title only on evidence.
 */
final class Sample {
    private static final int ROWS = 200;
    private static final Pattern FIGURE = Pattern.compile("[-+]?\\d[-+\\d.,:/ TZ]*+");

    private final char separator;
    private final ColumnNames known;
    private final List<Row> rows = new ArrayList<>();
    private final int usualWidth;

    /** @param afterGap whether a blank line stands above it */
    record Row(int position, int end, List<String> cells, boolean afterGap) {
        long filled() {
            return cells.stream().filter(cell -> !cell.isBlank()).count();
        }

        boolean isFigure(int column) {
            return column < cells.size() && FIGURE.matcher(cells.get(column)).matches();
        }
    }

    /** @param whole whether the text is all of the file, so that its last row is complete */
    Sample(String text, int start, boolean whole, char separator, ColumnNames known) {
        this.separator = separator;
        this.known = known;
        List<CSVRecord> records = new Syntax(separator, true).skim(text.substring(start), ROWS);
        int complete = whole && records.size() < ROWS ? records.size() : records.size() - 1;
        for (int i = 0; i < complete; i++) {
            String[] fields = records.get(i).values();
            int position = start + (int) records.get(i).getCharacterPosition();
            int end = i + 1 < records.size() ? start + (int) records.get(i + 1).getCharacterPosition() : text.length();
            List<String> cells =
                    Arrays.stream(fields).map(cell -> cell == null ? "" : cell).toList();
            boolean gap = !rows.isEmpty()
                    && Lines.in(text.substring(rows.get(rows.size() - 1).end() - 1, position)) > 2;
            var row = new Row(position, end, cells, gap);
            if (row.filled() > 0) {
                rows.add(row);
            }
        }
        usualWidth = rows.stream().collect(groupingBy(row -> row.cells().size(), counting())).entrySet().stream()
                .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .map(Map.Entry::getKey)
                .orElse(0);
    }

    char separator() {
        return separator;
    }

    List<Row> rows() {
        return rows;
    }

    List<Row> below(Row header) {
        return rows.subList(rows.indexOf(header) + 1, rows.size());
    }

    long knownNames(Row row) {
        return row.cells().stream().filter(cell -> known.find(cell).isPresent()).count();
    }

    Optional<Row> header() {
        long mostFilled = rows.stream()
                .filter(row -> row.cells().size() == usualWidth)
                .mapToLong(Row::filled)
                .max()
                .orElse(0);
        if (mostFilled <= 1) {
            return headerOfOneColumn();
        }
        Optional<Row> plain = rows.stream().filter(row -> !isTitle(row)).findFirst();
        Optional<Row> full = rows.stream()
                .filter(row -> !isTitle(row) && row.filled() >= mostFilled)
                .findFirst()
                .filter(this::standsOut);
        Row likely = full.or(() -> plain).orElse(rows.get(0));
        Row bestKnown = rows.subList(0, rows.indexOf(likely) + 1).stream()
                .max(Comparator.comparingLong(this::knownNames))
                .orElse(likely);
        if (knownNames(bestKnown) > knownNames(likely)) {
            return Optional.of(bestKnown);
        }
        return Optional.of(likely);
    }

    private Optional<Row> headerOfOneColumn() {
        return rows.stream()
                .filter(row -> row.equals(rows.get(0)) ? row.filled() > 1 || knownNames(row) > 0 : isKnownTop(row))
                .findFirst()
                .or(() -> rows.stream().filter(row -> !isRemark(row)).findFirst())
                .or(() -> rows.stream().findFirst());
    }

    private boolean isKnownTop(Row row) {
        return (row.afterGap() || row.equals(rows.get(1))) && knownNames(row) > 0;
    }

    private boolean isTitle(Row row) {
        return row.filled() == 1 || isRemark(row);
    }

    /** {@code # Exported on Monday}, or a label and its value such as {@code Account:,1234}. */
    private boolean isRemark(Row row) {
        String first = row.cells().get(0);
        return (first.startsWith("#") && (row.cells().size() != usualWidth || row.filled() == 1))
                || (first.endsWith(":")
                        && row.filled() == 2
                        && !row.cells().get(1).endsWith(":"));
    }

    /** Whether something tells this row from data, so that the shorter rows above it can be passed over. */
    private boolean standsOut(Row row) {
        List<Row> below = below(row);
        if (knownNames(row) > 1) {
            return true;
        }
        if (below.isEmpty() || row.isFigure(0)) {
            return false;
        }
        for (int column = 0; column < row.cells().size(); column++) {
            int at = column;
            if (!row.isFigure(at) && below.size() > 1 && below.stream().allMatch(data -> data.isFigure(at))) {
                return true;
            }
        }
        return row.afterGap() && !below.get(0).afterGap();
    }
}
