package dev.tidemark.surface.http.page;

import dev.tidemark.control.Counts;
import dev.tidemark.database.Row;
import dev.tidemark.database.Session;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads the record of runs. Each query goes to the end of one index and stops at a limit, so none slows as history
 * grows. That is why they say {@code between x and x}: given {@code = x}, the planner may walk the primary key instead,
 * through every run of every other job.
 */
public record RunHistory(Session warehouse) {
    /** A night's failures are counted up to here. */
    static final int MOST_FAILURES = 10;

    record Run(
            long id,
            String name,
            boolean isJob,
            String verb,
            String trigger,
            String state,
            LocalDate date,
            Instant startedAt,
            @Nullable Instant endedAt,
            @Nullable Long resumes,
            Counts rows,
            @Nullable String error) {}

    record Step(
            long run,
            String name,
            @Nullable String load,
            String state,
            Instant startedAt,
            @Nullable Instant endedAt,
            long batches,
            Counts rows,
            @Nullable String error) {}

    /** A job on one date: its last run, and how many before that one failed. */
    record Night(String job, LocalDate date, long run, String state, long failures) {}

    private static final String RUN = """
            select r.id, name, is_job, verb, trigger, state, run_date, started_at, ended_at, resumes,
                rows_read, rows_inserted, rows_updated, rows_deleted, error
            from (%s) wanted, lateral (select * from tidemark.runs where id = wanted.id offset 0) r order by r.id desc
            """;

    private static final String STEP = "select run, name, load, tidemark.state(state, run), started_at, ended_at,"
            + " batches, rows_read, rows_inserted, rows_updated, rows_deleted, error from ";

    Optional<Run> run(long id) {
        return runs("select ?::bigint as id", id).stream().findFirst();
    }

    /** Newest first, as are the lists below. */
    List<Run> runs(boolean onlyFailed, long before, int limit) {
        return runs(
                "select id from tidemark.run where id < ? %s order by id desc limit ?"
                        .formatted(onlyFailed ? "and state in ('failed', 'interrupted')" : ""),
                before,
                limit);
    }

    List<Run> runsOf(String name, long before, int limit) {
        return runs("""
                select id from tidemark.run where name >= ? and (name, id) < (?, ?) order by name desc, id desc limit ?
                """, name, name, before, limit);
    }

    List<Run> runsOn(String name, LocalDate date, long before, int limit) {
        return runs("""
                select id from tidemark.run where name = ? and is_job and verb = 'run' and run_date >= ? and (run_date, id) < (?, ?)
                order by run_date desc, id desc limit ?
                """, name, date, date, before, limit);
    }

    private List<Run> runs(String ids, Object... arguments) {
        return warehouse.list(
                RUN.formatted(ids),
                row -> new Run(
                        row.number(1),
                        row.text(2),
                        row.flag(3),
                        row.text(4),
                        row.text(5),
                        row.text(6),
                        row.date(7),
                        row.instant(8),
                        row.instantOrNull(9),
                        row.numberOrNull(10),
                        counts(row, 11),
                        row.textOrNull(15)),
                arguments);
    }

    /** In the order in which they began. */
    List<Step> stepsIn(Collection<Long> runs) {
        return warehouse.list(
                STEP
                        + "unnest(?::bigint[]) wanted, lateral (select * from tidemark.run_step where run = wanted offset 0) s order by id",
                RunHistory::step,
                runs);
    }

    /** The latest steps that ran each load, oldest first. */
    Map<String, List<Step>> stepsOf(Collection<String> loads, int limit) {
        return warehouse.list(STEP + """
                        unnest(?::text[]) wanted, lateral (
                            select * from tidemark.run_step where load = wanted and verb between 'run' and 'run'
                            order by verb desc, id desc limit ?) s
                        order by id
                        """, RunHistory::step, loads, limit).stream()
                .collect(Collectors.groupingBy(step -> String.valueOf(step.load())));
    }

    private static Step step(Row row) throws SQLException {
        return new Step(
                row.number(1),
                row.text(2),
                row.textOrNull(3),
                row.text(4),
                row.instant(5),
                row.instantOrNull(6),
                row.number(7),
                counts(row, 8),
                row.textOrNull(12));
    }

    private static Counts counts(Row row, int first) throws SQLException {
        return new Counts(row.number(first), row.number(first + 1), row.number(first + 2), row.number(first + 3));
    }

    List<Night> nights(Collection<String> jobs, List<LocalDate> dates) {
        return warehouse.list(
                """
                select job, day, last.id, tidemark.state(state, last.id), (select count(*) from (
                    select from tidemark.run
                    where name = job and verb = 'run' and state in ('failed', 'interrupted') and run_date between day and day
                      and id <> last.id
                    order by run_date limit %d) failures)
                from unnest(?::text[]) job, unnest(?::date[]) day, lateral (
                    select id, state from tidemark.run
                    where name = job and is_job and verb = 'run' and run_date between day and day
                    order by run_date desc, id desc limit 1) last
                """.formatted(MOST_FAILURES),
                row -> new Night(row.text(1), row.date(2), row.number(3), row.text(4), row.number(5)),
                jobs,
                dates);
    }

    /** When each job's last good run ended. */
    public Map<String, Instant> lastSuccesses(Collection<String> jobs) {
        return warehouse.map("""
                select job, ended_at from unnest(?::text[]) job, lateral (
                    select ended_at from tidemark.run where name between job and job and verb = 'run' and state = 'succeeded'
                    order by name desc, id desc limit 1) last
                """, row -> row.text(1), row -> row.instant(2), jobs);
    }
}
