package dev.tidemark.surface.cli;

import dev.tidemark.Console;
import dev.tidemark.Failure;
import dev.tidemark.Words;
import dev.tidemark.config.YamlFile;
import dev.tidemark.daemon.Daemon;
import dev.tidemark.daemon.Edits;
import dev.tidemark.job.Setup;
import dev.tidemark.route.DaemonRoutes;
import dev.tidemark.surface.http.HttpService;
import dev.tidemark.surface.jmx.JmxService;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description = "Serve schedules, dropped files, JMX and the web page, until told to end.",
        footer = "%nExample: tidemark daemon --agent dmz")
final class DaemonCommand extends BaseCommand {
    private static final Duration LONGEST_STOP = Duration.ofSeconds(25);

    @Option(names = "--agent", paramLabel = "NAME", description = "Also run the jobs that have this `agent`.")
    @Nullable
    String agent;

    /** What an operation of an MBean does. */
    private String runForJmx(List<String> words) {
        var printed = new StringWriter();
        var to = new PrintWriter(printed);
        if (runInside(words, configPath(), to, to) != 0) {
            throw new Failure(printed.toString().strip());
        }
        return printed.toString().strip();
    }

    /** Ends on a signal, or when its thread is interrupted. */
    @Override
    public Integer call() {
        Surroundings around = surroundings();
        YamlFile file = configFile();
        Console log = TerminalConsole.log(around.err(), around.clock());
        var edits = new Edits(file.path(), () -> Setup.read(file, around.parts(), around.clock(), log));
        var routes = new DaemonRoutes(edits, Optional.ofNullable(agent));
        Runnable stop = () -> {
            // A warehouse that does not answer must not keep the process: it rolls the batches back all the same.
            CompletableFuture.runAsync(routes::close, work -> new Thread(work).start())
                    .completeOnTimeout(null, LONGEST_STOP.toSeconds(), TimeUnit.SECONDS)
                    .join();
            log.line("The daemon has stopped.");
        };
        return Signals.guard(stop, () -> {
            try (routes) {
                routes.start(List.of(new JmxService(this::runForJmx), new HttpService()));
                greet(routes.daemon());
                new CountDownLatch(1).await();
            } catch (InterruptedException toldToEnd) {
                stop.run();
            }
            return 0;
        });
    }

    private static void greet(Daemon daemon) {
        Setup setup = daemon.setup();
        long served = setup.jobs().keySet().stream().filter(daemon::serves).count();
        daemon.agent()
                .filter(name -> setup.jobs().values().stream()
                        .noneMatch(job -> job.agent().equals(daemon.agent())))
                .ifPresent(name -> daemon.log("No job has the agent " + Words.quoted(name) + "."));
        daemon.log("The daemon is serving " + Words.count(served, "job") + " of "
                + setup.config().file() + ".");
    }
}
