package dev.tidemark.load.runid;

import dev.tidemark.Failure;

/** A run ID changed in staging while a batch was reading it. */
final class StagingMoved extends Failure {
    private static final long serialVersionUID = 1L;

    StagingMoved(RunId runId) {
        super("run ID " + runId.id()
                + " changed in staging while it was being read. The batch was rolled back. Run the load again.");
    }

    @Override
    public boolean passes() {
        return true;
    }
}
