package dev.tidemark.job;

import dev.tidemark.control.Lapses;
import dev.tidemark.control.Overrides;
import dev.tidemark.control.RunQueue;
import dev.tidemark.control.Schedules;
import dev.tidemark.database.Session;
import dev.tidemark.load.Load;
import dev.tidemark.load.LoadStatus;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where everything stands: what {@code status}, the page and the MBeans show. It reads no history but the last run. */
public record Overview(
        List<JobView> jobs, List<LoadView> loads, List<Overrides.Listed> overrides, List<RunQueue.Waiting> queued) {
    /** The last run of a job, or the last step that ran a load. */
    public record Last(
            long run,
            String state,
            Instant startedAt,
            @Nullable Instant endedAt,
            long rowsWritten,
            @Nullable String error) {}

    /** A job. Its next tick is in the past while one is owed, as when no daemon runs, and it has none while paused. */
    public record JobView(
            String name,
            @Nullable Last last,
            List<String> schedule,
            boolean paused,
            @Nullable Instant nextTick,
            @Nullable String agent) {}

    /**
     * One load.
     *
     * @param state the worst that applies: running, failed, interrupted, stale, incomplete, new or ok
     * @param succeededAt when its last good run ended
     */
    public record LoadView(
            String name,
            String kind,
            List<String> targets,
            String state,
            boolean stale,
            @Nullable Instant succeededAt,
            @Nullable Last last,
            String position,
            long backlog,
            String waiting,
            @Nullable String incomplete,
            List<String> notes,
            Map<String, Object> figures) {
        /** If not, its backlog and whether it is incomplete are unknown too, and its notes say why. */
        public boolean wasInspected() {
            return !position.equals(LoadStatus.UNKNOWN);
        }
    }

    // Given = in place of BETWEEN, the planner may walk the primary key, through every later run of every other job.
    private static final String LAST_RUNS = """
            select wanted, r.id, r.state, r.started_at, r.ended_at, r.rows_inserted + r.rows_updated + r.rows_deleted, r.error
            from unnest(?::text[]) wanted, lateral (select id from tidemark.run
                    where name between wanted and wanted and verb = 'run' order by name desc, id desc limit 1) last,
                lateral (select * from tidemark.runs where id = last.id offset 0) r
            """;
    private static final String LAST_STEPS = """
            select wanted, s.run,
                tidemark.state(s.state, s.run),
                s.started_at, s.ended_at, s.rows_inserted + s.rows_updated + s.rows_deleted, s.error
            from unnest(?::text[]) wanted, lateral (select * from tidemark.run_step
                where load = wanted and verb between 'run' and 'run' and state <> 'skipped'
                order by verb desc, id desc limit 1) s
            """;

    /** Of those jobs and loads. {@code statuses} asks a load's kind, as {@link Inspector#status} does. */
    public static Overview read(
            Setup setup,
            Session warehouse,
            Collection<Job> jobs,
            Collection<Load> loads,
            Function<Load, LoadStatus> statuses) {
        List<String> jobNames = jobs.stream().map(Job::name).toList();
        List<String> loadNames = loads.stream().map(Load::name).toList();
        Map<String, Last> runs = last(warehouse, LAST_RUNS, jobNames);
        Map<String, Last> steps = last(warehouse, LAST_STEPS, loadNames);
        Map<String, Instant> fresh = warehouse.map(
                "select load, succeeded_at from tidemark.freshness", row -> row.text(1), row -> row.instant(2));
        var schedules = new Schedules(warehouse);
        Set<String> paused = schedules.paused();
        Map<String, Schedules.Declared> declared = schedules.declared();
        Map<String, Lapses.Lapse> lapses = new Lapses(warehouse).read();
        Instant now = setup.clock().instant();
        List<JobView> jobViews = jobs.stream()
                .map(job -> view(job, runs.get(job.name()), paused.contains(job.name()), declared.get(job.name()), now))
                .toList();
        List<LoadView> loadViews = loads.stream()
                .map(load -> view(
                        load,
                        statuses.apply(load),
                        steps.get(load.name()),
                        fresh.get(load.name()),
                        lapses.get(load.name()),
                        now))
                .toList();
        List<String> names =
                Stream.concat(jobNames.stream(), loadNames.stream()).toList();
        return new Overview(
                jobViews, loadViews, new Overrides(warehouse).list(null, true), new RunQueue(warehouse).waiting(names));
    }

    private static Map<String, Last> last(Session warehouse, String sql, List<String> names) {
        return warehouse.map(
                sql,
                row -> row.text(1),
                row -> new Last(
                        row.number(2),
                        row.text(3),
                        row.instant(4),
                        row.instantOrNull(5),
                        row.number(6),
                        row.textOrNull(7)),
                names);
    }

    private static JobView view(
            Job job, @Nullable Last last, boolean paused, Schedules.@Nullable Declared declared, Instant now) {
        Schedule schedule = job.schedule();
        Instant next = declared != null && declared.definition().equals(schedule.definition())
                ? declared.nextTick()
                : schedule.next(now).orElse(null);
        return new JobView(
                job.name(),
                last,
                schedule.texts(),
                paused,
                paused ? null : next,
                job.agent().orElse(null));
    }

    private static LoadView view(
            Load load,
            LoadStatus status,
            @Nullable Last last,
            @Nullable Instant succeededAt,
            Lapses.@Nullable Lapse lapse,
            Instant now) {
        Instant since = succeededAt == null && lapse != null ? lapse.since() : succeededAt;
        boolean stale = since != null
                && load.definition()
                        .freshWithin()
                        .map(within -> since.plus(within).isBefore(now))
                        .orElse(false);
        String state;
        if (last != null && !last.state().equals("succeeded")) {
            state = last.state();
        } else {
            state = stale
                    ? "stale"
                    : status.incomplete().isPresent() ? "incomplete" : succeededAt == null ? "new" : "ok";
        }
        return new LoadView(
                load.name(),
                load.definition().kind(),
                load.targets().stream().map(Object::toString).toList(),
                state,
                stale,
                succeededAt,
                last,
                status.position(),
                status.backlog(),
                status.waiting(),
                status.incomplete().orElse(null),
                status.notes(),
                status.figures());
    }
}
