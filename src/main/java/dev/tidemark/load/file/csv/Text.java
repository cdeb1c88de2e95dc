package dev.tidemark.load.file.csv;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;

/** A file's characters, counted. It refuses to run far past the start of a row, which bounds the parser's memory. */
final class Text extends Reader {
    /** The most characters in a row, and so in a field. */
    static final int LONGEST_ROW = 4_000_000;

    /**
     * Stands for bytes that are not of the encoding, so that the fault is found in its row and column. No valid text
     * holds half of a surrogate pair.
     */
    private static final String UNREADABLE = "\uDC80";

    /** More than the parser reads ahead. */
    private static final int READ_AHEAD = 1 << 14;

    private final Reader decoded;
    private long position;
    private long rowStart;

    Text(InputStream bytes, Charset encoding) {
        decoded = new InputStreamReader(
                bytes,
                encoding.newDecoder()
                        .onMalformedInput(CodingErrorAction.REPLACE)
                        .onUnmappableCharacter(CodingErrorAction.REPLACE)
                        .replaceWith(UNREADABLE));
    }

    static final class RowTooLong extends IOException {
        private static final long serialVersionUID = 1L;
    }

    /** Refuses text that was not decoded, or that PostgreSQL cannot hold. */
    static void requireReadable(String text, Charset encoding) {
        if (text.codePoints().anyMatch(point -> Character.getType(point) == Character.SURROGATE)) {
            throw new BadValue("these bytes are not " + encoding.name()
                    + ". Set `encoding` to the one that the file was saved in, such as windows-1252 or utf-16.");
        }
        if (text.indexOf('\0') >= 0) {
            throw new BadValue("it holds a NUL character, which PostgreSQL cannot store. "
                    + "If the file is UTF-16, set `encoding` to utf-16le or utf-16be.");
        }
    }

    /** Says that all that was read so far is accounted for. */
    void rowEnded() {
        rowStart = position;
    }

    /** Goes forward to a position, and gives the count of lines up to it. */
    Lines skipTo(long target) throws IOException {
        var lines = new Lines();
        char[] buffer = new char[READ_AHEAD];
        while (position < target) {
            int count = read(buffer, 0, (int) Math.min(buffer.length, target - position));
            if (count < 0) {
                break;
            }
            lines.pass(CharBuffer.wrap(buffer, 0, count));
            rowEnded();
        }
        return lines;
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
        if (position - rowStart > LONGEST_ROW + 2) {
            throw new RowTooLong();
        }
        int count = decoded.read(buffer, offset, Math.min(length, READ_AHEAD));
        position += Math.max(0, count);
        return count;
    }

    @Override
    public void close() throws IOException {
        decoded.close();
    }
}
