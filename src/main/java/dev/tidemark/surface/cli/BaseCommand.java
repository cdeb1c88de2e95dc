package dev.tidemark.surface.cli;

import dev.tidemark.config.YamlFile;
import dev.tidemark.surface.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** What every command can reach: its surroundings, the configuration file's place, and the two forms of output. */
abstract class BaseCommand implements Callable<Integer> {
    static final Path DEFAULT_CONFIG = Path.of("config", "tidemark.yaml");

    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec spec;

    Cli cli() {
        return (Cli) spec.root().userObject();
    }

    Surroundings surroundings() {
        return cli().surroundings;
    }

    /** {@code --config}, else {@code TIDEMARK_CONFIG}. */
    Optional<Path> namedConfig() {
        return Optional.ofNullable(cli().config)
                .or(() -> Optional.ofNullable(surroundings().environment().get("TIDEMARK_CONFIG"))
                        .map(Path::of));
    }

    /** The file that was named, else the default below or in this folder, else the example, once the demo has run on it. */
    YamlFile configFile() {
        Path folder = surroundings().folder();
        Path file = folder.resolve(namedConfig().orElse(DEFAULT_CONFIG));
        if (namedConfig().isEmpty() && !Files.exists(file) && Files.exists(folder.resolve(file.getFileName()))) {
            file = folder.resolve(file.getFileName());
        }
        Path installed = root().resolve(DEFAULT_CONFIG);
        boolean fallBack = namedConfig().isEmpty() && !Files.exists(file) && Files.isWritable(root().resolve("demo"));
        if (fallBack) {
            surroundings().err().println("There is no " + DEFAULT_CONFIG + " here, so this uses the demo's: " + installed);
        }
        return new YamlFile(fallBack ? installed : file, surroundings().environment());
    }

    /** The checkout, or the folder of the release archive. */
    Path root() {
        return Path.of(
                System.getProperty("tidemark.root", surroundings().folder().toString()));
    }

    /** Prints a result: the value as JSON with {@code --json}, else the text. */
    void print(Object value, Supplier<String> text) {
        String printed = cli().json ? Json.of(value) : text.get().stripTrailing();
        if (!printed.isEmpty()) {
            surroundings().out().println(printed);
        }
    }

    /** Who is typing, for the record. */
    static String operator() {
        return System.getProperty("user.name");
    }
}
