package dev.tidemark.load.file;

import dev.tidemark.Failure;
import dev.tidemark.control.Counts;
import dev.tidemark.control.Event;
import dev.tidemark.database.DatabaseFailure;
import dev.tidemark.load.CheckFailure;
import dev.tidemark.load.Piece;
import dev.tidemark.load.file.Admission.Reason;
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
    private final Desk desk;
    private final Sighting file;
    private final Shelving shelving;
    private final String name;

    private @Nullable Admission admission;
    private @Nullable Failure refusal;
    private @Nullable Loading loading;
    private @Nullable OpenFile open;
    private @Nullable Iterator<CSVRecord> records;
    private Optional<Long> runId = Optional.empty();

    /** @param marker the done file that is used up with this file */
    FilePiece(Desk desk, Intake.Waiting waiting, Optional<Path> marker) {
        this.desk = desk;
        this.file = waiting.file();
        this.admission = waiting.known().orElse(null);
        this.name = waiting.known().flatMap(Admission::entry).map(Entry::name).orElse(file.name());
        this.shelving = new Shelving(desk, file, name, marker);
    }

    /** Decided as late as can be, since an earlier batch of this run may bear on it. */
    private Admission admission() {
        if (admission == null) {
            admission = Admission.of(desk, file);
        }
        return admission;
    }

    @Override
    public String describe() {
        String shown = BadFile.printable(desk.inbox().relative(file.path()));
        try {
            return admission().describe(shown);
        } catch (BadFile bad) {
            return shown + " (it will fail: " + bad.getMessage() + ")";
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
            Admission admitted = admission();
            runId = admitted.runId();
            if (admitted.loads()) {
                long id = runId.orElseGet(desk.target()::nextRunId);
                runId = Optional.of(id);
                loading = Loading.prepare(desk, file, name, id, admitted.entry());
                open = loading.open();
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
        return loading != null;
    }

    @Override
    public Counts apply() {
        try (OpenFile reading = open) {
            if (refusal != null) {
                throw refusal;
            }
            Counts counts = loading == null || reading == null
                    ? passOver()
                    : loading.write(reading, Objects.requireNonNull(records));
            requireUnchanged();
            shelving.toDone(runId.orElseThrow(), admission());
            return counts;
        } catch (Failure failure) {
            requireUnchanged();
            throw failure.passes() ? failure : new OfFile(name, failure);
        }
    }

    private Counts passOver() {
        if (admission().reason() == Reason.DUPLICATE) {
            long id = runId.orElseThrow();
            desk.run()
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
        desk.target().afterBatch(true);
        shelving.confirm();
    }

    @Override
    public boolean afterFailure(Failure failure) {
        desk.target().afterBatch(false);
        Throwable cause = failure instanceof OfFile ? failure.getCause() : failure;
        String problem = String.valueOf(Objects.requireNonNull(cause).getMessage());
        if (isFaultOfFile(cause)) {
            shelving.toFailed(runId, Optional.ofNullable(admission).flatMap(Admission::entry), problem);
            return true;
        }
        // These wait for the operator, and must not hold up the files after them.
        return problem.endsWith(ShrinkGuard.CONSENT) || !file.isNameable();
    }

    private static boolean isFaultOfFile(Throwable cause) {
        return cause instanceof BadFile
                || cause instanceof CheckFailure
                || (cause instanceof DatabaseFailure database
                        && database.state().startsWith("23"));
    }

    /** Where the file goes now. Empty if it stays for another run. */
    public Optional<Move> move() {
        return shelving.move();
    }

    /** Follows the {@link #move}. */
    public void moved() {
        shelving.finish();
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
