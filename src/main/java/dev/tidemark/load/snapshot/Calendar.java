package dev.tidemark.load.snapshot;

import dev.tidemark.load.LoadRun;
import dev.tidemark.load.snapshot.SnapshotDay.State;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Which dates have a posting and which were missed. It reads the ledger, never the target. */
final class Calendar {
    private static final int MOST_SPANS = 12;

    private static final String DATES = """
            select distinct on (snapshot_date) snapshot_date, count(*) over (partition by snapshot_date), skipped, run_id,
                row_count, lag(row_count) over (partition by skipped order by posted_at, run_id)
            from tidemark.posting join tidemark.delivery using (target, run_id)
            where target = ? order by snapshot_date, skipped, posted_at desc
            """;

    private final NavigableMap<LocalDate, SnapshotDay> posted = new TreeMap<>();
    private final Predicate<LocalDate> due;
    private final LocalDate today;

    Calendar(SnapshotLoad load, LoadRun run) {
        this.due = load.dueDays(run);
        this.today = LocalDate.ofInstant(run.now(), run.context().config().zone());
        run.warehouse()
                .list(
                        DATES,
                        row -> row.flag(3)
                                ? new SnapshotDay(row.date(1), State.SKIPPED, row.number(2), null, 0)
                                : new SnapshotDay(
                                        row.date(1),
                                        shrank(row.number(6), row.number(5)) ? State.SHRANK : State.POSTED,
                                        row.number(2),
                                        row.number(4),
                                        row.number(5)),
                        load.target().toString())
                .forEach(day -> posted.put(day.date(), day));
    }

    static boolean shrank(long rowsBefore, long rows) {
        return 2 * rows < rowsBefore;
    }

    SnapshotDay day(LocalDate date) {
        SnapshotDay day = posted.get(date);
        if (day != null) {
            return day;
        }
        boolean missed = posted.lowerKey(date) != null && date.isBefore(today) && due.test(date);
        return new SnapshotDay(date, missed ? State.MISSED : State.NOT_DUE, 0, null, 0);
    }

    /** The dates in that state, oldest first. */
    List<LocalDate> dates(State state) {
        if (posted.isEmpty()) {
            return List.of();
        }
        LocalDate first = posted.firstKey();
        return (state == State.MISSED && first.isBefore(today) ? first.datesUntil(today) : posted.keySet().stream())
                .filter(date -> day(date).state() == state)
                .toList();
    }

    long postings() {
        return posted.values().stream().mapToLong(SnapshotDay::postings).sum();
    }

    /** Sorted dates in words, the newest if there are many: {@code 2024-09-01, 2024-09-03 to 2024-09-05}. */
    static String spans(List<LocalDate> dates) {
        List<String> spans = new ArrayList<>();
        for (int first = 0, last = 0; first < dates.size(); first = ++last) {
            while (last + 1 < dates.size()
                    && dates.get(last + 1).equals(dates.get(last).plusDays(1))) {
                last++;
            }
            spans.add(dates.get(first) + (last == first ? "" : (last == first + 1 ? ", " : " to ") + dates.get(last)));
        }
        return (spans.size() > MOST_SPANS ? "..., " : "")
                + String.join(", ", spans.subList(Math.max(0, spans.size() - MOST_SPANS), spans.size()));
    }
}
