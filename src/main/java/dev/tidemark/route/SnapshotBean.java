package dev.tidemark.route;

import dev.tidemark.job.Attempt;
import dev.tidemark.load.snapshot.SnapshotLoad;

/** The bean {@code snapshots} of {@code routes/snapshot.yaml}. */
public final class SnapshotBean {
    public void backUp(Attempt attempt) {
        load(attempt).backUp(attempt.load());
    }

    public void rotate(Attempt attempt) {
        load(attempt).rotate(attempt.load());
    }

    private static SnapshotLoad load(Attempt attempt) {
        return (SnapshotLoad) attempt.load().load();
    }
}
