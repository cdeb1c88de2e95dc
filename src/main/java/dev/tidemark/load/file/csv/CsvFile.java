package dev.tidemark.load.file.csv;

import dev.tidemark.Failure;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.commons.io.input.BoundedReader;

/** A file on disk, plain or gzipped. */
public record CsvFile(Path path, Spelling spelling) {
    public static final String GZIP = ".gz";

    private static final int BUFFER = 1 << 16;

    public Header header(Names known) {
        try (InputStream bytes = Files.newInputStream(path);
                Text text = text(bytes)) {
            return Header.find(IOUtils.toString(new BoundedReader(text, Header.SEARCHED)), spelling, known);
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    /** The file from its header on. */
    public OpenFile open(Header header) {
        try {
            return new OpenFile(this, header, new DigestInputStream(Files.newInputStream(path), newDigest()));
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    /** The SHA-256 of the first bytes. */
    public String sha256(long size) {
        try (InputStream bytes =
                BoundedInputStream.builder().setPath(path).setMaxCount(size).get()) {
            return finish(new DigestInputStream(bytes, newDigest()));
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    static String finish(DigestInputStream bytes) throws IOException {
        bytes.transferTo(OutputStream.nullOutputStream());
        return HexFormat.of().formatHex(bytes.getMessageDigest().digest());
    }

    private static MessageDigest newDigest() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    Text text(InputStream bytes) throws IOException {
        boolean gzipped = path.toString().toLowerCase(Locale.ROOT).endsWith(GZIP);
        return new Text(
                gzipped ? new GZIPInputStream(bytes, BUFFER) : new BufferedInputStream(bytes, BUFFER),
                spelling.encoding());
    }

    /** Damage is the file's fault. Anything else, such as a disk that failed, is not. */
    Failure unreadable(IOException cause) {
        if (cause instanceof ZipException || cause instanceof EOFException) {
            return new BadFile("the gzip data is damaged or cut short.");
        }
        if (cause instanceof AccessDeniedException) {
            return new BadFile("Tidemark's user is not allowed to read the file.");
        }
        return new Failure(path + " could not be read: " + cause, cause);
    }
}
