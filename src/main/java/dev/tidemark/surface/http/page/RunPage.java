package dev.tidemark.surface.http.page;

import dev.tidemark.Misuse;
import dev.tidemark.Words;
import dev.tidemark.control.Runs;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;

/**
 * One run: what went wrong and what to type, then its steps along a time line.
 *
 * @param resumes the number of the run that it carried on, or empty
 * @param later the number of a later run of the same name, when this one failed and that one is what counts
 */
record RunPage(
        RunList.Line run,
        String date,
        String written,
        String resumes,
        String later,
        List<Suggestions.Advice> advice,
        List<StepLine> steps,
        List<EventList.Line> events) {

    record StepLine(
            String name,
            String link,
            String state,
            String x,
            String width,
            String took,
            long batches,
            RowCounts rows,
            String error) {}

    static RunPage read(Look look, long id) {
        RunHistory.Run run = look.history()
                .run(id)
                .orElseThrow(() -> new Misuse("There is no run " + id + ". Runs older than keep_history are pruned."));
        List<RunHistory.Step> steps = look.history().stepsIn(List.of(id));
        Instant end = run.startedAt().plus(look.display().took(run.state(), run.startedAt(), run.endedAt()));
        for (RunHistory.Step step : steps) {
            Instant seen = Objects.requireNonNullElse(step.endedAt(), step.startedAt());
            end = seen.isAfter(end) ? seen : end;
        }
        Duration whole = Duration.between(run.startedAt(), end);
        long last = new Runs(look.warehouse())
                .last(run.name())
                .map(Runs.Earlier::id)
                .orElse(id);
        return new RunPage(
                RunList.Line.of(look, run),
                run.date().toString(),
                Words.number(run.rows().written()),
                Objects.toString(run.resumes(), ""),
                last > id && Concerns.isBad(run.state()) ? String.valueOf(last) : "",
                new Concerns(look).ofRun(run, last == id),
                steps.stream()
                        .map(step -> line(look, step, run.startedAt(), whole))
                        .toList(),
                EventList.ofRun(look, run, end));
    }

    private static StepLine line(Look look, RunHistory.Step step, Instant start, Duration whole) {
        Duration took = look.display().took(step.state(), step.startedAt(), step.endedAt());
        double length = (double) whole.toNanos();
        double width = Math.max((double) took.toNanos(), length / 150);
        double offset =
                Math.min((double) Duration.between(start, step.startedAt()).toNanos(), length - width);
        return new StepLine(
                step.name(),
                step.load() == null ? "" : look.link(step.load()),
                step.state(),
                Display.percent(Math.max(0, offset), length),
                Display.percent(width, length),
                Display.span(took),
                step.batches(),
                RowCounts.of(step.rows()),
                Display.message(step.error()));
    }
}
