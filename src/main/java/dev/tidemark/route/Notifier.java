package dev.tidemark.route;

import dev.tidemark.Failure;
import dev.tidemark.Words;
import dev.tidemark.daemon.Daemon;
import dev.tidemark.database.Session;
import dev.tidemark.job.Faults;
import dev.tidemark.job.Setup;
import dev.tidemark.notify.Outage;
import dev.tidemark.notify.Outbox;
import dev.tidemark.notify.Receiver;
import dev.tidemark.notify.Round;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Starts rounds of {@code routes/notify.yaml}, each on its own thread and connection, so that none waits for another. */
final class Notifier implements AutoCloseable {
    private static final Duration COMMANDS_PATIENCE = Duration.ofSeconds(30);

    /** A daemon rides out a restart of the warehouse without waking anyone. */
    private static final Duration LONG_OUTAGE = Duration.ofMinutes(2);

    private final Engine engine;

    /** The filters of the receivers that are being sent to. Unlike a receiver, they outlast an edit. */
    private final Set<List<String>> busy = ConcurrentHashMap.newKeySet();

    private final ExecutorService threads = Executors.newCachedThreadPool(work -> {
        var thread = new Thread(work, "tidemark notify");
        thread.setDaemon(true);
        return thread;
    });

    private @Nullable Outage outage;

    Notifier(Engine engine) {
        this.engine = engine;
    }

    /** What a command does last, so that alerts need no daemon: one try at all that waits. It never fails the command. */
    static void sendWaiting(Setup setup, Engine engine) {
        try (var notifier = new Notifier(engine)) {
            try (Session warehouse = setup.databases().warehouse().connect()) {
                notifier.start(setup, warehouse, backlog -> backlog.alerts() > 0);
            } catch (Failure lost) {
                notifier.tell(setup, new Outage(setup.clock().instant()), lost);
            }
            notifier.threads.shutdown();
            if (!notifier.threads.awaitTermination(COMMANDS_PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
                setup.console()
                        .line("notify: after " + Words.span(COMMANDS_PATIENCE)
                                + ", some alerts are left for the daemon or the next run to send.");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** What a daemon does again and again. It does not wait for the rounds that it starts. */
    void sendDue(Daemon daemon) {
        Setup setup = daemon.setup();
        if (setup.receivers().isEmpty() || threads.isShutdown()) {
            return;
        }
        try {
            daemon.pool().use(warehouse -> {
                // A command that read the same file with other variables may have put its own filters in their place.
                new Outbox(warehouse).subscribe(setup.config(), setup.receivers());
                start(setup, warehouse, backlog -> backlog.isDue(daemon.now()));
            });
            outage = null;
        } catch (Failure lost) {
            Outage current = outage == null ? new Outage(daemon.now()) : outage;
            outage = current;
            if (current.hasLasted(LONG_OUTAGE, daemon.now())) {
                tell(setup, current, lost);
            }
            throw lost;
        }
    }

    private void tell(Setup setup, Outage current, Failure why) {
        Instant now = setup.clock().instant();
        for (Receiver receiver : current.takeDue(setup.receivers(), now)) {
            threads.execute(
                    () -> current.tell(receiver, why, now, setup.config().zone(), setup.console()));
        }
    }

    private void start(Setup setup, Session warehouse, Predicate<Outbox.Backlog> wanted) {
        var outbox = new Outbox(warehouse);
        outbox.tidy(setup.config());
        // Read before the backlogs, in which a round that ends meanwhile would still look due.
        List<Receiver> idle = setup.receivers().stream()
                .filter(one -> !busy.contains(one.filterIds()))
                .toList();
        outbox.backlogs(idle).stream()
                .filter(wanted)
                .map(Outbox.Backlog::receiver)
                .forEach(receiver -> {
                    engine.addRoutes("notify");
                    busy.add(receiver.filterIds());
                    threads.execute(() -> send(setup, receiver));
                });
    }

    private void send(Setup setup, Receiver receiver) {
        try (Session warehouse = setup.databases().warehouse().connect()) {
            var round =
                    new Round(warehouse, receiver, setup.clock(), setup.config().zone(), setup.console());
            Exception fault = round.lock() ? engine.send("direct:notify", round).getException() : null;
            if (fault != null) {
                throw Faults.of(fault);
            }
        } catch (RuntimeException e) {
            setup.console()
                    .line(receiver + ": its alerts go on waiting. "
                            + Faults.of(e).getMessage());
        } finally {
            busy.remove(receiver.filterIds());
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
