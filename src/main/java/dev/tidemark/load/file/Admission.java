package dev.tidemark.load.file;

import dev.tidemark.load.file.FileLedger.Entry;
import dev.tidemark.load.file.csv.BadFile;
import java.util.Optional;
import java.util.regex.Matcher;

/**
 * What a file is to the ledger, and so which run ID it gets.
 *
 * @param runId empty for a file that gets the next
 * @param entry what the ledger has under that run ID
 */
record Admission(Reason reason, Optional<Long> runId, Optional<Entry> entry) {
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

    static Admission of(Reason reason, Entry entry) {
        return new Admission(reason, Optional.of(entry.runId()), Optional.of(entry));
    }

    /** For a file in the folder itself. */
    static Admission of(Desk desk, Sighting file) {
        Optional<Long> named = namedRunId(desk.settings(), file.name());
        if (named.isEmpty() && desk.settings().runIdPattern().isPresent()) {
            throw new BadFile("`run_id_pattern` finds no run ID in its name. A run ID has 1 to 18 digits.");
        }
        FileLedger ledger = desk.ledger();
        Optional<Entry> last = named.isPresent() ? ledger.find(named.get()) : ledger.lastLoaded(file.name());
        if (last.isPresent() && last.get().isLoaded()) {
            Entry entry = last.get();
            if (!entry.name().equals(file.name())) {
                throw new BadFile("its run ID " + entry.runId() + " is that of " + entry.name()
                        + ". Give it another number or, to replace that file's rows, that name.");
            }
            Optional<Reason> known = recognise(desk, file, entry);
            if (known.isPresent()) {
                return of(known.get(), entry);
            }
        }
        Optional<Entry> corrected =
                named.isPresent() ? last : ledger.lastFailed(file.name()).filter(entry -> !entry.isLoaded());
        return corrected.map(entry -> of(Reason.CORRECTED, entry)).orElse(new Admission(Reason.NEW, named, corrected));
    }

    /** Whether this is the very file that was last loaded under its name. */
    private static Optional<Reason> recognise(Desk desk, Sighting file, Entry last) {
        boolean unmoved = !last.moved() && desk.kept(last).isEmpty();
        boolean sameSize = file.size() == last.size();
        if (!(sameSize || unmoved || last.hasFailed()) || !desk.begins(file, last)) {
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

    static Optional<Long> namedRunId(FileSettings settings, String name) {
        return settings.runIdPattern()
                .map(pattern -> pattern.matcher(name))
                .filter(Matcher::find)
                .map(found -> found.group(1))
                .filter(digits -> digits.matches("\\d{1,18}"))
                .map(Long::valueOf);
    }

    boolean loads() {
        return reason != Reason.DUPLICATE && reason != Reason.UNMOVED;
    }

    String describe(String file) {
        return file + runId.map(id -> ", run ID " + id).orElse("") + reason.remark;
    }
}
