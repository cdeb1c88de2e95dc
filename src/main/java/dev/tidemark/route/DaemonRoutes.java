package dev.tidemark.route;

import dev.tidemark.Failure;
import dev.tidemark.daemon.Daemon;
import dev.tidemark.daemon.Edits;
import dev.tidemark.daemon.Pruning;
import dev.tidemark.daemon.Service;
import dev.tidemark.daemon.Staleness;
import dev.tidemark.daemon.Ticks;
import dev.tidemark.daemon.TriggerFolder;
import dev.tidemark.daemon.Turns;
import dev.tidemark.daemon.Watches;
import dev.tidemark.job.Faults;
import java.io.File;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.camel.CamelContext;
import org.apache.camel.ManagementMBeansLevel;
import org.apache.camel.Processor;
import org.apache.camel.component.file.GenericFileFilter;
import org.apache.camel.component.quartz.QuartzComponent;
import org.apache.camel.main.Main;
import org.apache.camel.main.SimpleMainShutdownStrategy;
import org.apache.camel.spi.Registry;

/** A daemon at work: Camel Main with the routes of {@code routes/daemon.yaml}, and the services around it. */
public final class DaemonRoutes implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final List<String> CONSUMERS = List.of("sweep", "queue", "prune", "alerts");

    private final Daemon daemon;
    private final Edits edits;
    private final Turns turns;

    /** Last in, first out. */
    private final Deque<AutoCloseable> started = new ArrayDeque<>();

    public DaemonRoutes(Edits edits, Optional<String> agent) {
        daemon = new Daemon(edits.read(), agent);
        turns = new Turns(daemon);
        this.edits = edits;
        started.push(daemon);
    }

    public Daemon daemon() {
        return daemon;
    }

    /** Returns once the routes run. It must be closed even if this fails. */
    public synchronized void start(List<Service> services) {
        tryWarehouse();
        for (Service service : services) {
            started.push(service);
            service.start(daemon);
        }
        try {
            startRoutes(services);
        } catch (Exception e) {
            throw Faults.of(e);
        }
    }

    /** A warehouse that is down may be starting along with the machine. A wrong password will stay wrong. */
    private void tryWarehouse() {
        try {
            daemon.pool().use(warehouse -> {});
        } catch (Failure fault) {
            if (!fault.passes()) {
                throw fault;
            }
            daemon.stumbled(fault);
        }
    }

    private void startRoutes(List<Service> services) throws Exception {
        Main main = camelMain();
        main.init();
        CamelContext camel = main.getCamelContext();
        camel.addComponent("quartz", quartz());
        camel.addComponent("file", new Folders());
        var engine = new Engine(daemon::setup, camel, context -> main.start());
        ExecutorService turnThreads = Executors.newCachedThreadPool();
        started.push(turnThreads::shutdownNow);
        started.push(main::stop);
        started.push(engine);
        started.push(() -> turns.stop(PATIENCE));

        var watches = new Watches(daemon);
        var jobRoutes = new JobRoutes(camel, daemon, watches, () -> {
            if (edits.applyTo(daemon)) {
                services.forEach(service -> logging(service::reconfigure));
            }
        });
        Registry beans = camel.getRegistry();
        started.push(jobRoutes::stop);
        beans.bind("daemon", daemon);
        beans.bind("pool", SqlEndpoints.dataSource(daemon.pool()));
        beans.bind("faults", new FaultBean(daemon));
        beans.bind("ticks", new Ticks(daemon));
        beans.bind("turns", turns);
        beans.bind("turnThreads", turnThreads);
        beans.bind("engine", engine);
        beans.bind("jobRoutes", jobRoutes);
        beans.bind("pausing", jobRoutes.pausing());
        beans.bind("triggers", new TriggerFolder(daemon));
        beans.bind("watches", watches);
        beans.bind("newFiles", (GenericFileFilter<File>) file -> watches.isNew(file.getFile()));
        beans.bind("staleness", new Staleness(daemon));
        beans.bind("pruning", new Pruning(daemon));
        var notifier = new Notifier(engine);
        started.push(notifier);
        beans.bind("sendAlerts", (Processor) exchange -> notifier.sendDue(daemon));
        engine.addRoutes("daemon");
        engine.addRoutes("triggers");
        jobRoutes.followConfiguration();
        for (String route : CONSUMERS) {
            camel.getRouteController().startRoute(route);
        }
    }

    /** Takes no settings from the environment or the working folder: the configuration file is the only one. */
    private static Main camelMain() {
        var main = new Main();
        main.setDefaultPropertyPlaceholderLocation("false");
        main.setShutdownStrategy(new SimpleMainShutdownStrategy());
        main.configure()
                .withName("tidemark")
                .withAutoConfigurationEnabled(false)
                .withRoutesCollectorEnabled(false)
                .withBasePackageScanEnabled(false)
                .withStreamCachingEnabled(false)
                .withJmxManagementMBeansLevel(ManagementMBeansLevel.RoutesOnly)
                .withShutdownTimeout(3);
        return main;
    }

    private static QuartzComponent quartz() {
        var settings = new Properties();
        // Quartz shares a scheduler among all in the process who give the same name.
        settings.setProperty("org.quartz.scheduler.instanceName", "ticks-" + UUID.randomUUID());
        settings.setProperty("org.quartz.threadPool.threadCount", "1");
        settings.setProperty("org.quartz.jobStore.class", "org.quartz.simpl.RAMJobStore");
        var quartz = new QuartzComponent();
        quartz.setProperties(settings);
        quartz.setEnableJmx(false);
        return quartz;
    }

    private void logging(AutoCloseable work) {
        try {
            work.close();
        } catch (Exception e) {
            daemon.log(String.valueOf(Faults.of(e).getMessage()));
        }
    }

    /** Interrupts the runs, which stay in the queue to be resumed, and stops everything. From any thread. */
    @Override
    public synchronized void close() {
        while (!started.isEmpty()) {
            logging(started.pop());
        }
    }
}
