package dev.tidemark.load.snapshot;

import dev.tidemark.Failure;
import dev.tidemark.Misuse;
import dev.tidemark.Words;
import dev.tidemark.database.TableName;
import dev.tidemark.load.Adoption;
import dev.tidemark.load.Definition;
import dev.tidemark.load.Delivering;
import dev.tidemark.load.Findings;
import dev.tidemark.load.LoadRun;
import dev.tidemark.load.LoadStatus;
import dev.tidemark.load.Piece;
import dev.tidemark.load.Tunable;
import dev.tidemark.load.Verdict;
import dev.tidemark.load.snapshot.SnapshotKind.Dating;
import dev.tidemark.transfer.Selection;
import dev.tidemark.transfer.Writes;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** A load that appends the source's rows as a dated posting on each run. {@code routes/snapshot.yaml} has its steps. */
public record SnapshotLoad(
        Definition definition,
        Selection selection,
        TableName target,
        TagNames tagNames,
        Dating dating,
        Optional<DueDays> days,
        Optional<BackupPolicy> backup)
        implements Delivering {
    @Override
    public Writes writes() {
        return Writes.INSERT;
    }

    @Override
    public List<TableName> targets() {
        return List.of(target);
    }

    @Override
    public List<Tunable<?>> tunables() {
        return backup.isPresent() ? List.of(Tunable.KEEP_DAYS) : List.of();
    }

    @Override
    public String route() {
        return "snapshot";
    }

    /** The capture, unless an earlier attempt at this step made it. A preview also tells of the steps that follow. */
    @Override
    public List<Piece> plan(LoadRun run) {
        Optional<Posting> made = postings(run).madeBy(run.attemptKey());
        if (made.isPresent()) {
            run.say("this run has already captured " + made.get() + ".");
            return List.of();
        }
        List<Piece> pieces = new ArrayList<>(List.of(new Capture(this, run)));
        backups(run).filter(backups -> run.isPreview()).ifPresent(backups -> {
            String write = "write " + Words.count(backups.owed().size() + 1L, "backup") + " to "
                    + backups.folder().path();
            int expired = new Rotation(backups, true).size();
            pieces.add(Piece.bookkeeping(
                    write + (expired == 0 ? "" : ", and delete " + Words.count(expired, "old one")), () -> {}));
        });
        return pieces;
    }

    /** Writes the backups that are owed, if the load has any. */
    public void backUp(LoadRun run) {
        backups(run).ifPresent(Backups::writeOwed);
    }

    /** Deletes the backups that have had their time. Call it only after {@link #backUp} has succeeded. */
    public void rotate(LoadRun run) {
        backups(run).ifPresent(backups -> new Rotation(backups, false).apply());
    }

    /** Plans {@code restore}, of a backup or a folder of them. It never connects to the source. */
    public List<Piece> restore(LoadRun run, Path path) {
        return new Restore(this, run).plan(path);
    }

    /** Every date from one to another, both included. It reads only the ledger, so a page may ask at any time. */
    public List<SnapshotDay> calendar(LoadRun run, LocalDate from, LocalDate through) {
        return from.datesUntil(through.plusDays(1))
                .map(new Calendar(this, run)::day)
                .toList();
    }

    @Override
    public List<Piece> skip(LoadRun run, long runId) {
        return List.of(new SkipPiece(this, run, posting(run, runId), true));
    }

    @Override
    public List<Piece> reload(LoadRun run, long runId) {
        return List.of(new SkipPiece(this, run, posting(run, runId), false));
    }

    private Posting posting(LoadRun run, long runId) {
        return postings(run)
                .find(runId)
                .orElseThrow(() -> new Failure(target + " has no posting with the run ID " + runId
                        + ". Nothing was changed. To list them: select * from tidemark.postings;"));
    }

    @Override
    public List<Verdict> verify(LoadRun run) {
        return List.of(new Verification(this, run).verdict());
    }

    @Override
    public LoadStatus status(LoadRun run) {
        return new Inspection(this, run).status();
    }

    @Override
    public void check(LoadRun run, Findings findings) {
        new Inspection(this, run).check(findings);
    }

    /** Every run starts over anyway, and the views need the ledger. So only postings whose rows are gone are forgotten. */
    @Override
    public void reset(LoadRun run) {
        PostingTable table = PostingTable.look(this, run);
        Postings postings = postings(run);
        postings.all().stream().filter(table::lost).forEach(postings::forget);
    }

    @Override
    public List<Piece> adopt(LoadRun run, Adoption adoption) {
        if (adoption.mark().isPresent() || adoption.throughRunId().isPresent()) {
            throw new Misuse("a snapshot is adopted whole. Leave out --mark and --through-run-id.");
        }
        return new Adopt(this, run).plan();
    }

    Postings postings(LoadRun run) {
        return new Postings(run.warehouse(), target);
    }

    Optional<Backups> backups(LoadRun run) {
        return backup.map(policy -> new Backups(this, run, policy));
    }

    /** The days on which a posting is due. */
    Predicate<LocalDate> dueDays(LoadRun run) {
        return days.isPresent()
                ? days.get()::include
                : run.context().scheduledDays().apply(this);
    }
}
