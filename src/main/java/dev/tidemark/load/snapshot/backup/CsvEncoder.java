package dev.tidemark.load.snapshot.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.OutputStream;
import java.util.stream.Stream;

/**
 * Turns the rows of {@code COPY ... TO STDOUT (FORMAT csv)} into a backup's text: adds the header and the tags, and
 * guards formulas. It works on bytes, so no value is ever decoded and printed again.
 */
public final class CsvEncoder {
    static final byte GUARD = '\'';

    private static final String BYTE_ORDER_MARK = "\uFEFF";

    private final OutputStream out;
    private final byte[] rowEnd;
    private final boolean[] guarded;
    private final byte[] buffer = new byte[1 << 18];
    private int filled;
    private long rows;

    CsvEncoder(OutputStream out, Layout layout, Tags tags) throws IOException {
        this.out = out;
        this.rowEnd = tags.rowEnd();
        this.guarded = new boolean[layout.guarded() ? layout.columns().size() : 0];
        for (int i = 0; i < guarded.length; i++) {
            guarded[i] = !layout.columns().get(i).isNumber();
        }
        out.write(header(layout));
    }

    /** The first line. Without the byte order mark, Excel reads UTF-8 as the machine's code page. */
    static byte[] header(Layout layout) {
        return Stream.concat(layout.columns().stream(), Layout.TAGS.stream())
                .map(column -> heading(column.name(), layout.guarded()))
                .collect(joining(",", BYTE_ORDER_MARK, "\n"))
                .getBytes(UTF_8);
    }

    private static String heading(String name, boolean guard) {
        String text = guard && needsGuard(name.getBytes(UTF_8), 0) ? (char) GUARD + name : name;
        boolean plain = text.chars().noneMatch(c -> c == ',' || c == '"' || c == '\n' || c == '\r');
        return plain ? text : '"' + text.replace("\"", "\"\"") + '"';
    }

    /** Adds one whole row, which ends in a line feed, as COPY sends it. */
    public void row(byte[] row) throws IOException {
        int end = row.length - 1;
        int copied = 0;
        int at = 0;
        for (int column = 0; column < guarded.length && at < end; column++) {
            int text = row[at] == '"' ? at + 1 : at;
            if (guarded[column] && needsGuard(row, text)) {
                put(row, copied, text);
                put(new byte[] {GUARD}, 0, 1);
                copied = text;
            }
            for (boolean quoted = false; at < end && (quoted || row[at] != ','); at++) {
                quoted ^= row[at] == '"';
            }
            at++;
        }
        put(row, copied, end);
        put(rowEnd, 0, rowEnd.length);
        rows++;
    }

    /** Text that starts with the guard is guarded too, so that taking one guard off is always right. */
    private static boolean needsGuard(byte[] text, int start) {
        int at = start;
        // Some spreadsheets trim blanks first, and then see the formula.
        while (at < text.length && text[at] == ' ') {
            at++;
        }
        if (at == text.length) {
            return false;
        }
        return switch (text[at]) {
            case '=', '+', '-', '@', '\t', '\r', GUARD -> true;
            case '\n' -> at < text.length - 1;
            case (byte) 0xEF -> isFullWidthSign(text, at);
            default -> false;
        };
    }

    /** U+FF0B, U+FF0D, U+FF1D and U+FF20, which East Asian spreadsheets read as + - = and @. */
    private static boolean isFullWidthSign(byte[] text, int at) {
        if (at + 2 >= text.length || text[at + 1] != (byte) 0xBC) {
            return false;
        }
        int last = text[at + 2] & 0xFF;
        return last == 0x8B || last == 0x8D || last == 0x9D || last == 0xA0;
    }

    private void put(byte[] bytes, int from, int to) throws IOException {
        int length = to - from;
        if (length > buffer.length - filled) {
            drain();
        }
        if (length > buffer.length) {
            out.write(bytes, from, length);
        } else {
            System.arraycopy(bytes, from, buffer, filled, length);
            filled += length;
        }
    }

    /** Writes what is left, and returns the number of rows. */
    long finish() throws IOException {
        drain();
        return rows;
    }

    private void drain() throws IOException {
        out.write(buffer, 0, filled);
        filled = 0;
    }
}
