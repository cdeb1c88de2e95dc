package dev.tidemark.route;

import dev.tidemark.Failure;
import dev.tidemark.control.Schedules;
import dev.tidemark.daemon.Daemon;
import dev.tidemark.daemon.TriggerFolder;
import dev.tidemark.daemon.Watches;
import dev.tidemark.job.Cron;
import dev.tidemark.job.Job;
import dev.tidemark.job.Setup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.camel.CamelContext;
import org.apache.camel.ServiceStatus;
import org.apache.camel.component.quartz.QuartzComponent;
import org.apache.camel.spi.RouteController;
import org.apache.camel.spi.RoutePolicy;
import org.jspecify.annotations.Nullable;
import org.quartz.Scheduler;

/** Keeps the routes that are made from templates in step with the configuration, and with which jobs are paused. */
public final class JobRoutes {
    private static final String JOB = Pausing.PREFIX;

    private record Wanted(String template, Map<String, Object> parameters) {}

    private final CamelContext camel;
    private final Daemon daemon;
    private final Watches watches;
    private final Runnable applyEdits;
    private final Map<String, Wanted> built = new HashMap<>();
    private @Nullable Setup followed;
    private volatile boolean stopped;

    JobRoutes(CamelContext camel, Daemon daemon, Watches watches, Runnable applyEdits) {
        this.camel = camel;
        this.daemon = daemon;
        this.watches = watches;
        this.applyEdits = applyEdits;
    }

    @SuppressWarnings("ReferenceEquality") // An edit makes a new Setup.
    public synchronized void followConfiguration() throws Exception {
        if (stopped) {
            return;
        }
        applyEdits.run();
        Setup setup = daemon.setup();
        boolean removedByOperator =
                built.keySet().removeIf(id -> camel.getRouteController().getRouteStatus(id) == null);
        if (setup == followed && !removedByOperator) {
            return;
        }
        // A trigger that fires while its route is half built, or half gone, makes Camel build a second endpoint for it.
        Scheduler quartz = camel.getComponent("quartz", QuartzComponent.class).getScheduler();
        quartz.standby();
        try {
            rebuild(wanted(setup));
        } finally {
            quartz.start();
        }
        followed = setup;
    }

    private void rebuild(Map<String, Wanted> wanted) throws Exception {
        for (String id : List.copyOf(built.keySet())) {
            if (!Objects.equals(built.get(id), wanted.get(id))) {
                camel.getRouteController().stopRoute(id);
                camel.removeRoute(id);
                built.remove(id);
            }
        }
        for (Map.Entry<String, Wanted> route : wanted.entrySet()) {
            if (!built.containsKey(route.getKey())) {
                camel.addRouteFromTemplate(
                        route.getKey(),
                        route.getValue().template(),
                        route.getValue().parameters());
                built.put(route.getKey(), route.getValue());
            }
        }
    }

    private Map<String, Wanted> wanted(Setup setup) {
        Map<String, Wanted> wanted = new LinkedHashMap<>();
        for (Job job : setup.jobs().values()) {
            wanted.put(JOB + job.name(), new Wanted("job", Map.of("job", job.name())));
            int number = 0;
            for (Cron cron : job.schedule().crons()) {
                String trigger = job.name() + "." + ++number;
                // Quartz refuses a trigger that will never fire, by the machine's clock.
                if (cron.next(Instant.now(), job.schedule().zone()).isPresent()) {
                    String zone = job.schedule().zone().getId();
                    wanted.put(
                            "tick-" + trigger,
                            new Wanted(
                                    "tick",
                                    Map.of(
                                            "job",
                                            job.name(),
                                            "trigger",
                                            trigger,
                                            "cron",
                                            cron.quartz(),
                                            "zone",
                                            zone)));
                }
            }
        }
        setup.daemon().triggers().ifPresent(folder -> {
            wanted.put("triggers", new Wanted("triggers", Map.of("folder", created(folder))));
            wanted.put(
                    "triggers-queued",
                    new Wanted("triggers-queued", Map.of("folder", created(folder.resolve(TriggerFolder.QUEUED)))));
        });
        watches.folders()
                .forEach((name, folder) ->
                        wanted.put("watch-" + name, new Wanted("watch", Map.of("folder", created(folder)))));
        return wanted;
    }

    /** A folder that cannot be made must not stop the schedules. Its route goes on reporting that it is missing. */
    private String created(Path folder) {
        try {
            Files.createDirectories(folder);
        } catch (IOException e) {
            daemon.stumbled(new Failure("the folder " + folder + " cannot be made: " + e, e));
        }
        return Folders.inUri(folder);
    }

    /** Stops the routes of paused jobs and starts the others, whichever command or daemon paused or resumed them. */
    public synchronized void followPauses() throws Exception {
        Set<String> paused = daemon.pool().ask(warehouse -> new Schedules(warehouse).paused());
        RouteController routes = camel.getRouteController();
        for (String job : daemon.setup().jobs().keySet()) {
            ServiceStatus status = routes.getRouteStatus(JOB + job);
            if (stopped || status == null) {
                continue;
            }
            if (status.isStarted() && paused.contains(job)) {
                routes.stopRoute(JOB + job);
                daemon.log(job + " is paused.");
            } else if ((status.isStopped() || status.isSuspended()) && !paused.contains(job)) {
                routes.startRoute(JOB + job);
                daemon.log(job + " is resumed.");
            }
        }
    }

    /** Makes what an operator does to a job's route hold for every daemon. */
    RoutePolicy pausing() {
        return new Pausing(daemon, () -> stopped || Thread.holdsLock(this));
    }

    /** From now on no route is added or started, and one that stops is not a pause. */
    void stop() {
        stopped = true;
    }
}
