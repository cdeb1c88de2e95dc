package dev.tidemark.load.file;

import dev.tidemark.Failure;
import dev.tidemark.control.Counts;
import dev.tidemark.control.Event;
import dev.tidemark.database.DatabaseFailure;
import dev.tidemark.load.CheckFailure;
import dev.tidemark.load.Piece;
import dev.tidemark.load.file.Arrival.Reason;
import dev.tidemark.load.file.FileLedger.Entry;
import dev.tidemark.load.file.csv.BadFile;
import dev.tidemark.load.file.csv.OpenFile;
import dev.tidemark.transfer.ShrinkGuard;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/**
 * One file's batch. {@code routes/file.yaml} takes it through {@link #open}, {@link #parsedAs}, the transaction, and
 * the {@link #move}.
 */
public final class FilePiece implements Piece {
    private final FileRun run;
    private final FileState file;
    private final Mover mover;
    private final String name;

    private @Nullable Arrival arrival;
    private @Nullable Failure refusal;
    private @Nullable PreparedFile prepared;
    private @Nullable OpenFile open;
    private @Nullable Iterator<CSVRecord> records;
    private Optional<Long> runId = Optional.empty();

    /** @param doneFile the done file that is used up with this file */
    FilePiece(FileRun run, WaitingFiles.Waiting waiting, Optional<Path> doneFile) {
        this.run = run;
        this.file = waiting.file();
        this.arrival = waiting.known().orElse(null);
        this.name = waiting.known().flatMap(Arrival::entry).map(Entry::name).orElse(file.name());
        this.mover = new Mover(run, file, name, doneFile);
    }

    /** Decided as late as can be, since an earlier batch of this run may bear on it. */
    private Arrival arrival() {
        if (arrival == null) {
            arrival = Arrival.of(run, file);
        }
        return arrival;
    }

    @Override
    public String describe() {
        String shown = BadFile.printable(run.inbox().relative(file.path()));
        try {
            return arrival().describe(shown);
        } catch (BadFile bad) {
            return shown + " (it will fail: " + bad.getMessage() + ")";
        } catch (Arrival.Unclear unclear) {
            return shown + " (it will stop the run: " + unclear.getMessage() + ")";
        }
    }

    /**
     * Makes the table ready and opens the file, outside the transaction. Empty if there are no rows to read. A failure
     * is kept for {@link #apply}, so that it ends the batch as any other does.
     */
    public Optional<OpenFile> open() {
        try {
            if (!file.isNameable()) {
                throw new Failure("its name is not UTF-8. It stays where it is, not loaded: rename it.");
            }
            Arrival arrived = arrival();
            runId = arrived.runId();
            if (arrived.loads()) {
                long id = runId.orElseGet(run.target()::nextRunId);
                runId = Optional.of(id);
                prepared = PreparedFile.prepare(run, file, name, id, arrived.entry());
                open = prepared.open();
            }
        } catch (Failure failure) {
            refusal = failure;
        }
        return Optional.ofNullable(open);
    }

    public void parsedAs(Iterator<CSVRecord> parsed) {
        records = parsed;
    }

    @Override
    public boolean writesRows() {
        return prepared != null;
    }

    @Override
    public Counts apply() {
        try (OpenFile reading = open) {
            if (refusal != null) {
                throw refusal;
            }
            Counts counts = prepared == null || reading == null
                    ? passOver()
                    : prepared.write(reading, Objects.requireNonNull(records));
            requireUnchanged();
            mover.toDone(runId.orElseThrow(), arrival());
            return counts;
        } catch (Failure failure) {
            requireUnchanged();
            throw failure.passes() ? failure : new OfFile(name, failure);
        }
    }

    private Counts passOver() {
        if (arrival().reason() == Reason.DUPLICATE) {
            long id = runId.orElseThrow();
            run.load()
                    .event(
                            Event.FILE_DUPLICATE,
                            name + " has the bytes that were loaded as run ID " + id + ", and is not loaded again.",
                            Map.of("file", name, "run_id", id));
        }
        return Counts.NONE;
    }

    private void requireUnchanged() {
        if (!file.isCurrent()) {
            throw new Changed(name);
        }
    }

    @Override
    public void afterCommit() {
        run.target().afterBatch(true);
        mover.confirm();
    }

    @Override
    public boolean afterFailure(Failure failure) {
        run.target().afterBatch(false);
        Throwable cause = failure instanceof OfFile ? failure.getCause() : failure;
        String problem = String.valueOf(Objects.requireNonNull(cause).getMessage());
        if (isFaultOfFile(cause)) {
            mover.toFailed(runId, Optional.ofNullable(arrival).flatMap(Arrival::entry), problem);
            return true;
        }
        // These wait for the operator, and must not hold up the files after them.
        return cause instanceof ShrinkGuard.Refused || !file.isNameable();
    }

    private static boolean isFaultOfFile(Throwable cause) {
        return cause instanceof BadFile
                || cause instanceof CheckFailure
                || (cause instanceof DatabaseFailure database
                        && database.state().startsWith("23"));
    }

    /** Where the file goes now. Empty if it stays for another run. */
    public Optional<Move> move() {
        return mover.move();
    }

    /** Follows the {@link #move}. */
    public void moved() {
        mover.finish();
    }

    /** A failure with the name of its file, and what became of that. */
    private static final class OfFile extends Failure {
        private static final long serialVersionUID = 1L;

        private final int exitCode;

        OfFile(String name, Failure cause) {
            super(
                    BadFile.printable(name) + ": " + cause.getMessage()
                            + (isFaultOfFile(cause) ? " None of it was loaded; it is in failed/ with a note." : ""),
                    cause);
            this.exitCode = cause.exitCode();
        }

        @Override
        public int exitCode() {
            return exitCode;
        }
    }

    private static final class Changed extends Failure {
        private static final long serialVersionUID = 1L;

        Changed(String name) {
            super(name + " changed while it was read, and none of it was loaded. If its writer pauses, raise `settle`"
                    + " or use `done_file`.");
        }

        @Override
        public boolean passes() {
            return true;
        }
    }
}
