package dev.tidemark.load.snapshot;

import dev.tidemark.Failure;
import dev.tidemark.Words;
import dev.tidemark.control.Counts;
import dev.tidemark.control.Deliveries;
import dev.tidemark.control.Event;
import dev.tidemark.database.Column;
import dev.tidemark.database.PostgresSource;
import dev.tidemark.database.Quote;
import dev.tidemark.load.LoadRun;
import dev.tidemark.load.Piece;
import dev.tidemark.load.snapshot.SnapshotKind.Dating;
import dev.tidemark.load.snapshot.backup.Tags;
import dev.tidemark.transfer.Rows;
import dev.tidemark.transfer.Stage;
import dev.tidemark.transfer.Target;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Appends one posting: the source's rows as they are now. */
final class Capture implements Piece {
    private static final int ROWS_WORTH_ANALYZING = 10_000;

    private final SnapshotLoad load;
    private final LoadRun run;
    private final Postings postings;
    private final PostingTable table;
    private final Rows rows;
    private final Target target;
    private final Instant now;
    private final LocalDate today;
    private final LocalDate date;

    /** Prepares the target. */
    Capture(SnapshotLoad load, LoadRun run) {
        this.load = load;
        this.run = run;
        this.postings = load.postings(run);
        this.table = PostingTable.look(load, run);
        this.rows = withoutTags(load, load.selection().rows(run.source(), run.properties()));
        this.target = table.prepare(rows.columns());
        this.now = run.now().truncatedTo(ChronoUnit.MICROS);
        this.today = LocalDate.ofInstant(now, run.context().config().zone());
        this.date = load.dating() == Dating.CAPTURE && !run.context().dateGiven()
                ? today
                : run.context().date();
    }

    /** A source that another load fills has Tidemark's own columns, which make way for the posting's. */
    private static Rows withoutTags(SnapshotLoad load, Rows rows) {
        List<Column> own = rows.columns().stream()
                .filter(column -> !TagNames.STANDARD.all().contains(column.name())
                        && !column.name().equals(PostingViews.IS_LATEST))
                .toList();
        List<String> names = Column.names(own);
        for (String tag : load.tagNames().all()) {
            if (names.contains(tag)) {
                throw new Failure(
                        "the source gives the column " + Quote.name(tag)
                                + ", which tm_columns says that Tidemark fills. Nothing was changed. Leave it out of the query.");
            }
        }
        if (own.isEmpty()) {
            throw new Failure("the source gives no column to keep. Nothing was changed.");
        }
        return own.size() == rows.columns().size()
                ? rows
                : new Rows(rows.source(), "select " + Quote.names(names) + " from " + rows.from(), own, List.of());
    }

    @Override
    public String describe() {
        return "a posting for " + date;
    }

    @Override
    public Counts apply() {
        Optional<Backups> backups = load.backups(run);
        Optional<Instant> lastInFolder = backups.flatMap(those -> those.makeWayForLostPostings(date));
        Tags tags = new Tags(date, postedAt(lastInFolder), Deliveries.nextRunId(run.warehouse()));
        Optional<Posting> before = postings.newestUnskipped();
        List<LocalDate> missed = missedSinceLastPosting();

        long count = target.append(table.tags().tag(inPostgres(), tags));
        target.buildIndexes();
        if (before.isPresent() && count >= ROWS_WORTH_ANALYZING) {
            // Else the planner takes tonight's date for one row: a posting is too small a share to wake autovacuum.
            run.warehouse()
                    .execute("analyze (skip_locked) " + target.sql() + " ("
                            + Quote.names(load.tagNames().all()) + ")");
        }
        Posting posting = Posting.of(tags, count);
        postings.record(posting, run.attemptKey());

        log(posting, before, missed);
        return Counts.appended(count);
    }

    /** The last capture of a date must be its latest, even after the clock was set back. */
    private Instant postedAt(Optional<Instant> lastInFolder) {
        return Stream.concat(
                        postings.newestOn(date).map(last -> last.tags().postedAt()).stream(), lastInFolder.stream())
                .map(last -> last.plus(1, ChronoUnit.MICROS))
                .reduce(now, (one, other) -> one.isAfter(other) ? one : other);
    }

    /** The tags are PostgreSQL's SQL, so another engine's rows get them in the warehouse. */
    private Rows inPostgres() {
        return rows.source().isPostgres()
                ? rows
                : Rows.of(new PostgresSource(run.warehouse()), "select * from " + new Stage(target, rows).from("s"));
    }

    private List<LocalDate> missedSinceLastPosting() {
        LocalDate before = date.isAfter(today) ? today : date;
        return postings.lastDate(today)
                .filter(before::isAfter)
                .map(last -> last.plusDays(1)
                        .datesUntil(before)
                        .filter(load.dueDays(run))
                        .toList())
                .orElse(List.of());
    }

    private void log(Posting posting, Optional<Posting> before, List<LocalDate> missed) {
        long id = posting.runId();
        run.event(
                Event.SNAPSHOT_POSTED,
                "posted " + Words.count(posting.rows(), "row") + " for " + date + " as run ID " + id + ".",
                Map.of("run_id", id, "date", date, "rows", posting.rows()));
        before.filter(last -> Calendar.shrank(last.rows(), posting.rows()))
                .ifPresent(last -> run.event(
                        Event.SNAPSHOT_SHRANK,
                        "%s has %s, and the one before had %s. If it is wrong: tidemark skip %s --run-id %s"
                                .formatted(
                                        posting,
                                        Words.count(posting.rows(), "row"),
                                        Words.number(last.rows()),
                                        load.name(),
                                        id),
                        Map.of("run_id", id, "date", date, "rows", posting.rows(), "rows_before", last.rows())));
        if (!missed.isEmpty()) {
            run.event(
                    Event.SNAPSHOT_MISSED,
                    "there is no posting for " + Calendar.spans(missed) + ".",
                    Map.of("days", missed.size(), "first", missed.get(0), "last", missed.get(missed.size() - 1)));
        }
    }
}
