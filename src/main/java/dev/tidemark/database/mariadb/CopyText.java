package dev.tidemark.database.mariadb;

import dev.tidemark.Failure;
import dev.tidemark.Words;
import dev.tidemark.database.Column;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Month;
import java.time.Year;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes rows of {@link Types#selected} values in the text format of PostgreSQL's COPY. */
final class CopyText {
    private static final String NULL = "\\N";
    private static final byte[] HEX = "0123456789abcdef".getBytes(StandardCharsets.US_ASCII);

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
    private final byte[] buffer = new byte[1 << 16];
    private int filled;

    CopyText(List<Column> columns, ResultSet rows, OutputStream sink) {
        this.columns = columns;
        this.forms = columns.stream().map(CopyText::form).toArray(Form[]::new);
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
            put(column + 1 == forms.length ? '\n' : '\t');
        }
    }

    private byte @Nullable [] decoded(int column) throws SQLException {
        String text = rows.getString(column + 1);
        return text == null ? null : text.getBytes(StandardCharsets.UTF_8);
    }

    private void value(int column, byte @Nullable [] value) throws IOException, SQLException {
        if (value == null) {
            put(NULL);
        } else if (forms[column] == Form.TEXT || forms[column] == Form.DECODED) {
            text(column, value);
        } else if (forms[column] == Form.BYTES) {
            bytes(value);
        } else {
            date(column, value);
        }
    }

    private void text(int column, byte[] value) throws IOException, SQLException {
        for (byte next : value) {
            switch (next) {
                case '\\' -> put("\\\\");
                case '\n' -> put("\\n");
                case '\r' -> put("\\r");
                case '\t' -> put("\\t");
                case 0 ->
                    throw refusal(
                            column,
                            "a NUL character, which PostgreSQL's text cannot",
                            "replace(%s, char(0), '')"
                                    .formatted(columns.get(column).sql()));
                default -> put(next);
            }
        }
    }

    private void bytes(byte[] value) throws IOException {
        put("\\\\x");
        for (byte next : value) {
            put(HEX[(next >> 4) & 15]);
            put(HEX[next & 15]);
        }
    }

    /** The zero date says "no date", so it is NULL. One that is only partly zero, or 30 February, has no such meaning. */
    private void date(int column, byte[] value) throws IOException, SQLException {
        int year = digits(value, 0) * 100 + digits(value, 2);
        int month = digits(value, 5);
        int day = digits(value, 8);
        if (year > 0 && month > 0 && day > 0 && day <= Month.of(month).length(Year.isLeap(year))) {
            for (byte next : value) {
                put(next);
            }
            put(forms[column] == Form.MOMENT ? "+00" : "");
        } else if (isZero(value)) {
            put(NULL);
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

    private void put(String ascii) throws IOException {
        for (int i = 0; i < ascii.length(); i++) {
            put(ascii.charAt(i));
        }
    }

    private void put(int next) throws IOException {
        if (filled == buffer.length) {
            flush();
        }
        buffer[filled++] = (byte) next;
    }

    void flush() throws IOException {
        sink.write(buffer, 0, filled);
        filled = 0;
    }
}
