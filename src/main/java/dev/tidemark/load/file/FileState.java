package dev.tidemark.load.file;

import dev.tidemark.load.DiskFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A file as it was at one moment.
 *
 * @param modified to the microsecond, as the ledger keeps it
 * @param identity tells a file from one that replaced it, where the file system can
 */
record FileState(
        Path path, long size, Instant modified, @Nullable Object identity) {
    /** Empty unless a regular file is there. */
    static Optional<FileState> of(Path path) {
        try {
            BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
            Instant modified = file.lastModifiedTime().toInstant().truncatedTo(ChronoUnit.MICROS);
            return file.isRegularFile()
                    ? Optional.of(new FileState(path, file.size(), modified, file.fileKey()))
                    : Optional.empty();
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw new DiskFailure(path + " could not be read", e);
        }
    }

    String name() {
        return path.getFileName().toString();
    }

    /** False for a name whose bytes are not text to Java, which camel-file then cannot move. */
    boolean isNameable() {
        return path.toFile().exists() || !isCurrent();
    }

    boolean isCurrent() {
        return of(path).equals(Optional.of(this));
    }
}
