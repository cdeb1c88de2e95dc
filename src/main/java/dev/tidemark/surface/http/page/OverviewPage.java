package dev.tidemark.surface.http.page;

import dev.tidemark.Words;
import dev.tidemark.job.Overview;
import dev.tidemark.load.snapshot.SnapshotLoad;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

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
        List<BackfillBar> backfills,
        List<OverrideRow> overrides,
        List<EventList.Line> events) {

    private static final int BARS = 20;
    private static final int MONTHS = 2;
    private static final int EVENTS = 6;

    /** With more of either, the tables would be pushed out of sight. Each has its own page. */
    private static final int MOST_CONCERNS = 6;

    private static final int MOST_CALENDARS = 4;

    record Figure(String label, String value, String aside) {}

    private record Verdict(String state, String headline) {}

    static OverviewPage read(Look look, Optional<String> trouble) {
        Overview overview =
                look.overview(look.setup().jobs().values(), look.setup().loads().values());
        List<Concern> concerns =
                new Concerns(look).ofDaemon(trouble).of(overview).list();
        Map<String, List<RunHistory.Step>> steps =
                look.history().stepsOf(look.setup().loads().keySet(), BARS);
        NightGrid nights = NightGrid.read(look, overview.jobs());
        List<LoadRow> loads = overview.loads().stream()
                .map(load -> LoadRow.of(
                        look, load, Chart.of(steps.getOrDefault(load.name(), List.of()), BARS, look.display())))
                .toList();
        Verdict verdict = verdict(overview, concerns, look.display());
        return new OverviewPage(
                verdict.state(),
                verdict.headline(),
                summary(nights, concerns),
                figures(overview, loads),
                concerns.size() == 1
                        ? List.of(concerns.get(0).untitled())
                        : concerns.stream().limit(MOST_CONCERNS).toList(),
                nights,
                loads,
                Calendar.of(
                        look,
                        look.setup().loads().values().stream()
                                .filter(SnapshotLoad.class::isInstance)
                                .limit(MOST_CALENDARS)
                                .toList(),
                        MONTHS),
                BackfillBar.of(overview.loads(), false),
                overview.overrides().stream()
                        .map(override -> OverrideRow.of(look, override))
                        .toList(),
                EventList.notable(look, EVENTS));
    }

    private static Verdict verdict(Overview overview, List<Concern> concerns, Display display) {
        if (!concerns.isEmpty()) {
            Concern worst = concerns.get(0);
            long alike = concerns.stream()
                    .filter(concern -> concern.state().equals(worst.state()))
                    .count();
            return new Verdict(worst.state(), alike == 1 ? worst.title() : concerns.size() + " things need you");
        }
        List<String> running = running(overview);
        if (!running.isEmpty()) {
            return new Verdict(
                    "running",
                    running.size() == 1 ? running.get(0) + " is running" : running.size() + " jobs are running");
        }
        return lasts(overview)
                .map(Overview.Last::startedAt)
                .max(Comparator.naturalOrder())
                .map(newest -> newest.plus(Duration.ofHours(26)).isAfter(display.now())
                        ? new Verdict("succeeded", "Last night worked")
                        : new Verdict(
                                "new",
                                "Nothing has run since "
                                        + display.moment(newest).brief()))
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
                ? overview.loads().stream()
                        .filter(load -> load.state().equals("running"))
                        .map(Overview.LoadView::name)
                        .toList()
                : jobs;
    }

    private static String summary(NightGrid nights, List<Concern> concerns) {
        if (concerns.size() == 1) {
            String aside = concerns.get(0).aside();
            return (aside.isEmpty() ? "" : StringUtils.capitalize(aside) + ". ") + "Nothing else needs you.";
        }
        if (concerns.isEmpty()) {
            return "Nothing needs you."
                    + naming(nights, "Failed earlier today, and succeeded since", NightGrid.JobRow::recoveredToday)
                    + naming(nights, "Not run yet", job -> job.last().isEmpty());
        }
        long failures = concerns.stream().filter(Concern::isFailure).count();
        long warnings = concerns.size() - failures;
        return (failures == 0 ? "No failure" : Words.count(failures, "failure"))
                + (warnings == 0 ? "." : (failures == 0 ? ", but " : " and ") + Words.count(warnings, "warning") + ".")
                + (concerns.size() > MOST_CONCERNS
                        ? " The first " + MOST_CONCERNS + " are here, and all are in the tables below."
                        : "");
    }

    private static String naming(NightGrid nights, String words, Predicate<NightGrid.JobRow> which) {
        List<String> names =
                nights.jobs().stream().filter(which).map(NightGrid.JobRow::name).toList();
        return names.isEmpty()
                ? ""
                : " " + words + ": " + (names.size() > 3 ? Words.count(names.size(), "job") : String.join(", ", names))
                        + ".";
    }

    private static List<Figure> figures(Overview overview, List<LoadRow> loads) {
        long good = loads.stream()
                .filter(load -> List.of("ok", "running", "backfilling").contains(load.state()))
                .count();
        long written = overview.loads().stream()
                .map(Overview.LoadView::last)
                .filter(Objects::nonNull)
                .mapToLong(Overview.Last::rowsWritten)
                .sum();
        return List.of(
                new Figure(
                        "Loads in order",
                        String.valueOf(good),
                        "of " + overview.loads().size()),
                new Figure("Rows in their last runs", Words.number(written), ""));
    }
}
