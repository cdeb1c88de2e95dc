package dev.tidemark.surface.cli;

import dev.tidemark.Console;
import dev.tidemark.Failure;
import dev.tidemark.Words;
import dev.tidemark.config.YamlFile;
import dev.tidemark.daemon.Daemon;
import dev.tidemark.daemon.Edits;
import dev.tidemark.daemon.Service;
import dev.tidemark.job.Setup;
import dev.tidemark.route.DaemonRoutes;
import dev.tidemark.surface.http.HttpService;
import dev.tidemark.surface.jmx.JmxService;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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

    /** Started in this order, and stopped in the opposite one. */
    private List<Service> services() {
        List<Service> services = new ArrayList<>();
        services.add(new JmxService(this::runInside));
        services.add(new HttpService());
        return services;
    }

    /** Runs another command in this process, on the same configuration file. */
    private String runInside(List<String> words) {
        Surroundings around = surroundings();
        Map<String, String> environment = new HashMap<>(around.environment());
        environment.put("TIDEMARK_CONFIG", configPath().toString());
        var printed = new StringWriter();
        var to = new PrintWriter(printed);
        int exit = Cli.execute(
                new Surroundings(around.parts(), around.folder(), environment, around.clock(), to, to, false),
                words.toArray(String[]::new));
        if (exit != 0) {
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
            // A warehouse that does not answer must not keep the process: the server rolls its batches back all the
            // same.
            CompletableFuture.runAsync(routes::close, work -> new Thread(work).start())
                    .completeOnTimeout(null, LONGEST_STOP.toSeconds(), TimeUnit.SECONDS)
                    .join();
            log.line("The daemon has stopped.");
        };
        return Signals.guard(stop, () -> {
            try (routes) {
                routes.start(services());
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
