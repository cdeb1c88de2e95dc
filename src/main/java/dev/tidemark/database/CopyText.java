package dev.tidemark.database;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.HexFormat;

/** Collects rows in COPY's text format, which costs the server less to read than CSV. */
public final class CopyText {
    private static final int CHUNK = 1 << 16;

    private byte[] bytes = new byte[2 * CHUNK];
    private int size;

    public void addNull() {
        makeRoom(3);
        bytes[size++] = '\\';
        bytes[size++] = 'N';
        bytes[size++] = '\t';
    }

    /** Adds a value that is ASCII and needs no escape, which spares encoding it, or says that it is not. */
    public boolean addIfPlain(String value) {
        int length = value.length();
        makeRoom(length + 1);
        for (int i = 0; i < length; i++) {
            char next = value.charAt(i);
            if (next < ' ' || next > '~' || next == '\\') {
                return false;
            }
            bytes[size + i] = (byte) next;
        }
        size += length;
        bytes[size++] = '\t';
        return true;
    }

    public void add(byte[] utf8) {
        makeRoom(2 * utf8.length + 1);
        for (byte next : utf8) {
            int escape = switch (next) {
                case '\\' -> '\\';
                case '\t' -> 't';
                case '\n' -> 'n';
                case '\r' -> 'r';
                default -> 0;
            };
            if (escape != 0) {
                bytes[size++] = '\\';
            }
            bytes[size++] = escape == 0 ? next : (byte) escape;
        }
        bytes[size++] = '\t';
    }

    /** Adds a {@code bytea}. It may be many megabytes, so no copy of it is made on the way. */
    public void addBytes(byte[] value) {
        makeRoom(2 * value.length + 4);
        bytes[size++] = '\\';
        bytes[size++] = '\\';
        bytes[size++] = 'x';
        for (byte next : value) {
            bytes[size++] = (byte) HexFormat.of().toHighHexDigit(next);
            bytes[size++] = (byte) HexFormat.of().toLowHexDigit(next);
        }
        bytes[size++] = '\t';
    }

    /** Takes out the values that were added, for {@link #addCut} to add to each row. */
    public byte[] cut() {
        byte[] values = Arrays.copyOf(bytes, size);
        size = 0;
        return values;
    }

    public void addCut(byte[] values) {
        makeRoom(values.length);
        System.arraycopy(values, 0, bytes, size, values.length);
        size += values.length;
    }

    /** Ends a row of at least one value, and sends the rows so far if they are many. */
    public void endRow(OutputStream sink) throws IOException {
        bytes[size - 1] = '\n';
        if (size >= CHUNK) {
            sendTo(sink);
        }
    }

    public void sendTo(OutputStream sink) throws IOException {
        sink.write(bytes, 0, size);
        size = 0;
    }

    private void makeRoom(int more) {
        if (size + more > bytes.length) {
            bytes = Arrays.copyOf(bytes, size + more + Math.max(CHUNK, size / 2));
        }
    }
}
