package dev.tidemark.control;

import dev.tidemark.database.Session;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes the record of runs and their steps. A run is alive while the session that began it holds its lock. */
public record Runs(Session warehouse) {
    /** How a run begins. {@code resumes} is the first attempt of the run that it carries on. */
    public record Start(
            String name,
            boolean isJob,
            String verb,
            String trigger,
            @Nullable Long resumes,
            LocalDate date,
            boolean dateGiven,
            String process,
            Instant at) {}

    /** An earlier run, with the steps that any of its attempts finished. */
    public record Earlier(
            long id, long firstAttempt, String state, LocalDate date, boolean dateGiven, List<String> done) {}

    public long begin(Start start) {
        return warehouse.number(
                """
                with begun as (
                    insert into tidemark.run (name, is_job, verb, trigger, resumes, run_date, date_given, process, started_at)
                    values (?, ?, ?, ?, ?, ?, ?, ?, ?) returning id)
                select id from begun where tidemark.lock_run(id)
                """,
                start.name(),
                start.isJob(),
                start.verb(),
                start.trigger(),
                start.resumes(),
                start.date(),
                start.dateGiven(),
                start.process(),
                start.at());
    }

    /** The last time that a job or a load was run. */
    public Optional<Earlier> last(String name) {
        return earlier("""
                (select id from (values (?)) given (wanted), lateral (select id from tidemark.run
                    where name between wanted and wanted and verb = 'run' order by name desc, id desc limit 1) last)
                """, name);
    }

    public Optional<Earlier> find(long id) {
        return earlier("?", id);
    }

    private Optional<Earlier> earlier(String id, Object argument) {
        return warehouse.first(
                """
                select r.id, first, (select state from tidemark.runs where id = r.id), r.run_date, r.date_given,
                    array(select s.name from tidemark.run a join tidemark.run_step s on s.run = a.id
                        where (a.id = first or a.resumes = first) and s.state = 'succeeded')
                from tidemark.run r, coalesce(r.resumes, r.id) first where r.id = %s
                """.formatted(id),
                row -> new Earlier(row.number(1), row.number(2), row.text(3), row.date(4), row.flag(5), row.texts(6)),
                argument);
    }

    /** Closes the record of a run whose process is gone. From then on that run can commit nothing. */
    public void interrupt(long run, Instant at) {
        warehouse.execute(
                "update tidemark.run set state = 'interrupted', ended_at = ? where id = ? and state = 'running'",
                at,
                run);
    }

    /** Those of the runs whose lock nobody holds. */
    public Set<Long> dead(List<Long> runs) {
        return Set.copyOf(warehouse.list(
                "select run from unnest(?::text[]::bigint[]) run where not tidemark.is_alive(run)",
                row -> row.number(1),
                runs));
    }

    /** Takes a run's lock again on a new session, unless another run has carried it on meanwhile. */
    public boolean regain(long run) {
        return warehouse.test(
                "select exists (select from tidemark.run where id = ? and state = 'running') and tidemark.lock_run(?)",
                run,
                run);
    }

    /** Ends a run that is still its own. Success uses up its overrides. */
    public boolean end(long run, long firstAttempt, @Nullable String error, Instant at) {
        boolean own = warehouse.execute(
                        "update tidemark.run set state = ?, error = ?, ended_at = ? where id = ? and state = 'running'",
                        error == null ? "succeeded" : "failed",
                        error == null ? null : Events.storable(error),
                        at,
                        run)
                > 0;
        if (own && error == null) {
            new Overrides(warehouse).useUp(firstAttempt, run, at);
        }
        return own;
    }

    public long beginStep(long run, String name, String verb, @Nullable String load, Instant at) {
        return warehouse.number("""
                insert into tidemark.run_step (run, name, verb, load, state, started_at) values (?, ?, ?, ?, 'running', ?)
                on conflict (run, name) do update set ended_at = null returning id
                """, run, name, verb, load, at);
    }

    /**
     * Counts a batch, inside its transaction. False when the run has lost its lock or was taken over, and must not
     * commit; the share lock makes a takeover wait for a batch that got past this.
     */
    public boolean countBatch(long step, Counts counts) {
        // A later step may ask the server's counters whether a table has changed, and they would lag by seconds.
        return warehouse
                .first(
                        """
                update tidemark.run_step s set batches = batches + 1, rows_read = rows_read + ?,
                    rows_inserted = rows_inserted + ?, rows_updated = rows_updated + ?, rows_deleted = rows_deleted + ?
                where s.id = ? and tidemark.is_alive(s.run)
                  and exists (select from tidemark.run r where r.id = s.run and r.state = 'running' for share)
                returning s.id, pg_stat_force_next_flush()
                """,
                        row -> row.number(1),
                        counts.read(),
                        counts.inserted(),
                        counts.updated(),
                        counts.deleted(),
                        step)
                .isPresent();
    }

    /** Whether a batch of the step has committed, which a process that lost its connection cannot know otherwise. */
    public boolean hasCommitted(long step) {
        return warehouse.test("select batches > 0 from tidemark.run_step where id = ? for update", step);
    }

    /** Ends a step. A load that was run and succeeded is fresh from now. */
    public void endStep(long step, String state, @Nullable String error, Instant at) {
        warehouse.execute("""
                with ended as (update tidemark.run_step set state = ?, error = ?, ended_at = ? where id = ? returning *)
                insert into tidemark.freshness select load, ended_at from ended where verb = 'run' and state = 'succeeded'
                on conflict (load) do update set succeeded_at = excluded.succeeded_at
                """, state, error == null ? null : Events.storable(error), at, step);
    }
}
