package dev.tidemark.load.snapshot.backup;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.tidemark.load.DiskFailure;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.codec.binary.Hex;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * A folder of backups. A file is written under a hidden name, synced, and only then renamed. The manifest comes first
 * and goes last, so whenever the process dies, a CSV file that is there is whole and has its manifest.
 */
public record BackupFolder(Path path) {
    private static final Pattern PART_NAME = Pattern.compile("\\.(.+)\\.part");

    /** Every backup here, of any load and oldest first, with its CSV file or else its manifest. */
    public SortedMap<BackupName, Path> list() {
        SortedMap<BackupName, Path> found = new TreeMap<>(Comparator.comparing(BackupName::postedAt)
                .thenComparing(BackupName::date)
                .thenComparing(BackupName::load));
        try {
            for (String name : names()) {
                BackupName.of(name).ifPresent(backup -> found.putIfAbsent(backup, path.resolve(name)));
            }
        } catch (IOException e) {
            throw new DiskFailure("the folder " + path + " cannot be read", e);
        }
        return found;
    }

    /** Writes a posting's backup, unless it has other than {@code rows} rows: then nothing is written or replaced. */
    public Backup write(String load, Tags tags, boolean skipped, Layout layout, long rows, Backup.Export export)
            throws IOException {
        Files.createDirectories(path);
        deleteParts(load);
        Path file = path.resolve(new BackupName(load, tags.date(), tags.postedAt()).csv(layout.compressed()));
        MessageDigest digest = DigestUtils.getSha256Digest();
        try {
            writePart(file, stored -> {
                try (OutputStream text = compressing(new DigestOutputStream(stored, digest), layout)) {
                    CsvEncoder csv = new CsvEncoder(text, layout, tags);
                    export.to(csv);
                    long written = csv.finish();
                    if (written != rows) {
                        throw new WrongRowCount(written, rows);
                    }
                }
            });
            Manifest manifest = new Manifest(
                    load, tags, skipped, layout, rows, Files.size(part(file)), Hex.encodeHexString(digest.digest()));
            write(manifest);
            publish(file);
            return new Backup(file, manifest);
        } finally {
            Files.deleteIfExists(part(file));
        }
    }

    /** Notes in a backup's manifest that its posting was set aside, or brought back. */
    public void markSkipped(Backup backup, boolean skipped) throws IOException {
        write(backup.manifest().withSkipped(skipped));
    }

    /** Whether a backup lies here, under its proper name. */
    public boolean holds(Backup backup) {
        try {
            return Files.isSameFile(path.resolve(backup.manifest().file()), backup.file());
        } catch (IOException notHere) {
            return false;
        }
    }

    public void delete(String csv) throws IOException {
        Files.deleteIfExists(path.resolve(csv));
        Files.deleteIfExists(path.resolve(BackupName.manifestOf(csv)));
    }

    /** Renames what is left of a damaged backup, so that writing it again destroys no evidence. */
    public void putAside(String csv) throws IOException {
        for (String name : List.of(csv, BackupName.manifestOf(csv))) {
            if (Files.exists(path.resolve(name))) {
                Files.move(path.resolve(name), path.resolve(name + ".damaged"), ATOMIC_MOVE);
            }
        }
    }

    /** Deletes what a killed run of this load left half written. The caller holds the load's lock. */
    private void deleteParts(String load) throws IOException {
        for (String name : names()) {
            Matcher part = PART_NAME.matcher(name);
            if (part.matches()
                    && BackupName.of(part.group(1))
                            .filter(backup -> backup.load().equals(load))
                            .isPresent()) {
                Files.deleteIfExists(path.resolve(name));
            }
        }
    }

    private List<String> names() throws IOException {
        if (!Files.isDirectory(path)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(path)) {
            return files.map(file -> file.getFileName().toString()).sorted().toList();
        }
    }

    private void write(Manifest manifest) throws IOException {
        Path file = path.resolve(manifest.name().manifest());
        try {
            writePart(file, stored -> stored.write(ManifestJson.print(manifest)));
            publish(file);
        } finally {
            Files.deleteIfExists(part(file));
        }
    }

    private interface Content {
        void writeTo(OutputStream stored) throws IOException;
    }

    private static void writePart(Path file, Content content) throws IOException {
        Files.deleteIfExists(part(file));
        try (OutputStream stored = new SyncingStream(FileChannel.open(part(file), CREATE_NEW, WRITE))) {
            content.writeTo(stored);
        }
    }

    private void publish(Path file) throws IOException {
        Files.move(part(file), file, ATOMIC_MOVE);
        // The new name is on disk only when its folder is.
        try (FileChannel folder = FileChannel.open(path, READ)) {
            folder.force(true);
        }
    }

    private static Path part(Path file) {
        return file.resolveSibling("." + file.getFileName() + ".part");
    }

    private static OutputStream compressing(OutputStream stored, Layout layout) throws IOException {
        if (!layout.compressed()) {
            return stored;
        }
        return new GZIPOutputStream(stored, 1 << 16) {
            {
                // The default level would make the backup wait for zlib rather than for the database.
                def.setLevel(Deflater.BEST_SPEED);
            }
        };
    }
}
