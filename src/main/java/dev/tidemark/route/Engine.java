package dev.tidemark.route;

import dev.tidemark.Failure;
import dev.tidemark.Misuse;
import dev.tidemark.config.Config;
import dev.tidemark.job.Faults;
import dev.tidemark.job.Run;
import dev.tidemark.job.RunReport;
import dev.tidemark.job.Setup;
import dev.tidemark.job.Step;
import dev.tidemark.load.Load;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.Route;
import org.apache.camel.builder.NoErrorHandlerBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.spi.Registry;
import org.apache.camel.spi.Resource;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.ResourceHelper;

/** A Camel context with the routes of {@code routes/}. A kind's own routes are added when a run first needs them. */
public final class Engine implements AutoCloseable {
    private final CamelContext camel;
    private final ExecutorService laneThreads = Executors.newCachedThreadPool();
    private final Set<String> added = new HashSet<>(Set.of(Load.BATCHES));
    private final Map<Path, FileTime> userRoutes = new HashMap<>();
    private final ProducerTemplate producer;
    private final Supplier<Setup> setup;

    /** An engine without MBeans, which only a daemon has time for. */
    Engine(Supplier<Setup> setup) {
        this(setup, plainContext(), CamelContext::start);
    }

    /** @param setup the configuration in force, which in a daemon changes */
    Engine(Supplier<Setup> setup, CamelContext camel, Consumer<CamelContext> start) {
        this.setup = setup;
        this.camel = camel;
        camel.setStreamCaching(false);
        // Steps catch and record their own faults; Camel must neither redeliver nor log a stack trace.
        camel.getCamelContextExtension().setErrorHandlerFactory(new NoErrorHandlerBuilder());
        camel.addComponent(
                "sql", SqlEndpoints.component(() -> setup.get().databases().warehouse()));
        start.accept(camel);
        producer = camel.createProducerTemplate();

        Registry beans = camel.getRegistry();
        beans.bind("runs", new RunBean());
        beans.bind("steps", new StepBean(producer));
        beans.bind("batches", new BatchBean());
        beans.bind("files", new FileBean(beans));
        beans.bind("alerts", new AlertBean());
        beans.bind("snapshots", new SnapshotBean());
        beans.bind("backfills", new BackfillBean());
        beans.bind("loadLock", Policies.loadLock());
        beans.bind("oneTransaction", Policies.oneTransaction());
        beans.bind("laneThreads", laneThreads);
        addRoutes("load");
        addRoutes("job");
    }

    private static CamelContext plainContext() {
        var camel = new DefaultCamelContext();
        camel.disableJMX();
        camel.getCamelContextExtension().setName("tidemark");
        return camel;
    }

    public CamelContext camel() {
        return camel;
    }

    /** Adds {@code routes/<name>.yaml}, once. */
    synchronized void addRoutes(String name) {
        if (!added.contains(name)) {
            load("classpath:routes/" + name + ".yaml", false);
            added.add(name);
        }
    }

    private void load(String location, boolean again) {
        try {
            Resource file = ResourceHelper.resolveResource(camel, location);
            if (again) {
                for (Route route : camel.getRoutes()) {
                    Resource source = route.getSourceResource();
                    if (source != null && source.getLocation().equals(file.getLocation())) {
                        camel.getRouteController().stopRoute(route.getId());
                        camel.removeRoute(route.getId());
                    }
                }
            }
            PluginHelper.getRoutesLoader(camel).loadRoutes(file);
        } catch (Exception e) {
            throw new Misuse(location + ": " + Faults.of(e).getMessage());
        }
    }

    /** Adds the routes in the folder that {@code routes:} names: each file once, and again when it has been edited. */
    synchronized void addUserRoutes() {
        Config config = setup.get().config();
        config.top().find(Setup.ROUTES).map(config::path).ifPresent(folder -> {
            try (Stream<Path> files = Files.list(Files.createDirectories(folder))) {
                for (Path file : files.filter(path -> path.toString().endsWith(".yaml"))
                        .sorted()
                        .toList()) {
                    FileTime modified = Files.getLastModifiedTime(file);
                    if (!modified.equals(userRoutes.get(file))) {
                        load("file:" + file, true);
                        userRoutes.put(file, modified);
                    }
                }
            } catch (IOException e) {
                throw new Failure("the folder of routes cannot be read: " + e, e);
            }
        });
    }

    /** Sends a run that has begun through the routes, and finishes it. */
    public RunReport serve(Run run) {
        try {
            List<Step> steps = run.request().steps();
            steps.stream()
                    .flatMap(Step::work)
                    .forEach(work -> addRoutes(work.task().route()));
            if (steps.stream().flatMap(Step::leaves).anyMatch(step -> step.action() instanceof Step.UserRoute)) {
                addUserRoutes();
            }
            Exchange done = send("direct:run", run);
            if (done.getException() != null) {
                run.failed(done.getException());
            }
        } catch (RuntimeException e) {
            run.failed(e);
        }
        return run.finish();
    }

    Exchange send(String endpoint, Object body) {
        return producer.send(endpoint, exchange -> exchange.getMessage().setBody(body));
    }

    @Override
    public void close() {
        camel.stop();
        laneThreads.shutdown();
    }
}
