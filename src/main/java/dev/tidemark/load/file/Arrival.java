package dev.tidemark.load.file;

import dev.tidemark.Failure;
import dev.tidemark.load.file.FileLedger.Entry;
import dev.tidemark.load.file.csv.BadFile;
import java.util.List;
import java.util.Optional;

/**
 * What a file is to the ledger, and so which run ID it gets.
 *
 * @param runId empty for a file that gets the next
 * @param entry what the ledger has under that run ID
 */
record Arrival(Reason reason, Optional<Long> runId, Optional<Entry> entry) {
    enum Reason {
        NEW(""),
        CORRECTED(" (corrected)"),
        GROWN(" (it has grown)"),
        AGAIN(" (again)"),
        DUPLICATE(" (a duplicate)"),
        /** Loaded by a process that died before it could move the file. */
        UNMOVED(" (loaded before)");

        private final String remark;

        Reason(String remark) {
            this.remark = remark;
        }
    }

    static Arrival of(Reason reason, Entry entry) {
        return new Arrival(reason, Optional.of(entry.runId()), Optional.of(entry));
    }

    /** For a file in the folder itself. */
    static Arrival of(FileRun run, FileState file) {
        Optional<Long> named = run.settings().namedRunId(file.name());
        if (named.isEmpty() && run.settings().runIdPattern().isPresent()) {
            throw new BadFile("`run_id_pattern` finds no run ID in its name. A run ID has 1 to 18 digits.");
        }
        List<Entry> known = named.isPresent()
                ? run.ledger().find(named.get()).stream().toList()
                : run.ledger().named(file.name());
        Optional<Entry> loaded = known.stream().filter(Entry::isLoaded).findFirst();
        if (loaded.isPresent()) {
            Entry entry = loaded.get();
            if (!entry.name().equals(file.name())) {
                throw new BadFile("its run ID " + entry.runId() + " is that of " + entry.name()
                        + ". Give it another number or, to replace that file's rows, that name.");
            }
            Optional<Reason> same = recognise(run, file, entry);
            if (same.isPresent()) {
                return of(same.get(), entry);
            }
        }
        Optional<Entry> corrected = named.isPresent() ? known.stream().findFirst() : correctedByName(run, known);
        return corrected.map(entry -> of(Reason.CORRECTED, entry)).orElse(new Arrival(Reason.NEW, named, corrected));
    }

    /**
     * The failed file, if any, that one of the same name corrects. It could as well be the next day's, which must take no
     * run ID from a file that waits to be corrected; and a late correction must not pass for the newest delivery.
     *
     * @param known as {@link FileLedger#named} gives them
     */
    private static Optional<Entry> correctedByName(FileRun run, List<Entry> known) {
        for (Entry older : known.stream().skip(1).toList()) {
            if (!older.isLoaded() && run.isTakenOut(older)) {
                throw new Unclear(run, older);
            }
        }
        boolean recurs = known.stream().anyMatch(Entry::isLoaded);
        return known.stream()
                .findFirst()
                .filter(newest -> !newest.isLoaded())
                // With nothing loaded since, a new run ID puts even a correction in its right order.
                .filter(failed -> !(recurs
                        && run.kept(failed).isPresent()
                        && !run.ledger().hasLoadedAfter(failed.runId())));
    }

    /** Whether this is the very file that was last loaded under its name. */
    private static Optional<Reason> recognise(FileRun run, FileState file, Entry last) {
        boolean unmoved = !last.moved() && run.kept(last).isEmpty();
        boolean sameSize = file.size() == last.size();
        if (!(sameSize || unmoved || last.hasFailed()) || !run.begins(file, last)) {
            return Optional.empty();
        }
        if (!sameSize) {
            return Optional.of(Reason.GROWN);
        }
        if ((last.owed() || last.hasFailed()) && !last.skipped()) {
            return Optional.of(Reason.AGAIN);
        }
        return Optional.of(unmoved ? Reason.UNMOVED : Reason.DUPLICATE);
    }

    boolean loads() {
        return reason != Reason.DUPLICATE && reason != Reason.UNMOVED;
    }

    String describe(String file) {
        return file + runId.map(id -> ", run ID " + id).orElse("") + reason.remark;
    }

    /** A file that may be a late correction or the newest delivery. Either guess could make older rows current. */
    static final class Unclear extends Failure {
        private static final long serialVersionUID = 1L;

        Unclear(FileRun run, Entry failed) {
            super(
                    ("it may be new, or the file that failed as run ID %s and has left failed/, and another of that name came"
                                    + " between. It stays where it is, not loaded. If it is the one that failed, move it to %s and touch it."
                                    + " If it is new: %s")
                            .formatted(
                                    failed.runId(),
                                    run.place(failed).orElseThrow(),
                                    run.command("skip", failed.runId())));
        }
    }
}
