package dev.tidemark.control;

import dev.tidemark.database.Session;
import java.time.Instant;

/** Deletes old runs, events and closed entries of the queue. No load's progress is kept in any of them. */
public record History(Session warehouse) {
    private static final int PORTION = 2000;

    /** What {@code status} shows and {@code --resume} or a daemon would carry on stays, with all its attempts. */
    private static final String RUNS = """
            delete from tidemark.run where id in (
                select r.id from tidemark.run r
                where r.started_at < ? and coalesce(r.ended_at < ?, not tidemark.is_alive(r.id))
                  and not exists (select from tidemark.run a
                      where (a.id = coalesce(r.resumes, r.id) or a.resumes = coalesce(r.resumes, r.id))
                        and (a.id = (select max(id) from tidemark.run where name = r.name and verb = 'run')
                          or a.id in (select run from tidemark.queue where outcome is null)))
                  and not exists (select from tidemark.run_step s
                      where s.run = r.id and s.id = (select max(id) from tidemark.run_step
                          where load = s.load and verb = 'run' and state <> 'skipped'))
                limit ? for update skip locked)
            """;

    private static final String EVENTS = """
            delete from tidemark.event where id in (
                select id from tidemark.event where at < ? limit ? for update skip locked)
            """;

    /** A trigger file that its daemon has not yet moved on would be run again if its entry went. */
    private static final String ENTRIES = """
            delete from tidemark.queue where id in (
                select id from tidemark.queue where queued_at < ? and outcome is not null and (file is null or answered)
                limit ? for update skip locked)
            """;

    /** Deletes a portion of what ended before that moment, and says whether there may be more. */
    public boolean prune(Instant before) {
        long runs = warehouse.execute(RUNS, before, before, PORTION);
        long events = warehouse.execute(EVENTS, before, PORTION);
        long entries = warehouse.execute(ENTRIES, before, PORTION);
        return runs == PORTION || events == PORTION || entries == PORTION;
    }
}
