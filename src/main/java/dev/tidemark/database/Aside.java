package dev.tidemark.database;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/** Work on another session that goes on while the caller does its own. Closed before it is done, it cuts that session. */
public final class Aside<T> implements AutoCloseable {
    private final Session session;
    private final CompletableFuture<T> result;

    public Aside(Session session, Supplier<T> work) {
        this.session = session;
        this.result = CompletableFuture.supplyAsync(work, start -> new Thread(start, "aside").start());
    }

    public T await() {
        try {
            return result.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    @Override
    public void close() {
        if (!result.isDone()) {
            session.abort();
        }
    }
}
