package dev.tidemark.route;

import dev.tidemark.job.Request;
import dev.tidemark.job.Run;
import dev.tidemark.job.RunReport;
import dev.tidemark.job.Setup;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * The engine of one command. Starting Camel and making the first connection are most of a short run's time, and neither
 * needs the other, so Camel starts on a thread of its own.
 */
public final class CommandEngine implements AutoCloseable {
    private final Setup setup;
    private final CompletableFuture<Engine> engine;
    private boolean alertsOwed;

    public CommandEngine(Setup setup) {
        this.setup = setup;
        this.engine = CompletableFuture.supplyAsync(() -> new Engine(setup), start -> new Thread(start).start());
    }

    public RunReport run(Request request) {
        alertsOwed |= !request.isPreview() && !setup.receivers().isEmpty();
        try (Run run = Run.begin(setup, request)) {
            try {
                return engine.join().serve(run);
            } catch (CompletionException e) {
                run.failed(e);
                return run.finish();
            }
        }
    }

    /** Alerts go out last, so that neither a later job nor the report waits for a receiver. */
    @Override
    public void close() {
        engine.thenAccept(started -> {
                    try (started) {
                        if (alertsOwed) {
                            Notifier.sendWaiting(setup, started);
                        }
                    }
                })
                .exceptionally(neverStarted -> null)
                .join();
    }
}
