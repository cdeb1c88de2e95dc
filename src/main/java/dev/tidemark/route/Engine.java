package dev.tidemark.route;

import dev.tidemark.Misuse;
import dev.tidemark.job.Faults;
import dev.tidemark.job.Run;
import dev.tidemark.job.RunReport;
import dev.tidemark.job.Setup;
import dev.tidemark.job.Step;
import dev.tidemark.load.Load;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.NoErrorHandlerBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.spi.Registry;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.ResourceHelper;

/** A Camel context with the routes of {@code routes/}. A kind's own routes are added when a run first needs them. */
public final class Engine implements AutoCloseable {
    private final CamelContext camel;
    private final ExecutorService laneThreads = Executors.newCachedThreadPool();
    private final Set<String> added = new HashSet<>(Set.of(Load.BATCHES));
    private final UserRoutes userRoutes;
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
        userRoutes = new UserRoutes(camel);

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

    static CamelContext plainContext() {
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
            load(camel, "classpath:routes/" + name + ".yaml");
            added.add(name);
        }
    }

    /** Under the same lock as {@link #addRoutes}: a daemon's runs share one context. */
    private synchronized void addUserRoutes() {
        userRoutes.add(setup.get().config());
    }

    static void load(CamelContext camel, String location) {
        try {
            PluginHelper.getRoutesLoader(camel).loadRoutes(ResourceHelper.resolveResource(camel, location));
        } catch (Exception e) {
            throw new Misuse(location + ": " + Faults.of(e).getMessage());
        }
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
