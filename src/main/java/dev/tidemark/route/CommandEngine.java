package dev.tidemark.route;

import dev.tidemark.job.Request;
import dev.tidemark.job.Run;
import dev.tidemark.job.RunReport;
import dev.tidemark.job.Setup;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * The engine of one command. Starting Camel is half of a short run's time, and needs neither the
 * configuration nor a connection, so it begins on a thread of its own before the command line is even read.
 */
public final class CommandEngine implements AutoCloseable {
    private final CompletableFuture<Setup> served = new CompletableFuture<>();
    private final CompletableFuture<Engine> engine = CompletableFuture.supplyAsync(
            () -> new Engine(served::join), start -> new Thread(start, "camel start").start());
    private boolean alertsOwed;

    /** Every request of one engine has the same setup. */
    public RunReport run(Setup setup, Request request) {
        served.complete(setup);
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
        CompletableFuture<Void> closed = engine.thenAccept(started -> {
                    try (started) {
                        if (alertsOwed) {
                            Notifier.sendWaiting(served.join(), started);
                        }
                    }
                })
                .exceptionally(neverStarted -> null);
        // A command that was refused before its first request need not wait for Camel to start and stop.
        if (served.isDone()) {
            closed.join();
        }
    }
}
