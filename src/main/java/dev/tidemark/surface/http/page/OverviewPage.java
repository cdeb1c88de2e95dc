package dev.tidemark.surface.http.page;

import dev.tidemark.Words;
import dev.tidemark.job.Overview;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The front page. Its headline answers whether last night worked.
 *
 * @param state of the headline: succeeded, running, warning, failed or new
 */
record OverviewPage(
        String state,
        String headline,
        String summary,
        List<Figure> figures,
        List<Concern> concerns,
        NightGrid nights,
        List<LoadRow> loads,
        List<Calendar> calendars,
        List<Backfill> backfills,
        List<OverrideRow> overrides,
        List<EventList.Line> events) {

    private static final int BARS = 20;
    private static final int MONTHS = 2;
    private static final int EVENTS = 8;

    record Figure(String label, String value, String aside) {}

    private record Verdict(String state, String headline) {}

    static OverviewPage read(Look look, Optional<String> trouble) {
        Overview overview = Overview.read(look.setup(), look.warehouse());
        List<Concern> concerns = new Concerns(look).ofDaemon(trouble).of(overview).list();
        Map<String, List<RunHistory.Step>> steps = look.history().stepsOf(look.setup().loads().keySet(), BARS);
        Verdict verdict = verdict(overview, concerns, look.display());
        return new OverviewPage(
                verdict.state(),
                verdict.headline(),
                summary(overview, concerns),
                figures(look, overview),
                concerns,
                NightGrid.read(look, overview.jobs()),
                overview.loads().stream()
                        .map(load -> LoadRow.of(look, load, Chart.of(steps.getOrDefault(load.name(), List.of()), BARS, look.display())))
                        .toList(),
                Calendar.of(look, look.setup().loads().values(), MONTHS),
                Backfill.of(overview.loads(), false),
                overview.overrides().stream().map(override -> OverrideRow.of(look, override)).toList(),
                EventList.notable(look, EVENTS));
    }

    private static Verdict verdict(Overview overview, List<Concern> concerns, Display display) {
        if (!concerns.isEmpty()) {
            Concern worst = concerns.get(0);
            long alike = concerns.stream().filter(concern -> concern.state().equals(worst.state())).count();
            return new Verdict(worst.state(), alike == 1 ? worst.title() : concerns.size() + " things need you");
        }
        List<String> running = running(overview);
        if (!running.isEmpty()) {
            return new Verdict("running", running.size() == 1 ? running.get(0) + " is running" : running.size() + " jobs are running");
        }
        return lasts(overview)
                .map(Overview.Last::startedAt)
                .max(Comparator.naturalOrder())
                .map(newest -> newest.plus(Duration.ofHours(26)).isAfter(display.now())
                        ? new Verdict("succeeded", "Last night worked")
                        : new Verdict("new", "Nothing has run since " + display.moment(newest).brief()))
                .orElse(new Verdict("new", "Nothing has run yet"));
    }

    private static Stream<Overview.Last> lasts(Overview overview) {
        return Stream.concat(
                        overview.jobs().stream().map(Overview.JobView::last),
                        overview.loads().stream().map(Overview.LoadView::last))
                .filter(Objects::nonNull);
    }

    private static List<String> running(Overview overview) {
        List<String> jobs = overview.jobs().stream()
                .filter(job -> job.last() != null && job.last().state().equals("running"))
                .map(Overview.JobView::name)
                .toList();
        return jobs.isEmpty()
                ? overview.loads().stream().filter(load -> load.state().equals("running")).map(Overview.LoadView::name).toList()
                : jobs;
    }

    private static String summary(Overview overview, List<Concern> concerns) {
        long unrun = overview.jobs().stream().filter(job -> job.last() == null).count();
        String waiting = unrun == 0 ? "" : " " + Words.count(unrun, "job") + (unrun == 1 ? " has" : " have") + " not run yet.";
        if (concerns.isEmpty()) {
            return "Nothing needs you." + waiting;
        }
        long failures = concerns.stream().filter(Concern::isFailure).count();
        long warnings = concerns.size() - failures;
        return (failures == 0 ? "No failure" : Words.count(failures, "failure"))
                + (warnings == 0 ? "" : (failures == 0 ? ", but " : " and ") + Words.count(warnings, "warning")) + "." + waiting;
    }

    private static List<Figure> figures(Look look, Overview overview) {
        long good = overview.loads().stream().filter(load -> load.state().equals("ok") || load.state().equals("running")).count();
        long written = overview.loads().stream()
                .map(Overview.LoadView::last)
                .filter(Objects::nonNull)
                .mapToLong(Overview.Last::rowsWritten)
                .sum();
        return List.of(
                new Figure("Loads in order", String.valueOf(good), "of " + overview.loads().size()),
                new Figure("Rows in their last runs", Words.number(written), ""));
    }
}
