package dev.tidemark.load.file;

import dev.tidemark.Failure;
import dev.tidemark.control.Counts;
import dev.tidemark.control.Deliveries.Delivery;
import dev.tidemark.load.Piece;
import dev.tidemark.load.file.FileLedger.Entry;
import dev.tidemark.load.file.csv.OpenFile;
import dev.tidemark.transfer.Writes;
import java.nio.file.Path;
import java.util.Optional;

/** Sets a file's run ID aside, and loads one again from {@code done/}. */
record SkipAndReload(FileRun run) {
    /** The rows are deleted only if the file that could bring them back is at hand. */
    Piece skip(long runId) {
        Optional<Entry> entry = run.ledger().find(runId);
        if (entry.isEmpty() && run.settings().runIdPattern().isEmpty()) {
            throw unknown(runId);
        }
        boolean loaded =
                entry.filter(Entry::isLoaded).isPresent() && run.target().exists();
        boolean deletes = loaded && entry.flatMap(run::intact).isPresent();
        String what = "set run ID " + runId
                + entry.map(known -> " (" + known.name() + ")").orElse("") + " aside";
        if (!deletes) {
            return Piece.bookkeeping(
                    what + (loaded ? "; its rows stay, since done/ no longer has the file" : ""),
                    () -> run.deliveries().setSkipped(runId, true));
        }
        return Piece.of(what, () -> {
            run.deliveries().setSkipped(runId, true);
            String table = run.settings().target().sql();
            return new Counts(0, 0, 0, run.warehouse().execute("delete from " + table + " where tm_run_id = ?", runId));
        });
    }

    Piece reload(long runId) {
        Optional<Entry> entry = run.ledger().find(runId).filter(Entry::isLoaded);
        Optional<Path> kept = entry.flatMap(run::intact);
        if (entry.isPresent() && kept.isPresent()) {
            return reload(entry.get(), kept.get());
        }
        Optional<Delivery> skipped = run.deliveries().find(runId).filter(Delivery::skipped);
        if (skipped.isPresent()
                && (entry.isEmpty() || storedRows(runId) == skipped.get().rows())) {
            return Piece.bookkeeping(
                    "bring run ID " + runId + " back", () -> run.deliveries().setSkipped(runId, false));
        }
        throw entry.map(this::lost).orElseGet(() -> unknown(runId));
    }

    Piece reload(Entry entry, Path kept) {
        String what = run.inbox().relative(kept) + ", run ID " + entry.runId();
        if (run.load().isPreview()) {
            Counts counts = run.target().exists()
                    ? new Verification(run).compare(entry, kept, found -> found.counts(Writes.ALL))
                    : Counts.appended(run.deliveries()
                            .find(entry.runId())
                            .map(Delivery::rows)
                            .orElse(0L));
            return Piece.bookkeeping(what + ": " + counts, () -> {});
        }
        FileState file = FileState.of(kept).orElseThrow(() -> lost(entry));
        PreparedFile prepared = PreparedFile.prepare(run, file, entry.name(), entry.runId(), Optional.of(entry));
        return Piece.of(what, () -> {
            run.deliveries().setSkipped(entry.runId(), false);
            try (OpenFile open = prepared.open()) {
                return prepared.write(open, open.parse());
            }
        });
    }

    private long storedRows(long runId) {
        String table = run.settings().target().sql();
        return run.target().exists()
                ? run.warehouse().number("select count(*) from " + table + " where tm_run_id = ?", runId)
                : 0;
    }

    Failure lost(Entry entry) {
        return new Failure("run ID " + entry.runId() + " cannot be loaded again: done/ no longer has " + entry.name()
                + " as it was loaded. "
                + run.place(entry).map(place -> "Put it back as " + place + ".").orElse(""));
    }

    private Failure unknown(long runId) {
        return new Failure("no file was loaded as run ID " + runId + ". Nothing was changed. To see the run IDs:"
                + " tidemark events");
    }
}
