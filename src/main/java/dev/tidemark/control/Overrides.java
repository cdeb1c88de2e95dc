package dev.tidemark.control;

import dev.tidemark.database.Session;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Windows that a job's next run reloads. {@code tidemark.set_override} checks them, whoever sets them. */
public record Overrides(Session warehouse) {
    /** An override that a run has read. */
    public record Waiting(long id, String step, Instant from, Instant before, boolean only, boolean allowShrink) {
        /** From a row of {@code tidemark.overrides} as a {@code sql:} endpoint gives it. */
        public static Waiting of(Map<String, Object> row) {
            return new Waiting(
                    column(row, "id", Long.class),
                    column(row, "step", String.class),
                    Instant.parse(column(row, "from_time", String.class)),
                    Instant.parse(column(row, "before_time", String.class)),
                    column(row, "only_window", Boolean.class),
                    column(row, "allow_shrink", Boolean.class));
        }

        private static <T> T column(Map<String, Object> row, String name, Class<T> type) {
            return type.cast(Objects.requireNonNull(row.get(name)));
        }
    }

    /** What an operator asks for. No {@code step} means every window load of the job. */
    public record Request(
            String job,
            @Nullable String step,
            Instant from,
            @Nullable Instant before,
            boolean only,
            boolean keep,
            boolean allowShrink,
            @Nullable String reason) {}

    public record Listed(
            long id,
            String job,
            String step,
            Instant from,
            Instant before,
            boolean only,
            boolean keep,
            boolean allowShrink,
            String state,
            @Nullable String reason,
            String setBy,
            Instant setAt,
            @Nullable Long usedByRun) {}

    /** Gives the number of overrides set. */
    public long set(Request request, String by) {
        return Declarations.refusing(() -> warehouse.number(
                "select tidemark.set_override(?, ?, ?, ?, ?, ?, ?, ?, ?)",
                request.job(),
                request.from(),
                request.before(),
                request.step(),
                request.only(),
                request.keep(),
                request.allowShrink(),
                request.reason(),
                by));
    }

    /** Gives the number of overrides cleared. */
    public long clear(String job, @Nullable String step) {
        return warehouse.execute("""
                update tidemark.override set state = 'cleared', ended_at = clock_timestamp()
                where state = 'waiting' and job = ? and step = coalesce(?, step)
                """, job, step);
    }

    public List<Listed> list(@Nullable String job, boolean onlyWaiting) {
        return warehouse.list(
                """
                select id, job, step, from_time, before_time, only_window, keep, allow_shrink, state, reason, set_by,
                    set_at, used_by_run
                from tidemark.override where job = coalesce(?, job) and (state = 'waiting' or not ?) order by id
                """,
                row -> new Listed(
                        row.number(1),
                        row.text(2),
                        row.text(3),
                        row.instant(4),
                        row.instant(5),
                        row.flag(6),
                        row.flag(7),
                        row.flag(8),
                        row.text(9),
                        row.textOrNull(10),
                        row.text(11),
                        row.instant(12),
                        row.numberOrNull(13)),
                job,
                onlyWaiting);
    }

    /** Notes, in the batch that loads its window, that a run has applied an override. */
    public void applied(long id, long firstAttempt) {
        warehouse.execute("update tidemark.override set applied_in = ? where id = ?", firstAttempt, id);
    }

    /** Uses up what a run that has succeeded applied, in any of its attempts. A kept override goes on waiting. */
    void useUp(long firstAttempt, long run, Instant at) {
        warehouse.execute("""
                with used as (
                    update tidemark.override set used_by_run = ?, applied_in = null,
                        state = case when keep then state else 'used' end, ended_at = case when not keep then ?::timestamptz end
                    where state = 'waiting' and applied_in = ? returning *)
                insert into tidemark.event (at, name, level, job, load, message, detail)
                select ?, 'override.used', 'info', job, step,
                    format('run %s reloaded [%s, %s), as %s asked.', used_by_run, from_time, before_time, set_by),
                    jsonb_build_object('override', id, 'run', used_by_run, 'kept', keep)
                from used order by id
                """, run, at, firstAttempt, at);
    }
}
