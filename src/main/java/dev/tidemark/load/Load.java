package dev.tidemark.load;

import dev.tidemark.Misuse;
import dev.tidemark.database.TableName;
import dev.tidemark.transfer.Writes;
import java.util.List;

/** One declared way to fill a target. It holds settings only: its state is in the warehouse. */
public interface Load {
    /** The route that plans a task and runs its batches. */
    String BATCHES = "batches";

    Definition definition();

    default String name() {
        return definition().name();
    }

    /** The tables that it writes. They are locked along with its name. */
    List<TableName> targets();

    /** Whether loads of this kind keep their rows apart in a common target. If so, the kind has its own rules. */
    default boolean sharesTargets() {
        return false;
    }

    /** The most that an ordinary run does to a target, and so must have the right to do. */
    default Writes writes() {
        return Writes.ALL;
    }

    /** What {@code setting set LOAD.name} may change. */
    default List<Tunable<?>> tunables() {
        return List.of();
    }

    /** What a run does while it holds the lock: the route {@code direct:<this>}, in {@code routes/<this>.yaml}. */
    default String route() {
        return BATCHES;
    }

    /**
     * The work that is waiting, a piece to a batch. Called outside any batch, with the load's lock held, so it may
     * {@link LoadRun#prepare} targets. In a {@link LoadRun#isPreview preview} there is no lock, the pieces are only
     * described, and whatever this writes in the warehouse is rolled back.
     */
    List<Piece> plan(LoadRun run);

    /** Compares each target with what it should hold. Called with the lock held, outside any transaction. */
    List<Verdict> verify(LoadRun run);

    /** Called in a preview, by the command and the page alike, so it must stay quick however long the history. */
    LoadStatus status(LoadRun run);

    /**
     * Looks, in a preview, for what would make a run fail or crawl. A {@link dev.tidemark.Failure} counts as one more
     * fault.
     */
    void check(LoadRun run, Findings findings);

    /** Forgets the load's progress, inside a transaction. Its rows stay, and the next run doubles none. */
    void reset(LoadRun run);

    /** Plans taking over a target that has rows already, without changing one. */
    default List<Piece> adopt(LoadRun run, Adoption adoption) {
        throw new Misuse("a " + definition().kind() + " load has nothing to adopt: run it.");
    }
}
