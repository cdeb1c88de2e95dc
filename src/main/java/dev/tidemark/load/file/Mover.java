package dev.tidemark.load.file;

import dev.tidemark.Failure;
import dev.tidemark.control.Event;
import dev.tidemark.load.DiskFailure;
import dev.tidemark.load.file.FileLedger.Entry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Decides where one file goes, and keeps the ledger in step. The place is recorded before the move and confirmed after
 * it, so that a run can tell what a process that died between the two has left.
 */
final class Mover {
    private final FileRun run;
    private final Inbox inbox;
    private final FileState file;
    private final String name;
    private final Optional<Path> doneFile;

    private Optional<Long> runId = Optional.empty();
    private Optional<Move> move = Optional.empty();
    /** Where the attempt before this one lay in {@code failed/}. */
    private Optional<Path> earlierFailure = Optional.empty();

    private boolean confirmed;

    Mover(FileRun run, FileState file, String name, Optional<Path> doneFile) {
        this.run = run;
        this.inbox = run.inbox();
        this.file = file;
        this.name = name;
        this.doneFile = doneFile;
    }

    /** Call it inside the batch, and {@link #confirm} after the commit. */
    void toDone(long id, Arrival arrival) {
        Optional<Entry> entry = arrival.entry();
        // A duplicate takes the place of its twin, where it is watched in case its writer has only stalled.
        Optional<Path> twin = entry.filter(unused -> !arrival.loads()).flatMap(run::intact);
        Path place = twin.orElseGet(() -> placeIn(Inbox.DONE, id));
        run.ledger().keep(id, inbox.relative(place));
        runId = Optional.of(id);
        move = Optional.of(new Move(file.path(), place, Optional.empty()));
        earlierFailure = failedCopy(entry, place);
    }

    void confirm() {
        confirmed = true;
    }

    /** Call it after the rollback. A file whose name gives no run ID of its own stays out of the ledger. */
    void toFailed(Optional<Long> id, Optional<Entry> earlier, String problem) {
        Path place = placeIn(Inbox.FAILED, id.orElse(0L));
        Map<String, Object> detail = new HashMap<>(Map.of("file", name, "kept_as", inbox.relative(place)));
        id.ifPresent(known -> detail.put("run_id", known));
        run.warehouse().transaction(() -> {
            id.ifPresentOrElse(
                    known -> {
                        run.ledger().recordFailed(known, name, file);
                        run.ledger().keep(known, inbox.relative(place));
                    },
                    () -> run.ledger().vacate(inbox.relative(place)));
            run.load().event(Event.FILE_FAILED, name + ": " + problem, detail);
        });
        runId = id;
        move = Optional.of(new Move(file.path(), place, Optional.of(note(problem, earlier))));
        earlierFailure = failedCopy(earlier, place);
        confirmed = true;
    }

    private Optional<Path> failedCopy(Optional<Entry> entry, Path newPlace) {
        return entry.filter(Entry::hasFailed).flatMap(run::place).filter(kept -> !kept.equals(newPlace));
    }

    private Path placeIn(String subfolder, long id) {
        return file.path().startsWith(inbox.folder().resolve(subfolder))
                ? file.path()
                : inbox.placeIn(subfolder, name, id);
    }

    private String note(String problem, Optional<Entry> earlier) {
        return name + ": " + problem + "\n\n" + advice(earlier) + "\n";
    }

    private String advice(Optional<Entry> earlier) {
        if (runId.isEmpty()) {
            return "None of it was loaded.\nPut it back in " + inbox.folder() + " under another name.";
        }
        long id = runId.get();
        if (earlier.filter(Entry::isLoaded).isPresent()) {
            return "The rows that run ID " + id + " had are as they were.\n"
                    + "Correct this file where it lies to replace them, or delete it to keep them.";
        }
        boolean recurs = run.settings().runIdPattern().isEmpty()
                && run.ledger().named(name).stream().anyMatch(Entry::isLoaded);
        String how = recurs
                ? "Correct it here: another " + name + " in " + inbox.folder() + " may be taken for the next delivery."
                : "Correct it here, or put it back in " + inbox.folder() + " as " + name + ".";
        return "None of it was loaded.\n" + how + " It keeps run ID " + id + ".\nTo give it up: "
                + run.command("skip", id);
    }

    /** A file that was replaced or added to since it was read stays, so that the next run sees it. */
    Optional<Move> move() {
        move = move.filter(unused -> confirmed && file.isCurrent());
        return move;
    }

    void finish() {
        if (move.isEmpty()) {
            return;
        }
        Move done = move.get();
        if (done.changesPlace() && file.isCurrent()) {
            throw new Failure(file.path() + " could not be moved to " + done.to()
                    + ". It will not be loaded twice. Let Tidemark's user write in both folders.");
        }
        runId.ifPresent(run.ledger()::recordMoved);
        earlierFailure.ifPresent(this::retire);
        if (done.note().isEmpty()) {
            doneFile.ifPresent(Mover::delete);
        }
    }

    /** The file that took the run ID may be the next day's, so a copy that is still there keeps a warning. */
    private void retire(Path copy) {
        if (Files.exists(copy)) {
            try {
                Files.writeString(
                        Path.of(copy + ".replaced.txt"),
                        "This file failed, and a later " + name + " has taken its run ID " + runId.orElseThrow()
                                + ".\nPut back now, it would count as newer than that one.\n");
            } catch (IOException e) {
                throw new DiskFailure("the note beside " + copy + " could not be written", e);
            }
        }
        delete(Inbox.noteOf(copy));
    }

    private static void delete(Path path) {
        try {
            Files.deleteIfExists(path);
        } catch (IOException e) {
            throw new DiskFailure(path + " could not be deleted", e);
        }
    }
}
