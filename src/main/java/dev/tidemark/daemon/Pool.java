package dev.tidemark.daemon;

import dev.tidemark.Failure;
import dev.tidemark.database.Session;
import dev.tidemark.job.Setup;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** The daemon's own connections to the warehouse. They outlast neither a restart of it nor an edited configuration. */
public final class Pool implements AutoCloseable {
    private static final int MOST_IDLE = 2;

    /** Without it, a warehouse that vanishes from the network would hold a statement for a quarter of an hour. */
    private static final int PATIENCE_MILLIS = 60_000;

    private final Supplier<Setup> setup;
    private final Map<Session, Setup> open = new HashMap<>();
    private final Deque<Session> idle = new ArrayDeque<>();
    private boolean closed;

    Pool(Supplier<Setup> setup) {
        this.setup = setup;
    }

    public <T> T ask(Function<Session, T> work) {
        Session session = take();
        try {
            return work.apply(session);
        } finally {
            giveBack(session);
        }
    }

    public void use(Consumer<Session> work) {
        ask(session -> {
            work.accept(session);
            return session;
        });
    }

    @SuppressWarnings("ReferenceEquality") // An edit makes a new Setup.
    public Session take() {
        Setup current = setup.get();
        synchronized (this) {
            if (closed) {
                throw new Failure("the daemon is stopping.");
            }
            if (!idle.isEmpty() && open.get(idle.peek()) == current) {
                return idle.pop();
            }
            dropIdle();
        }
        Session session = current.open();
        synchronized (this) {
            open.put(session, current);
        }
        return session.call("-- set the network timeout", connection -> {
            connection.setNetworkTimeout(Runnable::run, PATIENCE_MILLIS);
            return session;
        });
    }

    public synchronized void giveBack(Session session) {
        if (!session.isOpen()) {
            // What ended this one has most likely ended the others.
            dropIdle();
            drop(session);
        } else if (closed || idle.size() >= MOST_IDLE) {
            drop(session);
        } else {
            idle.push(session);
        }
    }

    private void dropIdle() {
        idle.forEach(this::drop);
        idle.clear();
    }

    private void drop(Session session) {
        open.remove(session);
        session.close();
    }

    /** Also cuts the connections in use, so that nothing waits on a warehouse that does not answer. */
    @Override
    public synchronized void close() {
        closed = true;
        dropIdle();
        open.keySet().forEach(Session::abort);
    }
}
