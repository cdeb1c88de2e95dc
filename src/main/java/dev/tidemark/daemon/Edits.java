package dev.tidemark.daemon;

import dev.tidemark.Failure;
import dev.tidemark.job.Setup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.function.Supplier;

/** Notices edits of the configuration file. A run keeps the configuration that it began with. */
public final class Edits {
    private final Path file;
    private final Supplier<Setup> reader;
    private String read = "";
    private String seen = "";

    public Edits(Path file, Supplier<Setup> reader) {
        this.file = file;
        this.reader = reader;
    }

    /** Reads the file as it is now. */
    public Setup read() {
        read = stamp();
        return reader.get();
    }

    /** Puts an edit in force if it is valid, and says whether it did. */
    public boolean applyTo(Daemon daemon) {
        String before = seen;
        seen = stamp();
        // Half a file can be valid too, so it must look the same twice running.
        if (seen.equals(read) || !seen.equals(before)) {
            return false;
        }
        try {
            daemon.adopt(read());
            daemon.log("The edited configuration is in force.");
            return true;
        } catch (Failure fault) {
            daemon.log(
                    "The edited configuration is not valid, so the earlier one stays in force.\n" + fault.getMessage());
            return false;
        }
    }

    private String stamp() {
        try {
            BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
            return attributes.fileKey() + " " + attributes.lastModifiedTime() + " " + attributes.size();
        } catch (IOException e) {
            return e.toString();
        }
    }
}
