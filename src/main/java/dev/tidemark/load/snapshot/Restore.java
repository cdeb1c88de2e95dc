package dev.tidemark.load.snapshot;

import dev.tidemark.Failure;
import dev.tidemark.Words;
import dev.tidemark.control.Deliveries;
import dev.tidemark.load.LoadRun;
import dev.tidemark.load.Piece;
import dev.tidemark.load.snapshot.Posting.Identity;
import dev.tidemark.load.snapshot.backup.Backup;
import dev.tidemark.load.snapshot.backup.BackupFolder;
import dev.tidemark.load.snapshot.backup.BackupName;
import dev.tidemark.load.snapshot.backup.DamagedBackup;
import dev.tidemark.load.snapshot.backup.Layout.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Plans bringing back the postings that a file or a folder has and the warehouse lacks. */
record Restore(SnapshotLoad load, LoadRun run) {
    /** What {@code restore} found. */
    public record Report(int backups, int missing, int present, int damaged) {
        @Override
        public String toString() {
            return Words.count(backups, "backup") + ": " + missing + " to restore, " + present + " already there"
                    + (damaged > 0 ? ", " + damaged + " damaged" : "");
        }
    }

    /** A damaged backup fails the task, but only after the sound ones are back. */
    List<Piece> plan(Path path) {
        if (!Files.exists(path)) {
            throw new Failure("there is no file or folder " + path + ". Nothing was changed.");
        }
        List<Path> files = Files.isDirectory(path) ? ownFiles(path) : List.of(path);
        List<Backup> sound = new ArrayList<>();
        List<String> faults = new ArrayList<>();
        for (Path file : files) {
            try {
                sound.add(own(Backup.open(file)).checked());
            } catch (DamagedBackup damaged) {
                faults.add(damaged.getMessage() + ".");
            }
        }
        List<Backup> missing = missing(sound);
        run.report(new Report(files.size(), missing.size(), sound.size() - missing.size(), faults.size()));
        List<Piece> pieces = new ArrayList<>(pieces(missing));
        if (!faults.isEmpty()) {
            String refusal = String.join("\n  ", faults) + "\n  Nothing of "
                    + (faults.size() == 1 ? "it" : "them") + " was restored"
                    + (sound.isEmpty() ? "" : ", and every other posting is back")
                    + ". Restore another copy, with its manifest.";
            pieces.add(refusal("refuse: " + String.join(" ", faults), refusal));
        }
        return pieces;
    }

    /** A last piece that fails the task, once all that can be done is done. */
    static Piece refusal(String description, String message) {
        return Piece.bookkeeping(description, () -> {
            throw new Failure(message);
        });
    }

    private List<Path> ownFiles(Path folder) {
        Map<BackupName, Path> all = new BackupFolder(folder).list();
        List<Path> own = all.entrySet().stream()
                .filter(file -> file.getKey().load().equals(load.name()))
                .map(Map.Entry::getValue)
                .toList();
        if (own.isEmpty()) {
            String others = all.keySet().stream()
                    .map(BackupName::load)
                    .distinct()
                    .sorted()
                    .collect(Collectors.joining(", "));
            throw new Failure(folder + " has no backup of this load. Nothing was changed."
                    + (others.isEmpty() ? "" : " It has backups of: " + others + "."));
        }
        return own;
    }

    private Backup own(Backup backup) {
        String owner = backup.manifest().load();
        if (!owner.equals(load.name())) {
            throw new DamagedBackup(
                    backup.file(), "is a backup of the load " + Words.quoted(owner) + ", not of this one");
        }
        return backup;
    }

    private Map<Identity, Posting> known(List<Backup> backups) {
        return load.postings(run).among(backups.stream().map(Restore::identity).toList());
    }

    private static Identity identity(Backup backup) {
        return Identity.of(backup.manifest().name());
    }

    /** The ledger alone is not believed: the target may have been dropped or emptied behind it. */
    private List<Backup> missing(List<Backup> backups) {
        Map<Identity, Posting> known = known(backups);
        PostingTable table = PostingTable.look(load, run);
        Set<Identity> seen = new HashSet<>();
        return backups.stream()
                .filter(backup -> seen.add(identity(backup)))
                .filter(backup -> {
                    Posting posting = known.get(identity(backup));
                    return posting == null
                            || !table.exists()
                            || table.count(posting) < backup.manifest().rows();
                })
                .toList();
    }

    /** Prepares the target, and gives a piece for each backup. They must come oldest first. */
    List<Piece> pieces(List<Backup> backups) {
        if (backups.isEmpty()) {
            return List.of();
        }
        if (!run.isPreview()) {
            PostingTable.look(load, run).makeRoomFor(BackupRows.columns(run.warehouse(), allColumns(backups)));
            // First, so that neither a new run ID nor one given in place of a taken one is that of a later backup.
            Deliveries.passRunId(
                    run.warehouse(),
                    backups.stream()
                            .mapToLong(backup -> backup.manifest().tags().runId())
                            .max()
                            .orElseThrow());
        }
        Map<Identity, Posting> known = known(backups);
        Backup last = backups.get(backups.size() - 1);
        return backups.stream()
                .<Piece>map(
                        backup -> new RestorePiece(load, run, backup, known.get(identity(backup)), backup.equals(last)))
                .toList();
    }

    /** Each column of any backup, in the order in which they came, with the type that it had last. */
    private static List<Field> allColumns(List<Backup> backups) {
        Map<String, Field> columns = new LinkedHashMap<>();
        backups.forEach(
                backup -> backup.manifest().layout().columns().forEach(column -> columns.put(column.name(), column)));
        return List.copyOf(columns.values());
    }
}
