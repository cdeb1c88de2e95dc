package dev.tidemark.surface.http.page;

import dev.tidemark.Words;
import dev.tidemark.job.Job;
import dev.tidemark.job.Overview;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Jobs by night: a row for each job, and a cell for each date that its runs can carry. */
record NightGrid(List<Column> columns, List<JobRow> jobs) {
    private static final int NIGHTS = 28;

    record Column(String month, int day, String kind) {}

    record Cell(String state, String title, String link) {}

    record JobRow(
            String name,
            String link,
            String schedule,
            List<Cell> cells,
            String state,
            String lastLink,
            Optional<Display.Moment> last,
            String took,
            boolean paused,
            Optional<Display.Moment> next) {

        boolean recoveredToday() {
            return cells.get(cells.size() - 1).state().equals("recovered");
        }
    }

    static NightGrid read(Look look, List<Overview.JobView> jobs) {
        LocalDate today = look.display().today();
        List<LocalDate> dates =
                today.minusDays(NIGHTS - 1).datesUntil(today.plusDays(1)).toList();
        Map<String, Map<LocalDate, RunHistory.Night>> nights =
                look.history().nights(jobs.stream().map(Overview.JobView::name).toList(), dates).stream()
                        .collect(Collectors.groupingBy(
                                RunHistory.Night::job, Collectors.toMap(RunHistory.Night::date, night -> night)));
        return new NightGrid(
                dates.stream().map(date -> column(date, dates.get(0), today)).toList(),
                jobs.stream()
                        .map(job -> row(
                                look,
                                job,
                                dates.stream()
                                        .map(date -> cell(
                                                date,
                                                nights.getOrDefault(job.name(), Map.of())
                                                        .get(date)))
                                        .toList()))
                        .toList());
    }

    private static Column column(LocalDate date, LocalDate first, LocalDate today) {
        // The first column names its month unless the next month's name would run into it.
        boolean named = date.getDayOfMonth() == 1
                || (date.equals(first) && date.plusDays(1).getDayOfMonth() > 1);
        boolean weekend = date.getDayOfWeek().compareTo(DayOfWeek.SATURDAY) >= 0;
        return new Column(
                named ? Display.format("MMM", date) : "",
                date.getDayOfMonth(),
                date.equals(today) ? "today" : weekend ? "weekend" : "weekday");
    }

    private static Cell cell(LocalDate date, RunHistory.@Nullable Night night) {
        String day = Display.format("EEE d MMM", date);
        if (night == null) {
            return new Cell("none", day + ": no run", "");
        }
        if (night.failures() == 0) {
            return new Cell(night.state(), day + ": " + night.state(), Display.runLink(night.run()));
        }
        String more = night.failures() == RunHistory.MOST_FAILURES ? " or more" : "";
        return new Cell(
                night.state().equals("succeeded") ? "recovered" : night.state(),
                day + ": " + night.state() + " after " + Words.count(night.failures(), "failed run") + more,
                Display.jobLink(night.job()) + "?date=" + date);
    }

    private static JobRow row(Look look, Overview.JobView view, List<Cell> cells) {
        Job job = look.setup().job(view.name());
        Display display = look.display();
        Optional<Overview.Last> last = Optional.ofNullable(view.last());
        return new JobRow(
                job.name(),
                Display.jobLink(job.name()),
                schedule(look, job),
                cells,
                last.map(Overview.Last::state).orElse("new"),
                last.map(run -> Display.runLink(run.run())).orElse(""),
                last.map(run -> display.moment(run.startedAt())),
                last.map(run -> Display.span(display.took(run.state(), run.startedAt(), run.endedAt())))
                        .orElse(""),
                view.paused(),
                Optional.ofNullable(view.nextTick()).map(display::moment));
    }

    private static String schedule(Look look, Job job) {
        if (!job.schedule().isEmpty()) {
            return String.join(", ", job.schedule().texts());
        }
        return look.setup().jobs().values().stream()
                .filter(earlier -> earlier.then().filter(job.name()::equals).isPresent())
                .map(earlier -> "after " + earlier.name())
                .findFirst()
                .orElse(job.watch() ? "when a file lands" : "by hand");
    }
}
