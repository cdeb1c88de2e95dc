package dev.tidemark.load.snapshot;

import dev.tidemark.control.Event;
import dev.tidemark.load.DiskFailure;
import dev.tidemark.load.LoadRun;
import dev.tidemark.load.snapshot.Backups.Found;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Deletes the backups that have had their time. It goes by the time posted, never by a file's own. */
final class Rotation {
    private final Backups backups;
    private final LoadRun run;
    private final Instant keptFrom;
    private final List<Found> expired = new ArrayList<>();
    private final List<Long> kept = new ArrayList<>();

    /** @param newerComing whether to reckon with the backup that a run is about to write, as a plan must */
    Rotation(Backups backups, boolean newerComing) {
        this.backups = backups;
        this.run = backups.run();
        this.keptFrom = backups.policy().keptFrom(run);
        PostingTable table = PostingTable.look(backups.load(), run);
        List<Found> found = backups.list();
        // A skipped posting is a bad one, so its backup does not count as the newest.
        boolean haveNewer = newerComing;
        for (int i = found.size() - 1; i >= 0; i--) {
            Posting posting = found.get(i).posting();
            if (posting == null) {
                continue;
            }
            if (haveNewer && posting.tags().postedAt().isBefore(keptFrom) && table.count(posting) >= posting.rows()) {
                expired.add(0, found.get(i));
            } else {
                kept.add(posting.runId());
            }
            haveNewer |= !posting.skipped();
        }
    }

    int size() {
        return expired.size();
    }

    void apply() {
        for (Found backup : expired) {
            String file = backup.file().getFileName().toString();
            try {
                backups.folder().delete(file);
            } catch (IOException e) {
                throw new DiskFailure(
                        "the old backup " + backup.file() + " could not be deleted",
                        e,
                        "The posting and its backup are written. The next run tries again.");
            }
            long runId = Objects.requireNonNull(backup.posting()).runId();
            run.event(
                    Event.BACKUP_DELETED,
                    "deleted the old backup " + file + ".",
                    Map.of("run_id", runId, "file", file));
        }
        backups.load().postings(run).rotated(keptFrom, kept);
    }
}
