package dev.tidemark.load.snapshot.backup;

import dev.tidemark.Failure;
import dev.tidemark.Words;

/** The warehouse no longer has a posting as it was captured, so what it has must not pass for a backup. */
public final class WrongRowCount extends Failure {
    private static final long serialVersionUID = 1L;

    public WrongRowCount(long found, long posted) {
        super("the warehouse holds " + Words.number(found) + " of the posting's " + Words.count(posted, "row"));
    }
}
