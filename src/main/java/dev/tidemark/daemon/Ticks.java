package dev.tidemark.daemon;

import dev.tidemark.control.RunQueue;
import dev.tidemark.control.Schedules;
import dev.tidemark.job.Job;
import dev.tidemark.job.Setup;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The bean {@code ticks} of {@code routes/daemon.yaml}. */
public final class Ticks {
    /** Quartz may fire a moment before the time. */
    private static final Duration EARLY = Duration.ofMillis(20);

    /** A tick that Quartz has not delivered after this long is owed. */
    private static final Duration GRACE = Duration.ofSeconds(1);

    private final Daemon daemon;
    private @Nullable Setup declared;

    public Ticks(Daemon daemon) {
        this.daemon = daemon;
    }

    /** Tells the warehouse of the schedules: after each reading of the file, and again if it has lost one. */
    @SuppressWarnings("ReferenceEquality") // An edit makes a new Setup.
    public synchronized void declare() {
        Setup setup = daemon.setup();
        String config = setup.config().file().toString();
        List<Job> scheduled = setup.jobs().values().stream()
                .filter(job -> !job.schedule().isEmpty())
                .toList();
        daemon.pool().use(warehouse -> {
            var schedules = new Schedules(warehouse);
            Set<String> known = setup == declared ? schedules.declared().keySet() : Set.of();
            Instant now = daemon.now();
            for (Job job : scheduled) {
                if (!known.contains(job.name())) {
                    schedules.declare(
                            config,
                            job.name(),
                            job.schedule().definition(),
                            job.schedule().next(now).orElse(null));
                }
            }
            if (setup != declared) {
                schedules.keepOnly(config, scheduled.stream().map(Job::name).toList());
                new RunQueue(warehouse).refuseAll(removedBy(setup));
            }
        });
        declared = setup;
    }

    private List<String> removedBy(Setup edited) {
        return Stream.ofNullable(declared)
                .flatMap(earlier -> Stream.concat(earlier.jobs().keySet().stream(), earlier.loads().keySet().stream()))
                .filter(name -> !edited.has(name))
                .toList();
    }

    /** The jobs with a tick that Quartz did not deliver: no daemon ran, the warehouse was down, or the clocks skipped it. */
    public List<String> owed() {
        Map<String, Job> jobs = daemon.setup().jobs();
        return daemon
                .pool()
                .ask(warehouse -> new Schedules(warehouse).owing(daemon.now().minus(GRACE)))
                .stream()
                .filter(name ->
                        jobs.containsKey(name) && !jobs.get(name).schedule().isEmpty())
                .toList();
    }

    /** The arguments of the SQL function {@code tidemark.tick}. */
    @SuppressWarnings("ReferenceEquality")
    public synchronized Map<String, @Nullable String> arguments(String job) {
        if (daemon.setup() != declared) {
            // Quartz came before the sweep, and the warehouse may still hold a tick of the schedule as it was.
            declare();
        }
        Instant at = daemon.now().plus(EARLY);
        Map<String, @Nullable String> arguments = new HashMap<>();
        arguments.put("job", job);
        arguments.put("at", at.toString());
        arguments.put(
                "following",
                Optional.ofNullable(daemon.setup().jobs().get(job))
                        .flatMap(known -> known.schedule().next(at))
                        .map(Instant::toString)
                        .orElse(null));
        return arguments;
    }
}
