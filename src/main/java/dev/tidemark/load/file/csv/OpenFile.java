package dev.tidemark.load.file.csv;

import java.io.Closeable;
import java.io.IOException;
import java.io.Reader;
import java.security.DigestInputStream;
import java.util.Iterator;
import org.apache.commons.codec.binary.Hex;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.io.IOUtils;

/** A file being read from its header on. Its checksum is taken in the same pass. */
public final class OpenFile implements Closeable {
    private final CsvFile file;
    private final Header header;
    private final DigestInputStream bytes;
    private final Text text;

    OpenFile(CsvFile file, Header header, DigestInputStream bytes) throws IOException {
        this.file = file;
        this.header = header;
        this.bytes = bytes;
        try {
            text = file.text(bytes);
            text.skipTo(header.position());
        } catch (IOException e) {
            bytes.close();
            throw e;
        }
    }

    /** What the parser reads. */
    public Reader reader() {
        return text;
    }

    public Header header() {
        return header;
    }

    /** The rows, for a caller that has no route to parse them. */
    public Iterator<CSVRecord> parse() {
        try {
            return header.syntax().format().parse(text).iterator();
        } catch (IOException e) {
            throw file.unreadable(e);
        }
    }

    /** To be asked once, when the rows are read. */
    public String sha256() {
        try {
            IOUtils.consume(bytes);
            return Hex.encodeHexString(bytes.getMessageDigest().digest());
        } catch (IOException e) {
            throw file.unreadable(e);
        }
    }

    CsvFile file() {
        return file;
    }

    void rowEnded() {
        text.rowEnded();
    }

    @Override
    public void close() {
        try {
            text.close();
        } catch (IOException e) {
            throw file.unreadable(e);
        }
    }
}
