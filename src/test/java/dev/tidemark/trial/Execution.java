package dev.tidemark.trial;

import dev.tidemark.job.Parts;
import dev.tidemark.surface.cli.Cli;
import dev.tidemark.surface.cli.Surroundings;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** One command under way. It logs its statements, so that a fault can strike at the nth. */
final class Execution {
    private final StringWriter said = new StringWriter();
    private final AtomicInteger statements = new AtomicInteger();
    private final int moment;
    private final Consumer<Execution> fault;
    private CompletableFuture<Integer> exit;
    private volatile Process process;
    private volatile boolean struck;

    /** The fault comes just before statement number {@code moment}, if there are that many. */
    Execution(int moment, Consumer<Execution> fault) {
        this.moment = moment;
        this.fault = fault;
    }

    static Execution undisturbed() {
        return new Execution(0, execution -> {});
    }

    /** Runs the command line in this process, which saves the start of a Java for each of hundreds of runs. */
    Execution inProcess(Parts parts, Path home, String... arguments) {
        var err = new PrintWriter(Writer.nullWriter()) {
            @Override
            public void println(String line) {
                hear(line);
            }
        };
        var around = new Surroundings(
                parts,
                home,
                Map.of("TIDEMARK_CONFIG", "tidemark.yaml"),
                Clock.systemUTC(),
                new PrintWriter(said),
                err,
                false);
        exit = CompletableFuture.supplyAsync(() -> Cli.execute(around, arguments), work -> new Thread(work).start());
        return this;
    }

    /** Runs {@code bin/tidemark}, after a shell command that may limit it. */
    Execution asProcess(Path home, String limit, String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                "sh",
                "-c",
                limit + " && exec \"$@\"",
                "sh",
                Path.of("bin/tidemark").toAbsolutePath().toString()));
        command.addAll(List.of(arguments));
        var builder = new ProcessBuilder(command).directory(home.toFile()).redirectErrorStream(true);
        builder.environment().put("TIDEMARK_CONFIG", "tidemark.yaml");
        builder.environment().put("TIDEMARK_JAVA_OPTS", "-XX:-UsePerfData -XX:TieredStopAtLevel=1");
        try {
            process = builder.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        exit = CompletableFuture.supplyAsync(this::follow, work -> new Thread(work).start());
        return this;
    }

    private int follow() {
        try (BufferedReader lines = process.inputReader(StandardCharsets.UTF_8)) {
            lines.lines().forEach(this::hear);
            return process.onExit().join().exitValue();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void hear(String line) {
        if (!line.startsWith("warehouse: ") && !line.startsWith("source erp: ")) {
            said.write(line + "\n");
        } else if (statements.incrementAndGet() == moment) {
            struck = true;
            fault.accept(this);
        }
    }

    void kill() {
        process.toHandle().destroyForcibly();
    }

    /** Gives the exit code. A command that hangs fails the trial. */
    int await() {
        return exit.orTimeout(5, TimeUnit.MINUTES).join();
    }

    boolean wasStruck() {
        return struck;
    }

    int statements() {
        return statements.get();
    }

    String said() {
        return said.toString();
    }
}
