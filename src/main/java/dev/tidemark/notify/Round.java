package dev.tidemark.notify;

import dev.tidemark.Console;
import dev.tidemark.Words;
import dev.tidemark.control.Events;
import dev.tidemark.control.Fingerprint;
import dev.tidemark.control.Locks;
import dev.tidemark.database.Session;
import java.time.Clock;
import java.time.ZoneId;
import java.util.Optional;

/** One turn at sending a receiver its alerts: the body of the exchange in {@code routes/notify.yaml}. */
public final class Round {
    private final Session warehouse;
    private final Receiver receiver;
    private final Clock clock;
    private final ZoneId zone;
    private final Console console;
    private Optional<Events.Logged> current = Optional.empty();
    private boolean over;

    /** The session is this round's own: the receiver's lock ends with it. */
    public Round(Session warehouse, Receiver receiver, Clock clock, ZoneId zone, Console console) {
        this.warehouse = warehouse;
        this.receiver = receiver;
        this.clock = clock;
        this.zone = zone;
        this.console = console;
    }

    /** False when another process is sending to this receiver, and so takes these alerts too. */
    public boolean lock() {
        return Locks.tryTake(warehouse, "notify " + Fingerprint.of(receiver.channel.identity()));
    }

    public Session warehouse() {
        return warehouse;
    }

    public Receiver receiver() {
        return receiver;
    }

    /** Moves on to the oldest alert that is left. One that was refused is passed over until its own next try. */
    public Optional<Events.Logged> next() {
        current = over || Thread.currentThread().isInterrupted()
                ? Optional.empty()
                : warehouse.first("""
                        select a.* from unnest(?::text[]) wanted, lateral (
                            select id, at, name, level, job, load, message, detail::text from tidemark.alert
                            where filter = wanted and (not refused or due_at <= ?) order by id limit 1) a
                        order by id limit 1
                        """, Events.Logged::read, receiver.filterIds(), clock.instant());
        return current;
    }

    public void send() {
        receiver.channel.send(current.orElseThrow(), zone);
    }

    /** Notes why, and waits longer each time: from 2 seconds to a minute, or to an hour for a message that was refused. */
    public void postpone(Undelivered why) {
        over = !why.isRefused();
        warehouse.execute(
                """
                update tidemark.alert set attempts = attempts + 1, error = ?, refused = ?,
                    due_at = ?::timestamptz + least(2 << least(attempts, 16), ?) * interval '1 second'
                where id = ? and filter = any (?)
                """,
                why.getMessage(),
                why.isRefused(),
                clock.instant(),
                why.isRefused() ? 3600 : 60,
                current.orElseThrow().id(),
                receiver.filterIds());
        console.line(receiver + ": " + why.getMessage() + ". Tidemark keeps "
                + Words.count(new Outbox(warehouse).backlog(receiver).alerts(), "alert")
                + " for it, which the daemon or the next run sends.");
    }
}
