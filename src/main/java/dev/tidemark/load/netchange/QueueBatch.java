package dev.tidemark.load.netchange;

import dev.tidemark.control.Counts;
import dev.tidemark.load.Piece;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;

/**
 * A batch that takes entries from the queue. Both databases record it under one random name, which is how a run notices
 * that either has gone back in time.
 *
 * @param after the batch that the source must name as its last when this one begins
 * @param work takes the entries, and writes the rows
 */
record QueueBatch(NetChangeRun attempt, String describe, String name, Optional<String> after, Supplier<Counts> work)
        implements Piece {

    QueueBatch(NetChangeRun attempt, String describe, Optional<String> after, Supplier<Counts> work) {
        this(attempt, describe, UUID.randomUUID().toString(), after, work);
    }

    @Override
    public Counts apply() {
        attempt.queue.begin(name, after);
        attempt.progress.took(name, after);
        return work.get();
    }

    @Override
    public void afterCommit() {
        attempt.source.commit();
        attempt.progress.cleared();
    }
}
