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

    public CommandEngine(Setup setup) {
        this.setup = setup;
        this.engine = CompletableFuture.supplyAsync(() -> new Engine(setup), start -> new Thread(start).start());
    }

    public RunReport run(Request request) {
        try (Run run = Run.begin(setup, request)) {
            try {
                return engine.join().serveCommand(run);
            } catch (CompletionException e) {
                run.failed(e);
                return run.finish();
            }
        }
    }

    @Override
    public void close() {
        engine.thenAccept(Engine::close).exceptionally(neverStarted -> null).join();
    }
}
