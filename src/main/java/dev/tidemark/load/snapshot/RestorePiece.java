package dev.tidemark.load.snapshot;

import dev.tidemark.Words;
import dev.tidemark.control.Counts;
import dev.tidemark.control.Deliveries;
import dev.tidemark.database.Column;
import dev.tidemark.load.LoadRun;
import dev.tidemark.load.Piece;
import dev.tidemark.load.snapshot.Posting.RowTag;
import dev.tidemark.load.snapshot.backup.Backup;
import dev.tidemark.load.snapshot.backup.Manifest;
import dev.tidemark.load.snapshot.backup.Tags;
import dev.tidemark.transfer.Agreement;
import dev.tidemark.transfer.Target;
import dev.tidemark.transfer.Writes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes one posting equal to its backup.
 *
 * @param known the posting, if the ledger has it
 * @param last whether it is the last of its task, after which a new table gets its index
 */
record RestorePiece(
        SnapshotLoad load,
        LoadRun run,
        Backup backup,
        @Nullable Posting known,
        boolean last) implements Piece {
    @Override
    public String describe() {
        return "restore " + Words.count(backup.manifest().rows(), "row") + " from "
                + backup.file().getFileName();
    }

    /** The posting passed its checks when it was captured, and they may read tables that are still to be rebuilt. */
    @Override
    public boolean writesRows() {
        return false;
    }

    @Override
    public Counts apply() {
        Manifest manifest = backup.manifest();
        Postings postings = load.postings(run);
        Tags tags = known == null ? freeTags(postings) : known.tags();
        PostingTable table = PostingTable.look(load, run);
        Target target = table.asTarget();
        var rows = new BackupRows(run.warehouse(), backup);
        Counts counts;
        if (known != null && table.count(known) > 0) {
            counts = Agreement.of(target, table.tags().tag(rows.stage(), tags))
                    .within(table.tags().pick(known.rowTag()))
                    .apply(Writes.ALL);
        } else if (fits(rows.columns(), table, target)) {
            counts = Counts.appended(rows.copyInto(target.sql(), load.tagNames().all(), tags));
        } else {
            counts = Counts.appended(target.append(table.tags().tag(rows.stage(), tags)));
        }
        if (last) {
            target.buildIndexes();
        }
        boolean skipped = known == null ? manifest.skipped() : known.skipped();
        postings.record(new Posting(tags, manifest.rows(), skipped, RowTag.of(tags), null), null);
        if (load.backups(run).filter(own -> own.folder().holds(backup)).isPresent()) {
            postings.backedUp(tags.runId(), manifest.file(), manifest.skipped());
        }
        return counts;
    }

    /** The backup's own tags, unless another posting has taken its run ID since. */
    private Tags freeTags(Postings postings) {
        Tags tags = backup.manifest().tags();
        if (postings.deliveries().find(tags.runId()).isEmpty()) {
            return tags;
        }
        long runId = Deliveries.nextRunId(run.warehouse());
        run.say("another posting has the run ID " + tags.runId() + " now, so that of " + tags.date() + " becomes "
                + runId + ".");
        return new Tags(tags.date(), tags.postedAt(), runId);
    }

    /** Whether the file can go straight in: COPY would round a value to another type without a word. */
    private static boolean fits(List<Column> columns, PostingTable table, Target target) {
        return table.tags().isZoned()
                && target.written(columns).equals(columns)
                && target.stored(columns).equals(columns);
    }
}
