package dev.tidemark.benchmark;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The real command line, on one configuration, whose folder is {@code home}. */
public record Tidemark(Path home) {
    static final Path LAUNCHER = Path.of("bin/tidemark").toAbsolutePath();

    /** Runs a command, which has to exit 0, and returns all that it printed. */
    public String run(String... arguments) throws IOException, InterruptedException {

        List<String> command = new ArrayList<>(List.of(LAUNCHER.toString()));
        command.addAll(List.of(arguments));
        command.addAll(List.of("--config", home.resolve("tidemark.yaml").toString()));
        return Bench.run(command, home);
    }
}
