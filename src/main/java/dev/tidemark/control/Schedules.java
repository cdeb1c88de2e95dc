package dev.tidemark.control;

import dev.tidemark.database.Session;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Each schedule's next tick, and which jobs are paused. Every daemon goes by these. */
public record Schedules(Session warehouse) {
    public record Declared(
            String job, String definition, @Nullable Instant nextTick) {}

    /** Keeps the tick that a known schedule owes. A new or edited one starts with {@code next}. */
    public void declare(String config, String job, String definition, @Nullable Instant next) {
        warehouse.execute("""
                insert into tidemark.schedule as s (job, config, definition, next_tick) values (?, ?, ?, ?)
                on conflict (job) do update set config = excluded.config, definition = excluded.definition,
                    next_tick = case when s.definition = excluded.definition then s.next_tick else excluded.next_tick end
                """, job, config, definition, next);
    }

    /** Forgets the other schedules of a configuration file, with their ticks that have not begun. */
    public void keepOnly(String config, Collection<String> jobs) {
        warehouse.execute("""
                with gone as (delete from tidemark.schedule where config = ? and job <> all (?::text[]) returning job)
                delete from tidemark.queue q using gone
                where q.name = gone.job and q.trigger = 'schedule' and q.run is null and q.outcome is null
                """, config, jobs);
    }

    /** The schedules that a daemon has read, by job. */
    public Map<String, Declared> declared() {
        return warehouse.map(
                "select job, definition, next_tick from tidemark.schedule",
                row -> row.text(1),
                row -> new Declared(row.text(1), row.text(2), row.instantOrNull(3)));
    }

    /** The jobs with a tick up to that moment which is not yet queued. */
    public List<String> owing(Instant through) {
        return warehouse.list(
                "select job from tidemark.schedule where next_tick <= ? order by next_tick",
                row -> row.text(1),
                through);
    }

    /** Also drops a tick that has not begun. False when the job was paused already. */
    public boolean pause(String job, String by, Instant at) {
        return warehouse.transaction(() -> {
            // First, since it waits for a daemon that is queuing a tick at this moment.
            warehouse.execute("update tidemark.schedule set next_tick = null where job = ?", job);
            warehouse.execute("""
                    delete from tidemark.queue where name = ? and trigger = 'schedule' and run is null and outcome is null
                    """, job);
            return warehouse.execute("""
                    insert into tidemark.pause (job, paused_at, paused_by) values (?, ?, ?) on conflict do nothing
                    """, job, at, by) > 0;
        });
    }

    /** The ticks that fell in the pause are not owed. False when the job was not paused. */
    public boolean resume(String job, @Nullable Instant next) {
        return warehouse.test("""
                with resumed as (delete from tidemark.pause where job = ? returning job),
                    moved as (update tidemark.schedule s set next_tick = ? from resumed where s.job = resumed.job)
                select exists (select from resumed)
                """, job, next);
    }

    public Set<String> paused() {
        return Set.copyOf(warehouse.list("select job from tidemark.pause", row -> row.text(1)));
    }
}
