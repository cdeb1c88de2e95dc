package dev.tidemark.load.file;

import dev.tidemark.control.Deliveries;
import dev.tidemark.database.Session;
import dev.tidemark.load.LoadRun;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** What one run or command of a file load works with. */
record FileRun(LoadRun load, FileSettings settings, FileTarget target) {
    Session warehouse() {
        return load.warehouse();
    }

    Inbox inbox() {
        return settings.inbox();
    }

    FileLedger ledger() {
        return new FileLedger(warehouse(), settings.target());
    }

    Deliveries deliveries() {
        return new Deliveries(warehouse(), settings.target());
    }

    /** Where a file was put. */
    Optional<Path> place(FileLedger.Entry entry) {
        return Optional.ofNullable(entry.keptAs()).map(inbox().folder()::resolve);
    }

    /** What lies there. */
    Optional<FileState> kept(FileLedger.Entry entry) {
        return place(entry).flatMap(FileState::of);
    }

    /** Whether a failed file has gone and left its note, as one does that is put back. */
    boolean isTakenOut(FileLedger.Entry entry) {
        return place(entry)
                .filter(place -> !Files.exists(place) && Files.exists(Inbox.noteOf(place)))
                .isPresent();
    }

    /** The kept file, if it still has exactly the bytes that were loaded. */
    Optional<Path> intact(FileLedger.Entry entry) {
        return kept(entry)
                .filter(file -> file.size() == entry.size() && begins(file, entry))
                .map(FileState::path);
    }

    /** Whether a file begins with the bytes that were loaded. */
    boolean begins(FileState file, FileLedger.Entry entry) {
        return entry.isLoaded()
                && file.size() >= entry.size()
                && settings.csv(file.path()).sha256(entry.size()).equals(entry.sha256());
    }

    String command(String verb, long runId) {
        return "tidemark " + verb + " " + load.load().name() + " --run-id " + runId;
    }
}
