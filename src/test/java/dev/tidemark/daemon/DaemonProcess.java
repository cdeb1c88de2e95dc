package dev.tidemark.daemon;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** {@code bin/tidemark daemon} as a process of its own, on the configuration in a folder. */
public record DaemonProcess(Process process, Path log) implements AutoCloseable {
    public static DaemonProcess start(Path home) throws IOException {
        Path log = Files.createTempFile(home, "daemon", ".log");
        var command = new ProcessBuilder(
                        "bin/tidemark",
                        "daemon",
                        "--config",
                        home.resolve("tidemark.yaml").toString())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        command.environment().put("TIDEMARK_JAVA_OPTS", "-XX:TieredStopAtLevel=1");
        return new DaemonProcess(command.start(), log);
    }

    public String said() {
        try {
            return Files.readString(log);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** {@code kill -9}. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
