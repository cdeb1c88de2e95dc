package dev.tidemark.load.snapshot;

import dev.tidemark.Failure;
import dev.tidemark.Words;
import dev.tidemark.control.Deliveries;
import dev.tidemark.database.Session;
import dev.tidemark.load.LoadRun;
import dev.tidemark.load.Piece;
import dev.tidemark.load.snapshot.Posting.Identity;
import dev.tidemark.load.snapshot.Posting.RowTag;
import dev.tidemark.load.snapshot.PostingTable.Group;
import dev.tidemark.load.snapshot.backup.Backup;
import dev.tidemark.load.snapshot.backup.Manifest;
import dev.tidemark.load.snapshot.backup.Tags;
import dev.tidemark.transfer.TargetRecord;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Plans {@code adopt}: the rows that a table already has become postings in the ledger, and none of them changes. */
record Adopt(SnapshotLoad load, LoadRun run) {
    List<Piece> plan() {
        PostingTable found = PostingTable.look(load, run);
        refuseUndated(found);
        found.addColumns(found.tags().all());
        PostingTable table = PostingTable.look(load, run);
        List<Posting> known = load.postings(run).all();
        Set<RowTag> tagged = new HashSet<>(known.stream().map(Posting::rowTag).toList());
        List<Group> groups = table.census().stream()
                .filter(group -> !tagged.contains(group.tag()))
                .toList();
        refuseRowByRowTimes(table, groups);
        long rows = groups.stream().mapToLong(Group::rows).sum();
        return List.of(Piece.bookkeeping(
                "adopt " + Words.count(groups.size(), "posting") + " with " + Words.count(rows, "row"), () -> {
                    record(groups, known);
                    TargetRecord.adopt(run.warehouse(), load.target());
                    table.defineViews(table.asTarget());
                }));
    }

    private void refuseUndated(PostingTable table) {
        if (!table.exists()) {
            throw new Failure(load.target() + " does not exist, so there is nothing to adopt. To make it: tidemark run "
                    + load.name());
        }
        String date = table.tags().date().sql();
        if (!table.stored().contains(table.tags().date())) {
            throw new Failure(load.target() + " has no column " + date + ". Nothing was changed. Say which of its"
                    + " columns has the date, as in tm_columns: {tm_snapshot_date: as_of}");
        }
        long undated = run.warehouse()
                .number("select count(*) from " + load.target().sql() + " where isfinite(" + date + ") is not true");
        if (undated > 0) {
            throw new Failure(load.target() + " has " + Words.count(undated, "row") + " with no date in " + date
                    + ". Nothing was changed. Give them one, or move them out.");
        }
    }

    /** Were each of those times a posting, {@code _latest} would show a few rows of every date. */
    private void refuseRowByRowTimes(PostingTable table, List<Group> groups) {
        for (int i = 1; i < groups.size(); i++) {
            RowTag one = groups.get(i - 1).tag();
            RowTag next = groups.get(i).tag();
            if (one.date().equals(next.date())
                    && one.postedAt() != null
                    && next.postedAt() != null
                    && Duration.between(one.postedAt(), next.postedAt()).toSeconds() < 2) {
                throw new Failure(
                        ("rows of %s have no run ID and times in %s that are moments apart, so they may be one"
                                        + " posting or many. No row was changed. In tm_columns, name a tm_run_id, or leave out"
                                        + " tm_posted_at if each date has one posting.")
                                .formatted(one.date(), table.tags().postedAt().sql()));
            }
        }
    }

    private void record(List<Group> groups, List<Posting> known) {
        Session warehouse = run.warehouse();
        Set<Long> runIds = new HashSet<>(known.stream().map(Posting::runId).toList());
        Set<Identity> identities =
                new HashSet<>(known.stream().map(Posting::identity).toList());
        groups.stream()
                .map(group -> group.tag().runId())
                .filter(Objects::nonNull)
                .max(Long::compare)
                .ifPresent(highest -> Deliveries.passRunId(warehouse, highest));
        for (Group group : groups) {
            RowTag tag = group.tag();
            Instant postedAt = Objects.requireNonNullElse(
                    group.postedAt(),
                    tag.date().atStartOfDay(run.context().config().zone()).toInstant());
            // Postings with one time keep the order of their run IDs.
            while (!identities.add(new Identity(tag.date(), postedAt))) {
                postedAt = postedAt.plus(1, ChronoUnit.MICROS);
            }
            Long own = tag.runId();
            long runId = own != null && runIds.add(own) ? own : Deliveries.nextRunId(warehouse);
            record(new Tags(tag.date(), postedAt, runId), group);
        }
    }

    /** Where Tidemark's own rows outlived their ledger, a backup still knows their number and whether they were skipped. */
    private void record(Tags tags, Group group) {
        Optional<Manifest> backup = load.backups(run)
                .flatMap(backups -> backups.sound(new Identity(tags.date(), tags.postedAt())))
                .map(Backup::manifest);
        long rows = backup.map(Manifest::rows).orElse(group.rows());
        boolean skipped = backup.filter(Manifest::skipped).isPresent();
        Postings postings = load.postings(run);
        postings.record(new Posting(tags, rows, skipped, group.tag(), null), null);
        backup.ifPresent(manifest -> postings.backedUp(tags.runId(), manifest.file(), skipped));
    }
}
