package dev.tidemark.job;

import dev.tidemark.Failure;
import dev.tidemark.control.Counts;
import dev.tidemark.control.Runs;
import dev.tidemark.database.Session;
import dev.tidemark.load.LoadRun;
import dev.tidemark.load.Piece;
import java.util.ArrayList;
import java.util.List;

/** One warehouse transaction, and the body of one exchange. */
public final class Batch {
    record Part(LoadRun load, Piece piece) {}

    private final Attempt attempt;
    private final List<Part> parts;
    private final String place;
    private final List<Counts> written = new ArrayList<>();
    private Part current;
    private boolean committed;

    Batch(Attempt attempt, List<Part> parts, String place) {
        this.attempt = attempt;
        this.parts = parts;
        this.place = place;
        this.current = parts.get(0);
    }

    public Session warehouse() {
        return attempt.warehouse();
    }

    /** The load and the piece of a batch that has only one. */
    public LoadRun load() {
        return parts.get(0).load();
    }

    public Piece piece() {
        return parts.get(0).piece();
    }

    public void apply() {
        for (Part part : parts) {
            current = part;
            if (parts.size() > 1) {
                part.load().enterZone();
            }
            written.add(part.piece().apply());
        }
    }

    /** Runs after every piece, so that a check may compare the tables of a job-wide reload. */
    public void check() {
        for (Part part : parts) {
            current = part;
            if (part.piece().writesRows()) {
                part.load().runChecks();
            }
        }
    }

    /** Adds the batch to the run's record, and so makes sure that the run is still its process's own. */
    public void record() {
        record(warehouse(), attempt.step(), total());
    }

    static void record(Session warehouse, StepRun step, Counts counts) {
        if (!new Runs(warehouse).countBatch(step.recordId(), counts)) {
            throw new LostRun();
        }
    }

    private Counts total() {
        return written.stream().reduce(Counts.NONE, Counts::plus);
    }

    public void commit() {
        warehouse().commit();
        committed = true;
        attempt.step().committed(total());
    }

    public boolean isCommitted() {
        return committed;
    }

    public void afterCommit() {
        for (int i = 0; i < parts.size(); i++) {
            Part part = parts.get(i);
            part.load().say(place + part.piece().describe() + (part.piece().writesRows() ? ": " + written.get(i) : ""));
            part.load().committed();
            part.piece().afterCommit();
        }
    }

    /** Follows the rollback. Throws, unless the piece has dealt with its failure and later batches may run. */
    public void failed(Throwable thrown) {
        Failure failure = Faults.of(thrown);
        if (failure.passes() || !warehouse().isOpen()) {
            throw failure;
        }
        current.load().rolledBack(failure);
        if (parts.size() > 1) {
            throw new Failure(
                    current.load().load().name() + ": " + failure.getMessage() + " Every target is as it was.",
                    failure);
        }
        if (!piece().afterFailure(failure)) {
            throw failure;
        }
        attempt.survive(failure);
    }

    private static final class LostRun extends Failure {
        private static final long serialVersionUID = 1L;

        LostRun() {
            super(
                    "the run lost its lock in the warehouse, so another process may carry it on. The batch was rolled back.");
        }

        @Override
        public boolean passes() {
            return true;
        }
    }
}
