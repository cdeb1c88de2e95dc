package dev.tidemark.config;

import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.tidemark.app.Main;
import dev.tidemark.job.Setup;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;

/** The base of tests that read a configuration and touch no database. */
abstract class ConfigFile {
    static final String WAREHOUSE = "warehouse: embedded\n";

    final Map<String, String> environment = new HashMap<>();

    @TempDir
    Path folder;

    Setup read(String yaml) {
        return read(yaml.getBytes(StandardCharsets.UTF_8));
    }

    Setup read(byte[] yaml) {
        try {
            Path file = Files.write(folder.resolve("t.yaml"), yaml);
            return Setup.read(new YamlFile(file, environment), Main.parts(), Clock.systemUTC(), null);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The faults of a file that must have some, each from its line number on. */
    List<String> faults(String yaml) {
        return assertThrows(ConfigFault.class, () -> read(yaml))
                .getMessage()
                .replace(folder.resolve("t.yaml") + ":", "")
                .lines()
                .toList();
    }

    String fault(String yaml) {
        return String.join("\n", faults(yaml));
    }
}
