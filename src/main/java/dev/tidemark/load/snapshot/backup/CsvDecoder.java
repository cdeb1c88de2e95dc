package dev.tidemark.load.snapshot.backup;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** Undoes {@link CsvEncoder}: turns a backup's text into input for {@code COPY ... FROM STDIN (FORMAT csv)}. */
final class CsvDecoder {
    private static final int CHUNK = 1 << 16;

    private CsvDecoder() {}

    /** Copies the rows that follow the header, each with {@code tags} in place of the file's, and counts them. */
    static long decode(InputStream in, Layout layout, Tags tags, OutputStream out) throws IOException {
        int columns = layout.columns().size();
        boolean guarded = layout.guarded();
        byte[] rowEnd = tags.rowEnd();
        byte[] chunk = new byte[CHUNK];
        byte[] decoded = new byte[2 * CHUNK + rowEnd.length];
        long rows = 0;
        int column = 0;
        boolean quoted = false;
        boolean atStart = true;
        for (int length = in.read(chunk); length >= 0; length = in.read(chunk)) {
            int filled = 0;
            for (int at = 0; at < length; at++) {
                byte next = chunk[at];
                if (next > ',') {
                    atStart = false;
                } else if (next == '"') {
                    // The text of a quoted cell starts after its opening quote.
                    atStart &= !quoted;
                    quoted = !quoted;
                } else if (next == ',' && !quoted) {
                    column++;
                    atStart = true;
                } else if (next == '\n' && !quoted) {
                    System.arraycopy(rowEnd, 0, decoded, filled, rowEnd.length);
                    filled += rowEnd.length;
                    if (filled >= CHUNK) {
                        out.write(decoded, 0, filled);
                        filled = 0;
                    }
                    rows++;
                    column = 0;
                    atStart = true;
                    continue;
                } else if (atStart) {
                    atStart = false;
                    if (guarded && next == CsvEncoder.GUARD) {
                        continue;
                    }
                }
                if (column < columns) {
                    decoded[filled++] = next;
                }
            }
            out.write(decoded, 0, filled);
        }
        return rows;
    }
}
