package dev.tidemark.surface.http.page;

import dev.tidemark.Words;
import dev.tidemark.config.Shape;
import dev.tidemark.job.Inspector;
import dev.tidemark.load.Load;
import dev.tidemark.load.snapshot.SnapshotDay;
import dev.tidemark.load.snapshot.SnapshotLoad;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Which dates of a snapshot load have a posting, over the last few months. Weeks begin on Monday. */
record Calendar(String name, String link, String summary, List<Month> months) {
    record Month(String title, List<Day> days) {}

    record Day(String number, String state, boolean today, String title) {}

    private static final Day BLANK = new Day("", "blank", false, "");

    /** One for each snapshot load among these. */
    static List<Calendar> of(Look look, Collection<Load> loads, int months) {
        YearMonth now = YearMonth.from(look.display().today());
        LocalDate from = now.minusMonths(months - 1).atDay(1);
        List<Calendar> calendars = new ArrayList<>();
        try (var inspector = new Inspector(look.setup(), look.warehouse())) {
            for (Load load : loads) {
                if (load instanceof SnapshotLoad snapshot) {
                    calendars.add(of(
                            load.name(),
                            inspector.look(load, run -> snapshot.calendar(run, from, now.atEndOfMonth())),
                            look.display().today()));
                }
            }
        }
        return calendars;
    }

    private static Calendar of(String name, List<SnapshotDay> days, LocalDate today) {
        long posted = days.stream().filter(day -> day.runId() != null).count();
        long missed = days.stream()
                .filter(day -> day.state() == SnapshotDay.State.MISSED)
                .count();
        return new Calendar(
                name,
                Display.loadLink(name),
                Words.count(posted, "date") + " posted, " + (missed == 0 ? "none" : Words.number(missed)) + " missed",
                days.stream()
                        .collect(Collectors.groupingBy(
                                day -> YearMonth.from(day.date()), TreeMap::new, Collectors.toList()))
                        .values()
                        .stream()
                        .map(month -> month(month, today))
                        .toList());
    }

    private static Month month(List<SnapshotDay> dates, LocalDate today) {
        LocalDate first = dates.get(0).date();
        List<Day> days =
                new ArrayList<>(Collections.nCopies(first.getDayOfWeek().getValue() - 1, BLANK));
        dates.forEach(day -> days.add(new Day(
                String.valueOf(day.date().getDayOfMonth()),
                Shape.word(day.state()),
                day.date().equals(today),
                day.date() + ": " + describe(day))));
        return new Month(Display.format("MMMM uuuu", first), days);
    }

    private static String describe(SnapshotDay day) {
        String posting = Words.count(day.rows(), "row") + ", run ID " + day.runId();
        return switch (day.state()) {
            case POSTED -> posting;
            case SHRANK -> posting + ", under half of the posting before";
            case SKIPPED -> "every posting is skipped";
            case MISSED -> "missed";
            case NOT_DUE -> "no posting is due";
        };
    }
}
