package dev.tidemark.load.snapshot;

import dev.tidemark.Words;
import dev.tidemark.database.Column;
import dev.tidemark.load.DiskFailure;
import dev.tidemark.load.LoadRun;
import dev.tidemark.load.Piece;
import dev.tidemark.load.Verdict;
import dev.tidemark.load.Verdict.Outcome;
import dev.tidemark.load.snapshot.Backups.Found;
import dev.tidemark.load.snapshot.Posting.RowTag;
import dev.tidemark.load.snapshot.backup.Backup;
import dev.tidemark.load.snapshot.backup.DamagedBackup;
import dev.tidemark.transfer.Agreement;
import dev.tidemark.transfer.Difference;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Compares postings with their backups, since the source has moved on. A sound backup is the truth; without one, a
 * posting can only be counted.
 */
final class Verification {
    private static final int EXAMPLES_A_POSTING = 5;

    private final SnapshotLoad load;
    private final LoadRun run;
    private final PostingTable table;
    private final Map<RowTag, Long> held = new HashMap<>();
    private final List<String> details = new ArrayList<>();
    private final List<Backup> toRestore = new ArrayList<>();
    private final List<Piece> rewrites = new ArrayList<>();
    private final List<String> beyondRepair = new ArrayList<>();
    private long compared;
    private long missing;
    private long changed;
    private long extra;

    Verification(SnapshotLoad load, LoadRun run) {
        this.load = load;
        this.run = run;
        this.table = PostingTable.look(load, run);
    }

    Verdict verdict() {
        table.census().forEach(group -> held.put(group.tag(), group.rows()));
        Map<Long, Posting> unmet = new HashMap<>();
        load.postings(run).all().forEach(posting -> unmet.put(posting.runId(), posting));
        List<Posting> postings = List.copyOf(unmet.values());
        for (Found found : load.backups(run).map(Backups::list).orElse(List.of())) {
            Posting posting = found.posting();
            compare(found.file(), posting);
            if (posting != null) {
                unmet.remove(posting.runId());
            }
        }
        unmet.values().forEach(this::countOnly);
        postings.forEach(posting -> held.remove(posting.rowTag()));
        long strays = held.values().stream().mapToLong(Long::longValue).sum();
        if (strays > 0) {
            extra += strays;
            giveUp(Words.count(strays, "row") + " of " + load.target()
                    + " belong to no posting. To keep them: tidemark adopt " + load.name());
        }
        List<String> shown = new ArrayList<>(details.subList(0, Math.min(details.size(), Outcome.MOST_EXAMPLES)));
        if (!unmet.isEmpty()) {
            shown.add(Words.count(unmet.size(), "posting") + " without a backup could only be counted");
        }
        return new Verdict(
                new Outcome(load.target().toString(), compared, missing, changed, extra, 0, shown), this::repair);
    }

    private void compare(Path file, @Nullable Posting posting) {
        try {
            Backup backup = Backup.open(file);
            long rows = backup.manifest().rows();
            if (posting == null || !table.exists() || (rows > 0 && heldOf(posting) == 0)) {
                toRestore.add(backup.checked());
                missing += Math.max(1, rows);
                details.add("the warehouse lacks the posting in " + file.getFileName());
            } else if (!isSameInOrder(backup, posting)) {
                narrowDown(backup, posting);
            }
            compared += rows;
        } catch (DamagedBackup damaged) {
            badBackup(posting, file, String.valueOf(damaged.getMessage()));
        }
    }

    /** Rows that nobody touched come out as they did for the backup, so one pass and no sort settles most postings. */
    private boolean isSameInOrder(Backup backup, Posting posting) {
        var layout = backup.manifest().layout();
        try {
            return Column.names(table.stored()).containsAll(layout.names())
                    && backup.holdsInOrder(new PostingExport(table, posting, layout));
        } catch (IOException e) {
            throw new DiskFailure(backup.file() + " could not be compared", e);
        }
    }

    private void narrowDown(Backup backup, Posting posting) {
        run.scratch(() -> {
            Difference found = Agreement.of(table.asTarget(), new BackupRows(run.warehouse(), backup.checked()).stage())
                    .within(table.tags().pick(posting.rowTag()))
                    .compare();
            missing += found.missing();
            extra += found.extra();
            if (found.missing() + found.extra() > 0) {
                toRestore.add(backup);
                details.add(posting + " differs from " + backup.file().getFileName());
                found.examples(EXAMPLES_A_POSTING, true).forEach(example -> details.add("  " + example));
            }
            return found;
        });
    }

    private void countOnly(Posting posting) {
        Optional<Path> file = load.backup()
                .flatMap(policy -> Optional.ofNullable(posting.backup())
                        .map(policy.folder().path()::resolve));
        long rows = heldOf(posting);
        if (file.isPresent()) {
            badBackup(posting, file.get(), file.get() + " is missing");
        } else if (rows != posting.rows() && !posting.skipped()) {
            missing += Math.max(0, posting.rows() - rows);
            extra += Math.max(0, rows - posting.rows());
            giveUp("%s had %s and has %s, and no backup is left. Restore a copy of it%s"
                    .formatted(
                            posting,
                            Words.count(posting.rows(), "row"),
                            Words.number(rows),
                            rows == 0
                                    ? ", or forget the postings that were deleted: tidemark reset " + load.name()
                                    : ", or set it aside: tidemark skip " + load.name() + " --run-id "
                                            + posting.runId()));
        }
        compared += posting.rows();
    }

    /** A bad backup counts as one change, and is written again if the warehouse has all of its posting. */
    private void badBackup(@Nullable Posting posting, Path file, String fault) {
        changed++;
        if (posting == null || heldOf(posting) != posting.rows()) {
            giveUp(fault + ", and the warehouse does not have that posting whole. Restore another copy of it");
            return;
        }
        details.add(fault);
        Backups backups = load.backups(run).orElseThrow();
        rewrites.add(Piece.bookkeeping("back up " + posting + " again", () -> backups.replace(file, posting)));
    }

    private long heldOf(Posting posting) {
        return held.getOrDefault(posting.rowTag(), 0L);
    }

    private void giveUp(String fault) {
        details.add(fault);
        beyondRepair.add(fault);
    }

    private List<Piece> repair() {
        List<Piece> pieces = new ArrayList<>(new Restore(load, run).pieces(toRestore));
        pieces.addAll(rewrites);
        if (!beyondRepair.isEmpty()) {
            String more = beyondRepair.size() > 1 ? " (and " + (beyondRepair.size() - 1) + " more such)" : "";
            pieces.add(Restore.refusal("refuse", "everything is mended but this" + more + ": " + beyondRepair.get(0)));
        }
        return pieces;
    }
}
