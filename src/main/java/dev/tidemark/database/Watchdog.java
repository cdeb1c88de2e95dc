package dev.tidemark.database;

import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/**
 * Cuts a PostgreSQL connection that has gone silent. No timeout can tell that from a slow query, so this asks the
 * server on another connection: if a session waits for the server while the server waits for it, the path is dead.
 */
final class Watchdog {
    private static final int STRIKES = 2;
    private static final ScheduledThreadPoolExecutor TIMER = timer();

    private static final String SERVER = "coalesce(inet_server_addr()::text || ':' || inet_server_port(), '')";

    private final Duration interval = Duration.ofMillis(Long.getLong("tidemark.probeMillis", 15_000));
    private final Session session;
    private final Supplier<Session> another;
    private final Backend backend;
    private final ScheduledFuture<?> rounds;

    /** Odd while the session is inside a call to its driver. */
    private final AtomicLong crossings = new AtomicLong();

    private long seen;
    private int strikes;
    private volatile boolean silent;

    /** A pooler may stand between, so only the server can say which process a connection has. */
    private record Backend(String server, long pid) {}

    Watchdog(Session session, Supplier<Session> another) {
        this.session = session;
        this.another = another;
        this.backend =
                session.one("select " + SERVER + ", pg_backend_pid()", row -> new Backend(row.text(1), row.number(2)));
        this.rounds = TIMER.scheduleWithFixedDelay(
                this::look, interval.toMillis(), interval.toMillis(), TimeUnit.MILLISECONDS);
    }

    private static ScheduledThreadPoolExecutor timer() {
        var timer = new ScheduledThreadPoolExecutor(2, work -> {
            var thread = new Thread(work, "watchdog");
            thread.setDaemon(true);
            return thread;
        });
        timer.setRemoveOnCancelPolicy(true);
        return timer;
    }

    /** Says whether the session now waits for its server. It is called for every row, so it must stay cheap. */
    void waiting(boolean waits) {
        long count = crossings.getPlain();
        crossings.setOpaque(count + ((count & 1) == (waits ? 1 : 0) ? 2 : 1));
    }

    /** The fault as the operator should hear it. */
    SQLException explain(SQLException fault) {
        return silent ? new SQLException("the connection went silent, and was cut", "08006", fault) : fault;
    }

    void stop() {
        rounds.cancel(false);
    }

    private void look() {
        long now = crossings.getOpaque();
        boolean stuck = now == seen && (now & 1) == 1;
        seen = now;
        if (!session.isOpen()) {
            stop();
        } else if (stuck) {
            probe();
        } else {
            strikes = 0;
        }
    }

    private void probe() {
        try (Session probe = another.get()) {
            probe.limitWaiting(interval.plusSeconds(10));
            strikes = probe.test("select " + SERVER + """
                             = ? and not exists (select from pg_stat_activity
                                where pid = ? and wait_event_type is distinct from 'Client')
                            """, backend.server(), backend.pid()) ? strikes + 1 : 0;
            if (cutIfDead()) {
                // Its locks would otherwise outlast it, until the server's own keepalives noticed.
                probe.execute(
                        "select pg_terminate_backend(pid) from pg_stat_activity where pid = ? and application_name like 'tidemark%'",
                        backend.pid());
            }
        } catch (DatabaseFailure unreachable) {
            strikes = unreachable.state().startsWith("08") ? strikes + 1 : 0;
            cutIfDead();
        }
    }

    private boolean cutIfDead() {
        if (strikes >= STRIKES && crossings.getOpaque() == seen) {
            silent = true;
            session.abort();
        }
        return silent;
    }
}
