package dev.tidemark.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tidemark.app.Main;
import dev.tidemark.surface.cli.Cli;
import dev.tidemark.surface.cli.Surroundings;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;

/**
 * The base of a test that tells a story: a new source {@code erp} and a new warehouse on a real PostgreSQL, a folder
 * for the configuration, and the real command line, run in this process.
 */
public abstract class Scenario {
    protected final TestServer server = server();
    protected final Db source = new Db(server.newDatabase());
    protected final Db warehouse = new Db(server.newDatabase());
    protected final Path home = newFolder();
    protected final TestClock clock = new TestClock();
    protected final Map<String, String> environment = new HashMap<>();
    private final List<Running> daemons = new ArrayList<>();

    /** Called before the fields of a subclass are set, so an override must use a static. */
    protected TestServer server() {
        return TestServer.shared();
    }

    /** What a command did. */
    public record Result(int exit, String out, String err) {
        public Result exits(int expected) {
            assertThat(exit).as("exit code; it printed:%n%s%n%s", out, err).isEqualTo(expected);
            assertThat(err).doesNotContain("\tat ", "java.lang.");
            return this;
        }

        public JsonNode json() {
            try {
                return new ObjectMapper().readTree(out);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    /** A command that is still running, and what it has said so far. */
    public record Running(CompletableFuture<Result> result, StringWriter said, Thread thread) {
        public Result await() {
            return result.join();
        }

        /** Ends a daemon as a signal would. */
        public Result stop() {
            thread.interrupt();
            return await();
        }

        public Running awaitSaying(String words) {
            Awaitility.await()
                    .atMost(Duration.ofSeconds(60))
                    .until(said::toString, text -> result.isDone() || text.contains(words));
            assertThat(said.toString()).contains(words);
            return this;
        }
    }

    /** Writes the configuration: the warehouse and the source {@code erp}, then this. No daemon takes the page's port. */
    protected void configure(String yaml) {
        String http = yaml.contains("http: ") ? "" : "\nhttp: off\n";
        write(
                "tidemark.yaml",
                "warehouse: \"%s\"\nsources:\n  erp: \"%s\"\n%s".formatted(warehouse.url(), source.url(), yaml + http));
    }

    /** Writes a file below {@link #home}. */
    protected Path write(String name, String text) {
        try {
            Path file = home.resolve(name);
            Files.createDirectories(file.getParent());
            return Files.writeString(file, text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Runs a command that must succeed. */
    protected Result tidemark(String... arguments) {
        return attempt(arguments).exits(0);
    }

    /** Runs a command that must fail with exit code 1, and gives what it said. */
    protected String fails(String... arguments) {
        return attempt(arguments).exits(1).err();
    }

    /** Runs a command that must be refused with exit code 2, and gives what it said. */
    protected String misused(String... arguments) {
        return attempt(arguments).exits(2).err();
    }

    protected Result attempt(String... arguments) {
        return execute(new StringWriter(), arguments);
    }

    protected Running start(String... arguments) {
        var said = new StringWriter();
        var command = new CompletableFuture<Result>();
        var thread = new Thread(() -> command.completeAsync(() -> execute(said, arguments), Runnable::run));
        thread.start();
        return new Running(command, said, thread);
    }

    /** Starts a daemon in this process, on {@link #clock}, and waits until it serves. It stops with the test. */
    protected Running daemon(String... options) {
        Running daemon =
                start(Stream.concat(Stream.of("daemon"), Stream.of(options)).toArray(String[]::new));
        daemons.add(daemon);
        return daemon.awaitSaying("The daemon is serving");
    }

    private Result execute(StringWriter err, String... arguments) {
        var out = new StringWriter();
        Map<String, String> variables = new HashMap<>(environment);
        variables.putIfAbsent("TIDEMARK_CONFIG", "tidemark.yaml");
        int exit = Cli.execute(
                new Surroundings(
                        Main.parts(), home, variables, clock, new PrintWriter(out), new PrintWriter(err), false),
                arguments);
        return new Result(exit, out.toString(), err.toString());
    }

    public static void eventually(ThrowingRunnable assertion) {
        Awaitility.await()
                .pollInterval(Duration.ofMillis(50))
                .atMost(Duration.ofSeconds(60))
                .untilAsserted(assertion);
    }

    /** The messages of the events of that name, oldest first. */
    protected List<String> events(String name) {
        return warehouse.rows("select message from tidemark.events where name = '" + name + "' order by id");
    }

    /** Asserts that a warehouse table holds exactly the rows of a source table, value for value. */
    protected void assertEqual(String sourceTable, String target) {
        assertThat(warehouse.content(target)).as(target).isEqualTo(source.content(sourceTable));
    }

    private static Path newFolder() {
        try {
            return Files.createTempDirectory("tidemark-test");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @AfterEach
    void tidy() throws IOException {
        daemons.forEach(Running::stop);
        source.close();
        warehouse.close();
        server.dropDatabase(source.url());
        server.dropDatabase(warehouse.url());
        PathUtils.deleteDirectory(home);
    }
}
