package dev.tidemark.surface.http.page;

import dev.tidemark.database.Database;
import dev.tidemark.job.Job;
import dev.tidemark.job.Overview;
import dev.tidemark.load.Load;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** One load: where it stands, the rows of each run, and what its kind has to show. */
record LoadPage(
        LoadRow load,
        String source,
        List<JobLink> jobs,
        String command,
        List<Concern> concerns,
        List<Calendar> calendars,
        List<BackfillBar> backfills,
        List<OverrideRow> overrides,
        List<StepLine> steps,
        List<EventList.Line> events) {

    private static final int BARS = 60;
    private static final int FEWEST_SLOTS = 20;
    private static final int MONTHS = 4;
    private static final int LINES = 12;

    record JobLink(String label, String link) {}

    record StepLine(
            long run, String link, String state, Display.Moment began, String took, RowCounts rows, String error) {}

    static LoadPage read(Look look, Load load) {
        Overview overview = look.overview(List.of(), List.of(load));
        List<RunHistory.Step> steps =
                look.history().stepsOf(List.of(load.name()), BARS).getOrDefault(load.name(), List.of());
        List<RunHistory.Step> newest = new ArrayList<>(steps);
        Collections.reverse(newest);
        return new LoadPage(
                LoadRow.of(
                        look,
                        overview.loads().get(0),
                        Chart.of(steps, Math.max(FEWEST_SLOTS, steps.size()), look.display())),
                load.definition().source().map(Database::name).orElse(""),
                look.setup().jobsOf(load).stream()
                        .map(Job::name)
                        .map(job -> new JobLink(job, Display.jobLink(job)))
                        .toList(),
                new Suggestions(look.setup()).of("run " + load.name()),
                new Concerns(look).of(overview).list(),
                Calendar.of(look, List.of(load), MONTHS),
                BackfillBar.of(overview.loads(), true),
                overview.overrides().stream()
                        .filter(override -> override.step().equals(load.name()))
                        .map(override -> OverrideRow.of(look, override))
                        .toList(),
                newest.stream()
                        .limit(LINES)
                        .map(step -> line(look.display(), step))
                        .toList(),
                EventList.ofLoad(look, load.name(), LINES));
    }

    private static StepLine line(Display display, RunHistory.Step step) {
        return new StepLine(
                step.run(),
                Display.runLink(step.run()),
                step.state(),
                display.moment(step.startedAt()),
                Display.span(display.took(step.state(), step.startedAt(), step.endedAt())),
                RowCounts.of(step.rows()),
                Display.message(step.error()));
    }
}
