package dev.tidemark.daemon;

import dev.tidemark.database.Session;
import dev.tidemark.job.Faults;
import dev.tidemark.job.Inspector;
import dev.tidemark.load.Definition;
import dev.tidemark.load.Load;
import dev.tidemark.load.LoadStatus;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/**
 * Asks loads for their status, each on a thread and a connection of its own, so that a source or a folder that hangs
 * holds up the page, the metrics and JMX only briefly.
 */
final class Glances {
    /** Prometheus gives a scrape ten seconds. */
    private static final int PATIENCE_SECONDS = 5;

    private static final LoadStatus LATE = LoadStatus.unknown("its state could not be read within " + PATIENCE_SECONDS
            + " seconds. Its source or folder may be out of reach, or its tables locked.");

    private final Daemon daemon;
    /** Questions that were given up on. None is asked again until it has ended, or each request would add a connection. */
    private final Map<String, Future<?>> late = new ConcurrentHashMap<>();

    private final Executor threads = Executors.newCachedThreadPool(work -> {
        var thread = new Thread(work, "tidemark status");
        thread.setDaemon(true);
        return thread;
    });

    Glances(Daemon daemon) {
        this.daemon = daemon;
    }

    LoadStatus at(Load load) {
        String subject = subject(load.definition());
        late.values().removeIf(Future::isDone);
        if (late.containsKey(subject)) {
            return LATE;
        }
        var asked = CompletableFuture.supplyAsync(() -> daemon.pool().ask(warehouse -> ask(load, warehouse)), threads);
        try {
            LoadStatus status = asked.copy()
                    .completeOnTimeout(LATE, PATIENCE_SECONDS, TimeUnit.SECONDS)
                    .join();
            if (!asked.isDone()) {
                late.put(subject, asked);
            }
            return status;
        } catch (CompletionException e) {
            throw Faults.of(e);
        }
    }

    private LoadStatus ask(Load load, Session warehouse) {
        try (var inspector = new Inspector(daemon.setup(), warehouse)) {
            return inspector.status(load);
        }
    }

    /** Loads of one kind on one source hang alike, so the first stands for them all. */
    private static String subject(Definition load) {
        return load.source().map(source -> load.kind() + " of " + source.name()).orElse(load.name());
    }
}
