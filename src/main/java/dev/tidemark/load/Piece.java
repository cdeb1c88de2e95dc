package dev.tidemark.load;

import dev.tidemark.Failure;
import dev.tidemark.control.Counts;
import java.util.function.Supplier;

/** Work that is waiting: a description of rows, never the rows. */
public interface Piece {
    /** What it covers, for {@code plan} and the log: {@code run IDs 7 to 106}. */
    String describe();

    /** Writes the rows and the progress, inside the batch's transaction on {@link LoadRun#warehouse}. */
    Counts apply();

    /** Follows the commit. The process may die first, so the next run must be able to do this again. */
    default void afterCommit() {}

    /**
     * Follows a rollback, whether {@link #apply} or a check failed.
     *
     * @return true if later batches should still run; the step fails all the same
     */
    default boolean afterFailure(Failure failure) {
        return false;
    }

    /** Whether the load's checks apply. */
    default boolean writesRows() {
        return true;
    }

    static Piece of(String description, Supplier<Counts> work) {
        return new Simple(description, work, true);
    }

    /** A piece that changes only Tidemark's own records. */
    static Piece bookkeeping(String description, Runnable work) {
        return new Simple(
                description,
                () -> {
                    work.run();
                    return Counts.NONE;
                },
                false);
    }

    /** A piece with nothing to do afterwards. */
    record Simple(String describe, Supplier<Counts> work, boolean writesRows) implements Piece {
        @Override
        public Counts apply() {
            return work.get();
        }
    }
}
