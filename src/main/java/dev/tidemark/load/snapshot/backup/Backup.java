package dev.tidemark.load.snapshot.backup;

import dev.tidemark.load.DiskFailure;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import org.apache.commons.codec.binary.Hex;
import org.apache.commons.codec.digest.DigestUtils;

/** A backup on disk, with a sound manifest. Whatever reads its rows also checks them, or throws {@link DamagedBackup}. */
public record Backup(Path file, Manifest manifest) {
    private static final int CHUNK = 1 << 16;

    /** A posting's rows, as {@code COPY ... TO STDOUT (FORMAT csv)} sends them. */
    @FunctionalInterface
    public interface Export {
        void to(CsvEncoder csv) throws IOException;
    }

    /** Opens the backup that a CSV file or a manifest belongs to. */
    public static Backup open(Path path) {
        String name = path.getFileName().toString();
        Path manifestFile = path.resolveSibling(BackupName.manifestOf(name));
        if (!Files.isRegularFile(manifestFile)) {
            throw new DamagedBackup(
                    path,
                    Files.exists(path)
                            ? "has no manifest: " + manifestFile.getFileName() + " must stand beside it"
                            : "is missing");
        }
        try {
            Manifest manifest = ManifestJson.read(manifestFile);
            return new Backup(
                    name.endsWith(BackupName.MANIFEST) ? path.resolveSibling(manifest.file()) : path, manifest);
        } catch (IOException e) {
            throw unreadable(manifestFile, e);
        }
    }

    /** Checks that the file is, byte for byte, the one that was written. */
    public Backup checked() {
        read(stored -> stored.transferTo(OutputStream.nullOutputStream()));
        return this;
    }

    /**
     * Writes the rows as input for {@code COPY ... FROM STDIN (FORMAT csv)}: the layout's columns, then {@code tags}.
     * Damage shows only at the end, so the caller rolls back when this throws.
     */
    public void copyTo(OutputStream copy, Tags tags) {
        read(stored -> {
            InputStream text = text(stored);
            byte[] header = CsvEncoder.header(manifest.layout());
            if (!Arrays.equals(header, text.readNBytes(header.length))
                    || CsvDecoder.decode(text, manifest.layout(), tags, copy) != manifest.rows()) {
                throw new DamagedBackup(file, "does not have the columns and rows that its manifest lists");
            }
        });
    }

    /** Whether these rows, in this order, are the file's. It takes one pass over each and no memory. */
    public boolean holdsInOrder(Export rows) throws IOException {
        MessageDigest theirs = DigestUtils.getSha256Digest();
        CsvEncoder csv = new CsvEncoder(sink(theirs), manifest.layout(), manifest.tags());
        rows.to(csv);
        csv.finish();
        if (!manifest.layout().compressed()) {
            return Hex.encodeHexString(theirs.digest())
                    .equals(checked().manifest.sha256());
        }
        MessageDigest ours = DigestUtils.getSha256Digest();
        read(stored -> text(stored).transferTo(sink(ours)));
        return MessageDigest.isEqual(ours.digest(), theirs.digest());
    }

    private static OutputStream sink(MessageDigest digest) {
        return new DigestOutputStream(OutputStream.nullOutputStream(), digest);
    }

    private InputStream text(InputStream stored) throws IOException {
        return manifest.layout().compressed() ? new GZIPInputStream(stored, CHUNK) : stored;
    }

    private interface Reader {
        void read(InputStream stored) throws IOException;
    }

    private void read(Reader reader) {
        if (!Files.isRegularFile(file)) {
            throw new DamagedBackup(file, "is missing, though its manifest is there");
        }
        MessageDigest digest = DigestUtils.getSha256Digest();
        try (InputStream stored = new DigestInputStream(Files.newInputStream(file), digest)) {
            long size = Files.size(file);
            if (size != manifest.bytes()) {
                throw new DamagedBackup(
                        file,
                        "was cut short or edited: it has " + size + " bytes, and its manifest says "
                                + manifest.bytes());
            }
            reader.read(stored);
            stored.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            throw unreadable(file, e);
        }
        if (!Hex.encodeHexString(digest.digest()).equals(manifest.sha256())) {
            throw new DamagedBackup(file, "was edited: its SHA-256 is not the one in its manifest");
        }
    }

    private static DamagedBackup unreadable(Path file, IOException e) {
        return new DamagedBackup(file, "cannot be read: " + DiskFailure.reason(e));
    }
}
