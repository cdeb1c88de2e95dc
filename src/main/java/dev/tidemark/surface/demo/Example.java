package dev.tidemark.surface.demo;

import dev.tidemark.Failure;
import dev.tidemark.control.Fingerprint;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** The worked example, config/tidemark.yaml, as it was released. An edited one may name real databases and folders. */
public final class Example {
    static final String SHA_256 = "4999e16ca1b60bfafb76f87c51b38905f1153ad5abbebe66c94bcc645eca7cf0";

    private Example() {}

    /** Gives {@code file}, which is a new copy of the example in {@code original} if it was missing. */
    public static Path provide(Path original, Path file) {
        try {
            if (!Files.exists(file)) {
                requireUnedited(original);
                Files.createDirectories(file.resolveSibling(""));
                Files.writeString(file, Files.readString(original));
            }
            requireUnedited(file);
            return file;
        } catch (IOException e) {
            throw new Failure(
                    "The demo cannot set up " + file + ": " + e + ". Name a folder of your own: tidemark demo FOLDER",
                    e);
        }
    }

    private static void requireUnedited(Path file) throws IOException {
        if (!Files.exists(file) || !checksum(file).equals(SHA_256)) {
            throw new Failure(file + " is not the example that came with Tidemark, and the demo runs nothing else: an"
                    + " edited file may name real databases. Nothing was changed. Put the example back (in a checkout:"
                    + " git restore config/tidemark.yaml), or run your own file: tidemark run nightly");
        }
    }

    /** Git may have changed the line endings. */
    static String checksum(Path file) throws IOException {
        return Fingerprint.of(new String(Files.readAllBytes(file), StandardCharsets.UTF_8).replace("\r", ""));
    }
}
