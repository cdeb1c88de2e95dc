package dev.tidemark.surface.cli;

import dev.tidemark.config.Config;
import dev.tidemark.config.YamlFile;
import dev.tidemark.surface.Json;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.Stream;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** What every command can reach: its surroundings, the configuration file's place, and the two forms of output. */
abstract class BaseCommand implements Callable<Integer> {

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

    /** The file that was named, else the default below or in this folder. */
    private Optional<Path> ownConfig() {
        Path folder = surroundings().folder();
        return namedConfig()
                .map(folder::resolve)
                .or(() -> Stream.of(Config.DEFAULT_FILE, Config.DEFAULT_FILE.getFileName())
                        .map(folder::resolve)
                        .filter(Files::exists)
                        .findFirst());
    }

    /** With none of the user's own it is the example, once the demo has run on that. */
    Path configPath() {
        return ownConfig()
                .orElseGet(() -> (Files.isWritable(root().resolve("demo"))
                                ? root()
                                : surroundings().folder())
                        .resolve(Config.DEFAULT_FILE));
    }

    YamlFile configFile() {
        Path file = configPath();
        if (ownConfig().isEmpty() && Files.exists(file)) {
            surroundings()
                    .err()
                    .println("There is no " + Config.DEFAULT_FILE + " here, so this uses the demo's: " + file);
        }
        return new YamlFile(file, surroundings().environment());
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

    /** Runs another command in this process, on that configuration file, and gives its exit code. */
    int runInside(List<String> words, Path config, PrintWriter out, PrintWriter err) {
        Surroundings around = surroundings();
        Map<String, String> environment = new HashMap<>(around.environment());
        environment.put("TIDEMARK_CONFIG", config.toString());
        return Cli.execute(
                new Surroundings(around.parts(), around.folder(), environment, around.clock(), out, err, false),
                words.toArray(String[]::new));
    }

    /** Who is typing, for the record. */
    static String operator() {
        return System.getProperty("user.name");
    }
}
