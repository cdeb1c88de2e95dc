package dev.tidemark.surface.http.page;

import dev.tidemark.job.Job;
import dev.tidemark.job.Overview;
import dev.tidemark.job.Step;
import dev.tidemark.load.Task;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * One job: its nights, a grid of its steps by run with each run's length above, and the runs.
 *
 * @param date the one date whose runs are shown, or empty
 */
record JobPage(
        String name,
        String link,
        String state,
        String command,
        String date,
        List<Concern> concerns,
        NightGrid nights,
        String longest,
        List<Length> lengths,
        List<StepRow> steps,
        RunList runs) {

    record Length(String day, String state, String title, String link, String y) {}

    record StepRow(String name, String link, List<NightGrid.Cell> cells) {}

    static JobPage read(Look look, Job job, Query query) {
        Overview overview = look.overview(List.of(job), List.of());
        NightGrid nights = NightGrid.read(look, overview.jobs());
        List<RunHistory.Run> runs = query.date()
                .map(date -> look.history().runsOn(job.name(), date, query.before(), RunList.PAGE))
                .orElseGet(() -> look.history().runsOf(job.name(), query.before(), RunList.PAGE));
        List<RunHistory.Run> drawn = new ArrayList<>(
                runs.stream().filter(run -> run.verb().equals(Task.RUN)).toList());
        Collections.reverse(drawn);
        Duration longest = drawn.stream()
                .map(run -> took(look, run))
                .max(Duration::compareTo)
                .orElse(Duration.ZERO);
        Map<String, Map<Long, RunHistory.Step>> steps =
                look.history().stepsIn(drawn.stream().map(RunHistory.Run::id).toList()).stream()
                        .collect(Collectors.groupingBy(
                                RunHistory.Step::name, Collectors.toMap(RunHistory.Step::run, step -> step)));
        return new JobPage(
                job.name(),
                Display.jobLink(job.name()),
                nights.jobs().get(0).state(),
                new Suggestions(look.setup()).of("run " + job.name()),
                query.date().map(Object::toString).orElse(""),
                new Concerns(look).of(overview).list(),
                nights,
                Display.span(longest),
                drawn.stream().map(run -> length(look, run, longest)).toList(),
                job.steps().stream()
                        .flatMap(Step::leaves)
                        .map(step -> row(look, step.name(), drawn, steps.getOrDefault(step.name(), Map.of())))
                        .toList(),
                RunList.of(look, runs, query));
    }

    private static Duration took(Look look, RunHistory.Run run) {
        return look.display().took(run.state(), run.startedAt(), run.endedAt());
    }

    private static Length length(Look look, RunHistory.Run run, Duration longest) {
        Duration took = took(look, run);
        return new Length(
                String.valueOf(run.date().getDayOfMonth()),
                run.state(),
                look.display().moment(run.startedAt()).brief() + ": " + run.state() + " " + Display.span(took),
                Display.runLink(run.id()),
                Display.percent(0.95 * (double) longest.minus(took).toMillis(), (double) longest.toMillis()));
    }

    private static StepRow row(Look look, String name, List<RunHistory.Run> runs, Map<Long, RunHistory.Step> byRun) {
        List<NightGrid.Cell> cells = new ArrayList<>();
        for (RunHistory.Run run : runs) {
            RunHistory.Step step = byRun.get(run.id());
            String when = look.display().moment(run.startedAt()).brief() + ": ";
            cells.add(
                    step == null
                            ? new NightGrid.Cell("none", when + "not in this run", "")
                            : new NightGrid.Cell(
                                    step.state(), when + step.state() + ", " + step.rows(), Display.runLink(run.id())));
        }
        return new StepRow(name, look.link(name), cells);
    }
}
