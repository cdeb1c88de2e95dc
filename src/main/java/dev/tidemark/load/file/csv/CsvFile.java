package dev.tidemark.load.file.csv;

import dev.tidemark.Failure;
import dev.tidemark.load.DiskFailure;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BoundedInputStream;

/** A file on disk, plain or gzipped. */
public record CsvFile(Path path, CsvSettings settings) {
    public static final String GZIP = ".gz";

    private static final int BUFFER = 1 << 16;

    public Header header(ColumnNames known) {
        try (InputStream bytes = Files.newInputStream(path);
                Text text = text(bytes)) {
            var top = new StringWriter();
            IOUtils.copyLarge(text, top, 0, Header.SEARCHED);
            return HeaderSearch.find(top.toString(), settings, known);
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    /** The file from its header on. */
    public OpenFile open(Header header) {
        try {
            return new OpenFile(
                    this, header, new DigestInputStream(Files.newInputStream(path), DigestUtils.getSha256Digest()));
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    /** The SHA-256 of the first bytes. */
    public String sha256(long size) {
        try (InputStream bytes =
                BoundedInputStream.builder().setPath(path).setMaxCount(size).get()) {
            return DigestUtils.sha256Hex(bytes);
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    Text text(InputStream bytes) throws IOException {
        boolean gzipped = path.toString().toLowerCase(Locale.ROOT).endsWith(GZIP);
        return new Text(
                gzipped ? new GZIPInputStream(bytes, BUFFER) : new BufferedInputStream(bytes, BUFFER),
                settings.encoding());
    }

    /** Damage is the file's fault. Anything else, such as a disk that failed, is not. */
    Failure unreadable(IOException cause) {
        if (cause instanceof ZipException || cause instanceof EOFException) {
            return new BadFile("the gzip data is damaged or cut short.");
        }
        if (cause instanceof AccessDeniedException) {
            return new BadFile("Tidemark's user is not allowed to read the file.");
        }
        return new DiskFailure(path + " could not be read", cause);
    }
}
