package dev.tidemark.database;

import dev.tidemark.Failure;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The connections of one run or command. Its steps take turns with them, and all can be cut at once, which is how a
 * timeout or a shutdown stops work that is waiting on a database.
 */
public final class Connections implements AutoCloseable {
    private record Use(Database database, boolean readOnly) {}

    private final Consumer<String> statementLog;
    private final Map<Session, Use> open = new HashMap<>();
    private final Map<Use, Deque<Session>> idle = new HashMap<>();
    private @Nullable Failure cut;

    public Connections(Consumer<String> statementLog) {
        this.statementLog = statementLog;
    }

    public Session take(Database database, boolean readOnly) {
        var use = new Use(database, readOnly);
        synchronized (this) {
            throwIfCut();
            Session waiting = idle(use).poll();
            if (waiting != null) {
                return waiting;
            }
        }
        Session session = database.connect(readOnly, sql -> statementLog.accept(database.name() + ": " + sql.strip()));
        synchronized (this) {
            open.put(session, use);
            throwIfCut();
        }
        return session;
    }

    /** Takes back a session that holds no lock, for the next step to use. */
    public void giveBack(Session session) {
        session.rollback();
        synchronized (this) {
            Use use = open.get(session);
            if (use != null && session.isOpen()) {
                idle(use).push(session);
            }
        }
    }

    private Deque<Session> idle(Use use) {
        return idle.computeIfAbsent(use, unused -> new ArrayDeque<>());
    }

    /** Closes the sessions that nobody is using: after a fault, they may be just as dead. */
    public synchronized void closeIdle() {
        idle.values().forEach(sessions -> sessions.forEach(Session::close));
        idle.clear();
        open.keySet().removeIf(session -> !session.isOpen());
    }

    /** Cuts every connection, from any thread, and refuses new ones with that reason. */
    public synchronized void cut(Failure reason) {
        cut = reason;
        open.keySet().forEach(Session::abort);
    }

    private void throwIfCut() {
        if (cut != null) {
            throw cut;
        }
    }

    @Override
    public synchronized void close() {
        open.keySet().forEach(Session::close);
        open.clear();
        idle.clear();
    }
}
