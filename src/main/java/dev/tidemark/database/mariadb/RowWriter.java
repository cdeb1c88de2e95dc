package dev.tidemark.database.mariadb;

import dev.tidemark.Failure;
import dev.tidemark.Words;
import dev.tidemark.database.Column;
import dev.tidemark.database.CopyText;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Month;
import java.time.Year;
import java.util.List;
import java.util.Objects;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/** Writes rows of {@link Types#selected} values in the text format of PostgreSQL's COPY. */
final class RowWriter {

    private static final byte[] UTC = "+00".getBytes(StandardCharsets.US_ASCII);

    private enum Form {
        TEXT,
        /** Text that the driver gives only as a string. */
        DECODED,
        BYTES,
        CALENDAR,
        MOMENT
    }

    private final List<Column> columns;
    private final Form[] forms;
    private final ResultSet rows;
    private final OutputStream sink;
    private final CopyText text = new CopyText();

    RowWriter(List<Column> columns, ResultSet rows, OutputStream sink) {
        this.columns = columns;
        this.forms = columns.stream().map(RowWriter::form).toArray(Form[]::new);
        this.rows = rows;
        this.sink = sink;
    }

    private static Form form(Column column) {
        return switch (column.bareType()) {
            case "real", "double precision", "json" -> Form.DECODED;
            case "bytea" -> Form.BYTES;
            case Types.DATE, Types.LOCAL_TIME -> Form.CALENDAR;
            case Types.MOMENT -> Form.MOMENT;
            default -> Form.TEXT;
        };
    }

    /** Writes the row that the result stands on. */
    void row() throws IOException, SQLException {
        for (int column = 0; column < forms.length; column++) {
            value(column, forms[column] == Form.DECODED ? decoded(column) : rows.getBytes(column + 1));
        }
        text.endRow(sink);
    }

    private byte @Nullable [] decoded(int column) throws SQLException {
        String value = rows.getString(column + 1);
        return value == null ? null : value.getBytes(StandardCharsets.UTF_8);
    }

    private void value(int column, byte @Nullable [] value) throws SQLException {
        if (value == null) {
            text.addNull();
        } else if (forms[column] == Form.TEXT || forms[column] == Form.DECODED) {
            text(column, value);
        } else if (forms[column] == Form.BYTES) {
            text.addBytes(value);
        } else {
            date(column, value);
        }
    }

    private void text(int column, byte[] value) throws SQLException {
        if (ArrayUtils.contains(value, (byte) 0)) {
            throw refusal(
                    column,
                    "a NUL character, which PostgreSQL's text cannot",
                    "replace(%s, char(0), '')".formatted(columns.get(column).sql()));
        }
        text.add(value);
    }

    /** The zero date says "no date", so it is NULL. One that is only partly zero, or 30 February, has no such meaning. */
    private void date(int column, byte[] value) throws SQLException {
        int year = digits(value, 0) * 100 + digits(value, 2);
        int month = digits(value, 5);
        int day = digits(value, 8);
        if (year > 0 && month > 0 && day > 0 && day <= Month.of(month).length(Year.isLeap(year))) {
            text.add(forms[column] == Form.MOMENT ? ArrayUtils.addAll(value, UTC) : value);
        } else if (isZero(value)) {
            text.addNull();
        } else {
            throw refusal(
                    column,
                    Words.quoted(new String(value, StandardCharsets.US_ASCII)) + ", which the calendar does not",
                    "cast(%s as char)".formatted(columns.get(column).sql()));
        }
    }

    private static int digits(byte[] value, int at) {
        return (value[at] - '0') * 10 + value[at + 1] - '0';
    }

    private static boolean isZero(byte[] value) {
        for (byte next : value) {
            if (next >= '1' && next <= '9') {
                return false;
            }
        }
        return true;
    }

    private Failure refusal(int column, String value, String remedy) throws SQLException {
        String first = Objects.requireNonNullElse(rows.getString(1), "null").replace("\0", "\\0");
        return new Failure(("in the row whose %s is %s, the column %s has %s have. The batch was rolled back. Mend the"
                        + " source, or load a 'query' that selects %s in its place.")
                .formatted(
                        columns.get(0).sql(),
                        Words.quoted(first),
                        columns.get(column).sql(),
                        value,
                        remedy));
    }

    void flush() throws IOException {
        text.sendTo(sink);
    }
}
