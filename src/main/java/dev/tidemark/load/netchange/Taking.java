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
record Taking(NetChangeRun on, String describe, String name, Optional<String> after, Supplier<Counts> work)
        implements Piece {

    Taking(NetChangeRun on, String describe, Optional<String> after, Supplier<Counts> work) {
        this(on, describe, UUID.randomUUID().toString(), after, work);
    }

    @Override
    public Counts apply() {
        on.queue.begin(name, after);
        on.progress.took(name, after);
        return work.get();
    }

    @Override
    public void afterCommit() {
        on.source.commit();
        on.progress.cleared();
    }
}
