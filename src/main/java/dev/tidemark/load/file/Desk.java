package dev.tidemark.load.file;

import dev.tidemark.control.Deliveries;
import dev.tidemark.database.Session;
import dev.tidemark.load.LoadRun;
import java.nio.file.Path;
import java.util.Optional;

/** What one run or command of a file load works with. */
record Desk(LoadRun run, FileSettings settings, FileTarget target) {
    Session warehouse() {
        return run.warehouse();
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

    /** What lies where a file was put. */
    Optional<Sighting> kept(FileLedger.Entry entry) {
        return Optional.ofNullable(entry.keptAs())
                .map(inbox().folder()::resolve)
                .flatMap(Sighting::of);
    }

    /** The kept file, if it still has exactly the bytes that were loaded. */
    Optional<Path> intact(FileLedger.Entry entry) {
        return kept(entry)
                .filter(file -> file.size() == entry.size() && begins(file, entry))
                .map(Sighting::path);
    }

    /** Whether a file begins with the bytes that were loaded. */
    boolean begins(Sighting file, FileLedger.Entry entry) {
        return entry.isLoaded()
                && file.size() >= entry.size()
                && settings.csv(file.path()).sha256(entry.size()).equals(entry.sha256());
    }

    String command(String verb, long runId) {
        return "tidemark " + verb + " " + run.load().name() + " --run-id " + runId;
    }
}
