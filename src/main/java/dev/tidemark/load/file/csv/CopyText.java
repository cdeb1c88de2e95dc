package dev.tidemark.load.file.csv;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Collects rows in COPY's text format, which costs the server less to read than CSV. */
final class CopyText {
    private static final int CHUNK = 1 << 16;

    private final Charset encoding;
    private byte[] bytes = new byte[2 * CHUNK];
    private int size;

    /** @param encoding that of the file, for the message about bytes that are not of it */
    CopyText(Charset encoding) {
        this.encoding = encoding;
    }

    void field(@Nullable String value) {
        if (value == null) {
            makeRoom(3);
            bytes[size++] = '\\';
            bytes[size++] = 'N';
        } else if (!plain(value)) {
            escaped(value);
        }
        bytes[size++] = '\t';
    }

    /** Adds a value that is ASCII and needs no escape, or says that it is not. */
    private boolean plain(String value) {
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
        return true;
    }

    private void escaped(String value) {
        Text.requireReadable(value, encoding);
        byte[] utf8 = value.getBytes(StandardCharsets.UTF_8);
        makeRoom(2 * utf8.length + 1);
        for (byte next : utf8) {
            int special = next < 0 ? -1 : "\\\t\n\r".indexOf(next);
            if (special >= 0) {
                bytes[size++] = '\\';
            }
            bytes[size++] = special < 0 ? next : (byte) "\\tnr".charAt(special);
        }
    }

    /** Takes out what was added, as bytes to {@link #endRow end each row} with. */
    byte[] cutEnding() {
        byte[] ending = Arrays.copyOf(bytes, size);
        ending[size - 1] = '\n';
        size = 0;
        return ending;
    }

    void endRow(byte[] ending) {
        makeRoom(ending.length);
        System.arraycopy(ending, 0, bytes, size, ending.length);
        size += ending.length;
    }

    boolean isFull() {
        return size >= CHUNK;
    }

    void sendTo(OutputStream sink) throws IOException {
        sink.write(bytes, 0, size);
        size = 0;
    }

    private void makeRoom(int more) {
        if (size + more > bytes.length) {
            bytes = Arrays.copyOf(bytes, size + more + Math.max(CHUNK, size / 2));
        }
    }
}
