package dev.tidemark.control;

import dev.tidemark.database.Session;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The runs that daemons owe. An entry stays open until a run of it has succeeded or failed, whoever dies meanwhile. */
public record RunQueue(Session warehouse) {
    public static final String WATCH = "watch";
    public static final String FILE = "file";
    public static final String JMX = "jmx";

    /** What a person asks for: a run of a job or a load or, with {@code from}, a reload. */
    public record Order(String name, Optional<Instant> from, Optional<Instant> before) {
        public static Order run(String name) {
            return new Order(name, Optional.empty(), Optional.empty());
        }
    }

    /**
     * An entry whose turn it is.
     *
     * @param run the latest attempt, which is no longer alive
     * @param ended whether that attempt got as far as recording success or failure
     * @param takeovers how many attempts ended without a word, that one included
     */
    public record Entry(
            long id,
            Order order,
            String trigger,
            @Nullable LocalDate date,
            @Nullable Long run,
            boolean ended,
            int takeovers) {}

    /** How an entry ended. {@code run} is missing when it was refused before one began. */
    public record Outcome(@Nullable Long run, @Nullable String error, long inserted, long updated, long deleted) {}

    /** An open entry that no daemon is working on. */
    public record Waiting(String name, String trigger, Instant queuedAt) {}

    /** Queues an order. One from a file is queued once, however often that file is offered. */
    public void add(Order order, String trigger, @Nullable String file, Instant at) {
        warehouse.execute(
                """
                insert into tidemark.queue (name, trigger, file, queued_at, reload_from, reload_before)
                values (?, ?, ?, ?, ?, ?) on conflict do nothing
                """,
                order.name(),
                trigger,
                file,
                at,
                order.from().orElse(null),
                order.before().orElse(null));
    }

    /** Inside a transaction, until whose end no other daemon can claim an entry of that name. */
    public Optional<Entry> claim(long id, String name) {
        // Three statements, since each must see what was committed before the one above it returned.
        if (!warehouse.test("select pg_try_advisory_xact_lock(1953328387, hashtext(?))", name)
                || !warehouse.test(
                        "select exists (select from tidemark.claimable where id = ? and name = ?)", id, name)) {
            return Optional.empty();
        }
        return warehouse.first(
                """
                select q.reload_from, q.reload_before, q.trigger, q.run_date, q.run, r.state in ('succeeded', 'failed'),
                    q.takeovers + (r.state is not distinct from 'running')::integer
                from tidemark.queue q left join tidemark.run r on r.id = q.run
                where q.id = ? and q.outcome is null for update of q
                """,
                row -> new Entry(
                        id,
                        new Order(
                                name,
                                Optional.ofNullable(row.instantOrNull(1)),
                                Optional.ofNullable(row.instantOrNull(2))),
                        row.text(3),
                        row.orNull(4, LocalDate.class),
                        row.numberOrNull(5),
                        row.flag(6),
                        (int) row.number(7)),
                id);
    }

    public void link(Entry entry, long run) {
        warehouse.execute(
                "update tidemark.queue set run = ?, takeovers = ? where id = ?", run, entry.takeovers(), entry.id());
    }

    /** Closes an entry if its run has ended, and after a good run queues the job that follows, with the same date. */
    public void close(long id, @Nullable String then, Instant at) {
        warehouse.execute("""
                with closed as (
                    update tidemark.queue q set outcome = r.state, error = r.error from tidemark.run r
                    where q.id = ? and q.outcome is null and r.id = q.run and r.state in ('succeeded', 'failed')
                    returning r.state, r.verb, r.run_date)
                insert into tidemark.queue (name, trigger, queued_at, run_date)
                select following, 'then', ?, run_date from closed, cast(? as text) following
                where state = 'succeeded' and verb = 'run' and following is not null
                on conflict do nothing
                """, id, at, then);
    }

    /** Closes an entry that cannot be run. */
    public void refuse(long id, String error) {
        warehouse.execute(
                "update tidemark.queue set outcome = 'failed', error = ? where id = ?", Events.storable(error), id);
    }

    public void drop(long id) {
        warehouse.execute("delete from tidemark.queue where id = ?", id);
    }

    /** Closes the entries of jobs and loads that are gone from the configuration. */
    public void refuseAll(Collection<String> names) {
        warehouse.execute("""
                update tidemark.queue set outcome = 'failed', error = name || ' is no longer in the configuration.'
                where name = any (?::text[]) and outcome is null and not tidemark.is_alive(run)
                """, names);
    }

    public boolean has(String file) {
        return warehouse.test("select exists (select from tidemark.queue where file = ?)", file);
    }

    public Optional<Outcome> outcome(String file) {
        return warehouse.first(
                """
                select q.run, q.error, r.rows_inserted, r.rows_updated, r.rows_deleted
                from tidemark.queue q left join tidemark.runs r on r.id = q.run where q.file = ? and q.outcome is not null
                """,
                row -> new Outcome(row.numberOrNull(1), row.textOrNull(2), row.number(3), row.number(4), row.number(5)),
                file);
    }

    /** Has a trigger file moved on, by one daemon at a time. */
    public void answer(String file, Runnable move) {
        warehouse.transaction(() -> {
            warehouse.execute("select pg_advisory_xact_lock(1953328388, 0)");
            move.run();
            warehouse.execute("update tidemark.queue set answered = true where file = ?", file);
        });
    }

    public List<Waiting> waiting(Collection<String> names) {
        return warehouse.list("""
                select name, trigger, queued_at from tidemark.queue
                where name = any (?::text[]) and outcome is null and (run is null or not tidemark.is_alive(run)) order by id
                """, row -> new Waiting(row.text(1), row.text(2), row.instant(3)), names);
    }
}
