package dev.tidemark.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidemark.testing.Scenario.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A real {@code bin/tidemark}, started as a process in {@code folder}. An empty value unsets a variable. */
public record Launcher(Path script, Path folder, Map<String, String> environment) {
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    public static Launcher ofCheckout(Path folder) {
        return new Launcher(Path.of("bin/tidemark").toAbsolutePath(), folder, Map.of());
    }

    /** Starts the checkout's daemon on {@code tidemark.yaml} in that folder, without the compiler that a test never repays. */
    public static Started daemon(Path home) throws IOException {
        return ofCheckout(home)
                .with("TIDEMARK_JAVA_OPTS", "-XX:TieredStopAtLevel=1")
                .start("daemon", "--config", "tidemark.yaml");
    }

    /** Unpacks the release archive that this build made, and starts in its folder. */
    public static Launcher ofArchive(Path into) throws IOException, InterruptedException {
        Files.createDirectories(into);
        String archive = System.getProperty("tidemark.archive");
        Process tar = new ProcessBuilder("tar", "-xzf", archive, "-C", into.toString(), "--strip-components=1").start();
        assertThat(tar.waitFor()).as("unpacking " + archive).isZero();
        return new Launcher(into.resolve("bin/tidemark"), into, Map.of());
    }

    public Launcher in(Path other) {
        return new Launcher(script, other, environment);
    }

    public Launcher with(String variable, String value) {
        Map<String, String> more = new HashMap<>(environment);
        more.put(variable, value);
        return new Launcher(script, folder, more);
    }

    public Result run(String... arguments) throws IOException {
        try (Started started = start(arguments)) {
            return started.result();
        }
    }

    public Started start(String... arguments) throws IOException {
        Path out = Files.createTempFile("tidemark", ".out");
        Path err = Files.createTempFile("tidemark", ".err");
        List<String> command = Stream.concat(Stream.of(script.toString()), Stream.of(arguments))
                .toList();
        var builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment().remove("TIDEMARK_CONFIG");
        builder.environment().putAll(environment);
        builder.environment().values().removeIf(String::isEmpty);
        return new Started(builder.start(), out, err);
    }

    /** Closing it sends SIGTERM, and waits. */
    public record Started(Process process, Path out, Path err) implements AutoCloseable {
        public Result result() throws IOException {
            await().atMost(PATIENCE).until(() -> !process.isAlive());
            return new Result(process.exitValue(), Files.readString(out), Files.readString(err));
        }

        /** All that it has printed so far. */
        public String said() throws IOException {
            return Files.readString(out) + Files.readString(err);
        }

        public void awaitSaying(String text) throws IOException {
            await().atMost(PATIENCE).until(() -> !process.isAlive() || said().contains(text));
            assertThat(said()).contains(text);
        }

        /** {@code kill -9}. */
        public void kill() {
            process.destroyForcibly().onExit().join();
        }

        @Override
        public void close() throws IOException {
            process.destroy();
            result();
            Files.delete(out);
            Files.delete(err);
        }
    }
}
