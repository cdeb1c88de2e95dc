package dev.tidemark.load.file.csv;

import dev.tidemark.Failure;
import dev.tidemark.Words;
import java.io.FilterReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Objects;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVRecord;

/**
 * Words a fault with its line, column and value. It finds them by reading the file again, so that a good file pays
 * nothing for counting lines. Positions count characters from the header.
 */
record FaultFinder(CsvFile file, Header header) {
    /** Stands for a field where a fault is the whole row's. */
    static final int WHOLE_ROW = -1;

    /** A fault in the row that begins at a position. */
    Failure inRow(long position, int field, String problem) {
        return from(position, (lines, text) -> {
            long line = lines.current();
            String[] fields =
                    header.syntax().format().parse(text).iterator().next().values();
            return field == WHOLE_ROW ? new BadFile(line, problem) : inField(line, fields, field, problem);
        });
    }

    /** Why the parser gave up, somewhere after the start of the last row that it could read. */
    Failure inParsing(long lastRow, IOException cause) {
        if (!(cause instanceof CSVException || cause instanceof Text.RowTooLong)) {
            return file.unreadable(cause);
        }
        return from(lastRow, (lines, text) -> {
            var tape = new Tape(text);
            int rowStart = 0;
            try {
                Iterator<CSVRecord> rows = header.syntax().format().parse(tape).iterator();
                while (rows.hasNext()) {
                    rows.next();
                    rowStart = tape.read.length();
                    text.rowEnded();
                }
            } catch (UncheckedIOException e) {
                return inBrokenRow(lines, tape, rowStart, e.getCause() instanceof Text.RowTooLong);
            }
            return file.unreadable(cause);
        });
    }

    private BadFile inBrokenRow(Lines lines, Tape tape, int readBefore, boolean tooLong) {
        // After a lone CR the parser has looked at the next row's first character.
        int start = readBefore > 0 && tape.read.charAt(readBefore - 1) != '\n' ? readBefore - 1 : readBefore;
        lines.pass(tape.read.subSequence(0, start));
        String row = tape.read.substring(start, Math.min(tape.read.length(), start + Header.SEARCHED));
        String[] fields = header.syntax().skim(row, 1).get(0).values();
        String problem = tooLong
                ? "the row is longer than the limit of " + Words.number(Text.LONGEST_ROW)
                        + " characters for a field or a row. Look for a quote that never closes."
                : tape.ended
                        ? "the quote that opens this field never closes."
                        : "text follows the quote that closes this field. A quote inside quotes is written twice: \"\".";
        return inField(
                lines.current(),
                fields,
                Math.min(fields.length - 1, header.names().size()),
                problem);
    }

    private BadFile inField(long rowLine, String[] fields, int field, String problem) {
        long breaksBefore = Arrays.stream(fields, 0, Math.min(field, fields.length))
                .filter(Objects::nonNull)
                .mapToLong(value -> Lines.in(value) - 1)
                .sum();
        return new BadFile(
                rowLine + breaksBefore, header.label(field), field < fields.length ? fields[field] : null, problem);
    }

    private interface Look {
        Failure at(Lines lines, Text text) throws IOException;
    }

    private Failure from(long position, Look look) {
        try (InputStream bytes = Files.newInputStream(file.path());
                Text text = file.text(bytes)) {
            return look.at(text.skipTo(header.position() + position), text);
        } catch (IOException e) {
            return file.unreadable(e);
        } catch (UncheckedIOException | NoSuchElementException e) {
            return new BadFile("the file changed while it was read.");
        }
    }

    /** Gives one character at a time and keeps them, so that it ends where the parser stopped. */
    private static final class Tape extends FilterReader {
        private final StringBuilder read = new StringBuilder();
        private boolean ended;

        Tape(Reader text) {
            super(text);
        }

        @Override
        public int read(char[] buffer, int offset, int length) throws IOException {
            int count = in.read(buffer, offset, 1);
            ended = count < 0;
            read.append(buffer, offset, Math.max(0, count));
            return count;
        }
    }
}
