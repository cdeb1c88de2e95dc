package dev.tidemark.load.file.csv;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/**
 * How one file parts its fields.
 *
 * @param padded whether the header has a blank after each separator, so that blanks around fields are layout, not data
 */
public record Syntax(char separator, boolean padded) {
    /** PostgreSQL's format is the one that keeps NULL apart from an empty string. */
    public CSVFormat format() {
        return CSVFormat.POSTGRESQL_CSV
                .builder()
                .setDelimiter(separator)
                .setIgnoreSurroundingSpaces(padded)
                .get();
    }

    /** The first rows of a piece of text, which may be cut off or wrongly quoted. */
    List<CSVRecord> skim(String text, int mostRows) {
        CSVFormat forgiving = format().builder()
                .setLenientEof(true)
                .setTrailingData(true)
                .setMaxRows(mostRows)
                .get();
        try (CSVParser parser = CSVParser.parse(text, forgiving)) {
            return parser.getRecords();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Whether a row is an empty line, or only blanks and separators, as spreadsheets leave them. */
    static boolean isBlank(String[] fields) {
        for (String field : fields) {
            if (field != null
                    && (field.isEmpty() || fields.length > 1 || !field.trim().isEmpty())) {
                return false;
            }
        }
        return true;
    }

    String separatorName() {
        return separator == '\t' ? "tab" : "'" + separator + "'";
    }
}
