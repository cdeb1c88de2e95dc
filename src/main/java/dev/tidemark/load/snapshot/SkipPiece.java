package dev.tidemark.load.snapshot;

import dev.tidemark.Words;
import dev.tidemark.control.Counts;
import dev.tidemark.load.LoadRun;
import dev.tidemark.load.Piece;

/** Takes a posting out of {@code _latest}, or brings it back. Its rows stay, since they cannot be captured again. */
record SkipPiece(SnapshotLoad load, LoadRun run, Posting posting, boolean skipped) implements Piece {
    @Override
    public String describe() {
        String subject = posting + " (" + Words.count(posting.rows(), "row") + ")";
        if (skipped == posting.skipped()) {
            return subject + (skipped ? " is set aside already" : " is not set aside, and stays as it was captured");
        }
        return (skipped ? "set aside " : "bring back ") + subject;
    }

    @Override
    public Counts apply() {
        load.postings(run).deliveries().setSkipped(posting.runId(), skipped);
        return Counts.NONE;
    }

    @Override
    public void afterCommit() {
        load.backups(run).ifPresent(Backups::correctManifests);
    }

    @Override
    public boolean writesRows() {
        return false;
    }
}
