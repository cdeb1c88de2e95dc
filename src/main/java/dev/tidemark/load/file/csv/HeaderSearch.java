package dev.tidemark.load.file.csv;

import dev.tidemark.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds a file's separator and header, by reading its top with each separator that it could have. */
final class HeaderSearch {
    private static final String SEPARATORS = ",;\t|";
    private static final Pattern EXCEL_HINT = Pattern.compile("\"?sep=([^\"\r\n])\"?[\r\n]+");

    private HeaderSearch() {}

    /** @param top the first {@link Header#SEARCHED} characters of the file */
    static Header find(String top, CsvSettings settings, ColumnNames known) {
        int start = top.startsWith("\uFEFF") ? 1 : 0;
        Character given = settings.separator();
        Matcher hint = EXCEL_HINT.matcher(top).region(start, top.length());
        if (hint.lookingAt()) {
            start = hint.end();
            given = given == null ? hint.group(1).charAt(0) : given;
        }
        // For a file of one column. Where a comma is the decimal mark, it cannot be the separator too.
        char usual = Character.valueOf(',').equals(settings.decimal()) ? ';' : ',';
        List<Reading> readings = new ArrayList<>();
        for (char separator : (given == null ? SEPARATORS : given.toString()).toCharArray()) {
            if (given != null || separator == usual || top.indexOf(separator) >= 0) {
                var sample = new Sample(top, start, top.length() < Header.SEARCHED, separator, known);
                headerRow(top, sample, settings).ifPresent(row -> readings.add(new Reading(sample, row)));
            }
        }
        if (readings.isEmpty()) {
            throw new BadFile(missing(top, settings));
        }
        return of(top, choose(top, readings, usual), settings, known);
    }

    private static Optional<Sample.Row> headerRow(String top, Sample sample, CsvSettings settings) {
        Integer line = settings.headerLine();
        return line == null
                ? sample.header()
                : sample.rows().stream()
                        .filter(row -> Lines.in(top.substring(0, row.position())) == line)
                        .findFirst();
    }

    private static String missing(String top, CsvSettings settings) {
        if (settings.headerLine() != null) {
            return "no row begins on line " + settings.headerLine() + ", where `header_line` puts the header.";
        }
        return top.length() < Header.SEARCHED
                ? "the file is empty. A delivery of no rows still needs its header."
                : "no header ends within the first " + Words.number(Header.SEARCHED)
                        + " characters, which is the limit. Look for a quote that never closes.";
    }

    /** One way to read the file. */
    private record Reading(Sample sample, Sample.Row header) {
        boolean isTable() {
            return header.cells().size() > 1;
        }

        long knownNames() {
            return sample.knownNames(header);
        }

        long fittingRows() {
            return sample.below(header).stream()
                    .filter(row -> row.cells().size() == header.cells().size())
                    .count();
        }
    }

    private static Reading choose(String top, List<Reading> readings, char usual) {
        long mostKnown = readings.stream().mapToLong(Reading::knownNames).max().orElse(0);
        List<Reading> best = readings.stream()
                .filter(reading -> reading.knownNames() == mostKnown)
                .toList();
        List<Reading> tables = best.stream()
                .filter(Reading::isTable)
                .sorted(Comparator.comparingLong(Reading::fittingRows)
                        .reversed()
                        .thenComparing(reading -> reading.header().position()))
                .toList();
        if (tables.isEmpty()) {
            return best.stream()
                    .filter(reading -> reading.sample().separator() == usual)
                    .findFirst()
                    .orElse(best.get(0));
        }
        Reading chosen = tables.get(0);
        String text = top.substring(chosen.header().position(), chosen.header().end());
        for (Reading rival : tables.subList(1, tables.size())) {
            int order =
                    Integer.compare(rival.header().position(), chosen.header().position());
            if ((order == 0 && rival.fittingRows() == chosen.fittingRows())
                    || (order < 0 && text.indexOf(rival.sample().separator()) >= 0)) {
                throw new BadFile(
                        Lines.in(top.substring(0, rival.header().position())),
                        "either " + new Syntax(chosen.sample().separator(), false).separatorName() + " or "
                                + new Syntax(rival.sample().separator(), false).separatorName()
                                + " could part the fields. Set `separator`.");
            }
        }
        return chosen;
    }

    private static Header of(String top, Reading reading, CsvSettings settings, ColumnNames known) {
        Sample.Row row = reading.header();
        long line = Lines.in(top.substring(0, row.position()));
        if (row.cells().size() > Header.MOST_COLUMNS) {
            throw new BadFile(
                    line,
                    "the header has " + Words.count(row.cells().size(), "column") + ", and the limit is "
                            + Words.number(Header.MOST_COLUMNS) + ".");
        }
        List<String> names = names(row, line, settings, known);
        if (settings.headerLine() == null && reading.knownNames() == 0 && row.isFigure(0)) {
            throw new BadFile(
                    line,
                    "1",
                    row.cells().get(0),
                    "this looks like data, and a file needs a header. If it is one, set `header_line: " + line + "`.");
        }
        int named = names.size();
        while (named > 0 && names.get(named - 1).isEmpty()) {
            named--;
        }
        if (named == 0) {
            throw new BadFile(line, "the header names no column.");
        }
        char separator = reading.sample().separator();
        String text = top.substring(row.position(), row.end());
        boolean padded = named > 1 && text.split(Pattern.quote(separator + " "), -1).length >= named;
        List<Integer> widths = reading.sample().below(row).stream()
                .map(data -> data.cells().size())
                .distinct()
                .toList();
        int rowWidth = widths.size() == 1 && widths.get(0) >= named ? widths.get(0) : names.size();
        return new Header(new Syntax(separator, padded), row.position(), line, names, rowWidth);
    }

    private static List<String> names(Sample.Row row, long line, CsvSettings settings, ColumnNames known) {
        List<String> names = new ArrayList<>();
        Map<String, String> headings = new HashMap<>();
        for (String heading : row.cells()) {
            String number = String.valueOf(names.size() + 1);
            try {
                Text.requireReadable(heading, settings.encoding());
            } catch (BadValue bad) {
                throw new BadFile(line, number, heading, bad.problem());
            }
            String name = known.find(heading).orElseGet(() -> ColumnNames.of(heading));
            String twin = name.isEmpty() ? null : headings.put(name, heading);
            if (twin != null) {
                throw new BadFile(
                        line,
                        number,
                        heading,
                        "this and " + BadFile.shown(twin) + " both mean the column " + name + ". Rename one.");
            }
            names.add(name);
        }
        return List.copyOf(names);
    }
}
