package dev.tidemark.load.snapshot;

import dev.tidemark.Failure;
import dev.tidemark.control.Event;
import dev.tidemark.database.Catalog;
import dev.tidemark.database.Column;
import dev.tidemark.database.Quote;
import dev.tidemark.database.Session;
import dev.tidemark.database.TableName;
import dev.tidemark.load.LoadRun;
import dev.tidemark.load.snapshot.Posting.RowTag;
import dev.tidemark.transfer.Target;
import dev.tidemark.transfer.TargetDesign;
import dev.tidemark.transfer.TargetRecord;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot's target, as it was when it was looked at.
 *
 * @param stored its columns; none if it is missing
 */
record PostingTable(SnapshotLoad load, LoadRun run, List<Column> stored, TagColumns tags) {
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    /** The rows that share a tag, whether or not the ledger knows them. */
    record Group(RowTag tag, long rows, @Nullable Instant postedAt) {}

    static PostingTable look(SnapshotLoad load, LoadRun run) {
        TableName name = load.target();
        List<Column> stored = Target.exists(run.warehouse(), name) ? Catalog.columns(run.warehouse(), name) : List.of();
        return new PostingTable(
                load,
                run,
                stored,
                TagColumns.of(
                        load.tagNames(), name, stored, run.context().config().zone()));
    }

    TableName name() {
        return load.target();
    }

    Session warehouse() {
        return run.warehouse();
    }

    boolean exists() {
        return !stored.isEmpty();
    }

    /** The columns that a posting has besides its tags. */
    List<Column> ownColumns() {
        return stored.stream()
                .filter(column -> !load.tagNames().all().contains(column.name()))
                .toList();
    }

    /** Makes the table and its views ready for postings with these columns. In a preview it changes nothing. */
    Target prepare(List<Column> columns) {
        refuseForeignRows();
        TargetDesign design = design(columns);
        if (exists() && isEmpty()) {
            addColumns(tags.all());
        }
        Target target = run.prepare(design);
        defineViews(target);
        return target;
    }

    /** As {@link #prepare}, for a restore: the table gains whichever of the columns it lacks, and loses none. */
    void makeRoomFor(List<Column> columns) {
        if (exists()) {
            refuseForeignRows();
            addColumns(design(columns).columns());
            TargetRecord.adopt(warehouse(), name());
            defineViews(look(load, run).asTarget());
        } else {
            prepare(columns);
            // A backup may have a column that the source lost long ago, which must not stop tonight's capture.
            TargetRecord.forgetSource(warehouse(), name());
        }
    }

    /** The table as something to write to, with no change. */
    Target asTarget() {
        return run.inspect(design(ownColumns()));
    }

    private TargetDesign design(List<Column> columns) {
        // A run adds the tags to an empty table first, so its preview must not stop for them.
        return TargetDesign.of(
                        name(),
                        Stream.concat(columns.stream(), tags.all().stream()).toList(),
                        List.of())
                .requiring(
                        run.isPreview() && isEmpty()
                                ? List.of()
                                : load.tagNames().all())
                .withIndex(Quote.names(List.of(tags.date().name(), tags.runId().name())))
                .indexedLater();
    }

    private boolean isEmpty() {
        return !exists() || Target.isEmpty(warehouse(), name());
    }

    /** Judged by the ledger, so that a table which was renamed, or outlived the schema {@code tidemark}, counts too. */
    private void refuseForeignRows() {
        boolean known = load.postings(run).newest().isPresent()
                && TargetRecord.find(warehouse(), name()).isPresent();
        if (!known && !isEmpty()) {
            throw new Failure(name() + " holds rows that Tidemark did not write, and its views would not show them."
                    + " Nothing was changed. To take the table over: tidemark adopt " + load.name());
        }
    }

    /** Adds those of the columns that the table lacks, committing on its own. No row is rewritten. */
    void addColumns(List<Column> wanted) {
        List<Column> lacking = wanted.stream()
                .filter(column -> !Column.names(stored).contains(column.name()))
                .toList();
        if (lacking.isEmpty() || run.isPreview()) {
            return;
        }
        warehouse()
                .changeSchema(
                        PATIENCE,
                        () -> lacking.forEach(column -> warehouse()
                                .execute("alter table " + name().sql() + " add column "
                                        + Column.definitions(List.of(column)))));
        lacking.forEach(column ->
                run.event(Event.SCHEMA_CHANGED, "added the column " + column.sql() + " to " + name() + ".", Map.of()));
    }

    void defineViews(Target target) {
        if (!run.isPreview()) {
            new PostingViews(look(load, run)).define(target);
        }
    }

    String rowsOf(Posting posting) {
        return name().sql() + " where " + tags.pick(posting.rowTag());
    }

    private boolean isTagged() {
        return stored.containsAll(tags.all());
    }

    long count(Posting posting) {
        return isTagged() ? warehouse().number("select count(*) from " + rowsOf(posting)) : 0;
    }

    /** Whether a posting had rows, and the table has none of them. */
    boolean lost(Posting posting) {
        return posting.rows() > 0
                && !(isTagged() && warehouse().test("select exists (select from " + rowsOf(posting) + ")"));
    }

    /** Counts every posting's rows in one pass, oldest date first. */
    List<Group> census() {
        if (!isTagged()) {
            return List.of();
        }
        return warehouse()
                .list(
                        """
                        select %1$s, %2$s::bigint, case when %2$s is null then %3$s end, count(*), max(%4$s)
                        from %5$s where isfinite(%1$s) group by 1, 2, 3 order by 1, 5 nulls first, 2 nulls first
                        """.formatted(
                                tags.date().sql(), tags.runId().sql(), tags.rowPostedAt(), tags.moment(), name().sql()),
                        row -> new Group(
                                new RowTag(row.date(1), row.numberOrNull(2), row.orNull(3, LocalDateTime.class)),
                                row.number(4),
                                row.instantOrNull(5)));
    }
}
