package dev.tidemark.load.snapshot;

import dev.tidemark.Failure;
import dev.tidemark.Words;
import dev.tidemark.control.Deliveries;
import dev.tidemark.control.Event;
import dev.tidemark.load.DiskFailure;
import dev.tidemark.load.LoadRun;
import dev.tidemark.load.snapshot.Posting.Identity;
import dev.tidemark.load.snapshot.backup.Backup;
import dev.tidemark.load.snapshot.backup.BackupFolder;
import dev.tidemark.load.snapshot.backup.BackupName;
import dev.tidemark.load.snapshot.backup.DamagedBackup;
import dev.tidemark.load.snapshot.backup.Layout;
import dev.tidemark.load.snapshot.backup.Layout.Field;
import dev.tidemark.load.snapshot.backup.WrongRowCount;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A load's backups: writes those that are owed, and pairs the folder's files with the ledger's postings. */
record Backups(SnapshotLoad load, LoadRun run, BackupPolicy policy) {
    /** @param posting null if the ledger lacks it */
    record Found(BackupName name, Path file, @Nullable Posting posting) {}

    BackupFolder folder() {
        return policy.folder();
    }

    /** This load's backups, oldest first. Those that it wrote under an earlier name are its own too. */
    List<Found> list() {
        Map<BackupName, Path> files = folder().list();
        Map<Identity, Posting> known = load.postings(run)
                .among(files.keySet().stream().map(Identity::of).toList());
        List<Found> own = new ArrayList<>();
        files.forEach((name, file) -> {
            Posting posting = known.get(Identity.of(name));
            String written = posting == null ? null : posting.backup();
            if (name.load().equals(load.name())
                    || (written != null && BackupName.of(written).equals(Optional.of(name)))) {
                own.add(new Found(name, file, posting));
            }
        });
        return own;
    }

    /**
     * After a warehouse was lost, keeps new run IDs above those of the postings that wait to be restored.
     *
     * @return the last time posted that the folder has for the date
     */
    Optional<Instant> makeWayForLostPostings(LocalDate date) {
        List<Found> found;
        try {
            found = list();
        } catch (Failure unreadable) {
            // Today's rows cannot be captured tomorrow. The backup that follows reports the folder.
            return Optional.empty();
        }
        for (Found backup : found) {
            if (backup.posting() == null) {
                try {
                    Deliveries.passRunId(
                            run.warehouse(),
                            Backup.open(backup.file()).manifest().tags().runId());
                } catch (DamagedBackup damaged) {
                    run.say("warning: " + damaged.getMessage() + ".");
                }
            }
        }
        return found.stream()
                .map(Found::name)
                .filter(name -> name.date().equals(date))
                .map(BackupName::postedAt)
                .max(Comparator.naturalOrder());
    }

    List<Posting> owed() {
        return load.postings(run).owingBackups(policy.keptFrom(run));
    }

    /** Writes every backup that is owed, the newest first, so that an old fault cannot keep today's from the disk. */
    void writeOwed() {
        for (Posting posting : owed()) {
            try {
                // A ledger that is older than the folder owes backups that exist, and the file is the better witness.
                record(posting, sound(posting.identity()).orElseGet(() -> write(posting)));
                run.committed();
            } catch (WrongRowCount wrong) {
                String fault = posting + " cannot be backed up: " + wrong.getMessage() + ".";
                if (load.postings(run).madeBy(run.attemptKey()).equals(Optional.of(posting))) {
                    throw new Failure(
                            fault + " No backup was deleted. Find what else writes to " + load.target() + ".");
                }
                // Someone deleted its rows. No later run could do better, so this one goes on.
                run.say("warning: " + fault);
            }
        }
        correctManifests();
    }

    /** Writes a posting's backup in place of one that is damaged or missing. */
    void replace(Path file, Posting posting) {
        try {
            folder().putAside(file.getFileName().toString());
        } catch (IOException e) {
            throw new DiskFailure(file + " could not be renamed", e);
        }
        record(posting, write(posting));
    }

    /** The posting's backup, if the folder has it undamaged. */
    Optional<Backup> sound(Identity posting) {
        var name = new BackupName(load.name(), posting.date(), posting.postedAt());
        try {
            return Optional.of(
                    Backup.open(folder().path().resolve(name.manifest())).checked());
        } catch (DamagedBackup damagedOrMissing) {
            return Optional.empty();
        }
    }

    private Backup write(Posting posting) {
        PostingTable table = PostingTable.look(load, run);
        if (table.lost(posting)) {
            throw new WrongRowCount(0, posting.rows());
        }
        List<Field> columns = table.ownColumns().stream()
                .map(column -> new Field(column.name(), column.type()))
                .toList();
        var layout = new Layout(columns, !policy.verbatim(), policy.compress());
        try {

            return folder().write(
                            load.name(),
                            posting.tags(),
                            posting.skipped(),
                            layout,
                            posting.rows(),
                            new PostingExport(table, posting, layout));
        } catch (IOException e) {
            throw new DiskFailure(
                    "the backup of " + posting + " could not be written to " + folder().path(),
                    e,
                    "The posting is in the warehouse, and no backup was deleted. The next run writes it.");
        }
    }

    private void record(Posting posting, Backup backup) {
        String file = backup.manifest().file();
        long rows = backup.manifest().rows();
        run.warehouse().transaction(() -> {
            load.postings(run).backedUp(posting.runId(), file, backup.manifest().skipped());
            run.event(
                    Event.BACKUP_WRITTEN,
                    "backed up " + Words.count(rows, "row") + " to " + backup.file() + ".",
                    Map.of("run_id", posting.runId(), "file", file, "rows", rows));
        });
    }

    /** Carries {@code skip} and {@code reload} over to the manifests, so that they outlast the warehouse. */
    void correctManifests() {
        for (Posting posting : load.postings(run).withStaleManifests()) {
            String file = String.valueOf(posting.backup());
            try {
                folder().markSkipped(Backup.open(folder().path().resolve(file)), posting.skipped());
                load.postings(run).backedUp(posting.runId(), file, posting.skipped());
            } catch (DamagedBackup damaged) {
                run.say("warning: " + damaged.getMessage() + ". To mend: tidemark verify " + load.name() + " --repair");
            } catch (IOException e) {
                throw new DiskFailure(
                        "%s is %s in the warehouse, but its manifest could not be told so"
                                .formatted(posting, posting.skipped() ? "set aside" : "back"),
                        e,
                        "The next run tries again.");
            }
        }
    }
}
