package dev.tidemark.load.snapshot;

import dev.tidemark.load.snapshot.backup.BackupName;
import dev.tidemark.load.snapshot.backup.Tags;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import org.jspecify.annotations.Nullable;

/**
 * One capture of a snapshot, as the ledger has it. {@code postings.sql} explains the parts.
 *
 * @param backup the name of its CSV file, unless that was never written or has been rotated away
 */
record Posting(
        Tags tags,
        long rows,
        boolean skipped,
        RowTag rowTag,
        @Nullable String backup) {
    /** What picks a posting's rows out of their target. */
    record RowTag(
            LocalDate date, @Nullable Long runId, @Nullable LocalDateTime postedAt) {
        static RowTag of(Tags tags) {
            return new RowTag(tags.date(), tags.runId(), null);
        }
    }

    /** What makes it the same posting in any warehouse, whatever its run ID there. */
    record Identity(LocalDate date, Instant postedAt) {
        static Identity of(BackupName name) {
            return new Identity(name.date(), name.postedAt());
        }
    }

    static Posting of(Tags tags, long rows) {
        return new Posting(tags, rows, false, RowTag.of(tags), null);
    }

    long runId() {
        return tags.runId();
    }

    Identity identity() {
        return new Identity(tags.date(), tags.postedAt());
    }

    @Override
    public String toString() {
        return "posting " + runId() + " of " + tags.date();
    }
}
