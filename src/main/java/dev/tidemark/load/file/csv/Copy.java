package dev.tidemark.load.file.csv;

import dev.tidemark.Failure;
import dev.tidemark.Words;
import dev.tidemark.database.Column;
import dev.tidemark.database.CopyText;
import dev.tidemark.database.DatabaseFailure;
import dev.tidemark.database.Quote;
import dev.tidemark.database.Session;
import dev.tidemark.database.TableName;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/**
 * Sends one file's rows to a table as the parser yields them. Each chunk goes to the socket at once, so the server
 * stores it while the next is parsed.
 */
public final class Copy {
    /** The driver hears of a refused row only when a COPY ends, so a large file takes many. */
    private static final int ROWS_A_STATEMENT = 200_000;

    private final OpenFile file;
    private final Iterator<CSVRecord> records;
    private final Header header;
    private final FaultFinder faults;
    private final CopyText text = new CopyText();
    private final Charset encoding;
    private final @Nullable ValueReader[] readers;
    private final DecimalDoubts doubts;
    private final List<String> written = new ArrayList<>();

    private String[] headings = {};
    private long lastPosition;

    /** Where each row of the present statement begins. */
    private long[] positions = new long[1024];

    private int rows;

    /**
     * @param records the file as it is parsed, header first
     * @param columns those of the table that may be written; fields for any other are passed over
     */
    public Copy(OpenFile file, Iterator<CSVRecord> records, List<Column> columns) {
        this.file = file;
        this.records = records;
        this.header = file.header();
        this.faults = new FaultFinder(file.file(), header);
        CsvSettings settings = file.file().settings();
        this.encoding = settings.encoding();
        this.readers = new ValueReader[Math.max(header.names().size(), header.rowWidth())];
        this.doubts = new DecimalDoubts(settings, header, columns);
        Map<String, Column> byName = columns.stream().collect(Collectors.toMap(Column::name, column -> column));
        for (int field = 0; field < header.names().size(); field++) {
            Column column = byName.get(header.names().get(field));
            if (column != null) {
                readers[field] = ValueReader.of(column, settings);
                written.add(column.name());
            }
        }
    }

    /**
     * Copies the rows, in the session's transaction, and gives their number.
     *
     * @param stamps further columns, at least one, each with its value in every row
     */
    public long into(Session session, TableName table, Map<String, String> stamps, LongConsumer progress) {
        List<String> names = new ArrayList<>(written);
        stamps.forEach((name, value) -> {
            names.add(name);
            addValue(value);
        });
        byte[] ending = text.cut();
        String sql = "copy " + table.sql() + " (" + Quote.names(names) + ") from stdin";
        long total = 0;
        try {
            headings = records.next().values();
            file.rowEnded();
            while (records.hasNext()) {
                rows = 0;
                session.copy().in(sql, sink -> feed(sink, ending));
                total += rows;
                progress.accept(rows);
            }
        } catch (UncheckedIOException e) {
            throw faults.inParsing(lastPosition, Objects.requireNonNull(e.getCause()));
        } catch (DatabaseFailure failure) {
            throw RefusedRow.of(failure, table, header).map(this::locate).orElse(failure);
        }
        doubts.requireNone(faults);
        return total;
    }

    private Failure locate(RefusedRow refusal) {
        return refusal.row() < 1 || refusal.row() > rows
                ? new BadFile(refusal.problem())
                : faults.inRow(positions[refusal.row() - 1], refusal.field(), refusal.problem());
    }

    private void feed(OutputStream sink, byte[] ending) throws IOException {
        while (rows < ROWS_A_STATEMENT && records.hasNext()) {
            CSVRecord record = records.next();
            lastPosition = record.getCharacterPosition();
            file.rowEnded();
            if (Syntax.isBlank(record.values())) {
                continue;
            }
            add(record.values());
            text.addCut(ending);
            if (rows == positions.length) {
                positions = Arrays.copyOf(positions, 2 * rows);
            }
            positions[rows++] = lastPosition;
            text.endRow(sink);
        }
        text.sendTo(sink);
    }

    private void addValue(@Nullable String value) {
        if (value == null) {
            text.addNull();
        } else if (!text.addIfPlain(value)) {
            Text.requireReadable(value, encoding);
            text.add(value.getBytes(StandardCharsets.UTF_8));
        }
    }

    private void add(String[] fields) {
        requireShape(fields);
        int field = 0;
        try {
            for (; field < fields.length; field++) {
                ValueReader reader = readers[field];
                String typed = fields[field];
                if (reader != null) {
                    addValue(typed == null ? null : reader.read(typed));
                } else if (typed != null && !typed.isBlank() && !header.isNamed(field)) {
                    throw new BadValue(
                            field < headings.length ? "the header gives this column no name." : tooMany(fields));
                }
            }
        } catch (BadValue bad) {
            throw faults.inRow(lastPosition, field, bad.problem());
        }
        doubts.note(fields, lastPosition);
    }

    private void requireShape(String[] fields) {
        if (fields.length != headings.length && fields.length != header.rowWidth()) {
            throw faults.inRow(
                    lastPosition,
                    Math.min(fields.length, headings.length),
                    fields.length > headings.length ? tooMany(fields) : "too few fields: " + widths(fields));
        }
        if (fields.length > 1 && Arrays.equals(fields, headings)) {
            throw faults.inRow(lastPosition, 0, "the header comes again, as when files are joined. Remove this line.");
        }
    }

    private String tooMany(String[] fields) {
        return "too many fields: " + widths(fields) + " A value that holds "
                + header.syntax().separatorName() + " needs quotes.";
    }

    private String widths(String[] fields) {
        return "the row has " + Words.number(fields.length) + ", and the header on line " + header.line() + " has "
                + headings.length + ".";
    }
}
