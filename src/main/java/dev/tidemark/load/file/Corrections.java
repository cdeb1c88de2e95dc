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
record Corrections(Desk desk) {
    /** The rows are deleted only if the file that could bring them back is at hand. */
    Piece skip(long runId) {
        Optional<Entry> entry = desk.ledger().find(runId);
        if (entry.isEmpty() && desk.settings().runIdPattern().isEmpty()) {
            throw unknown(runId);
        }
        boolean loaded =
                entry.filter(Entry::isLoaded).isPresent() && desk.target().exists();
        boolean deletes = loaded && entry.flatMap(desk::intact).isPresent();
        String what = "set run ID " + runId
                + entry.map(known -> " (" + known.name() + ")").orElse("") + " aside";
        if (!deletes) {
            return Piece.bookkeeping(
                    what + (loaded ? "; its rows stay, since done/ no longer has the file" : ""),
                    () -> desk.deliveries().setSkipped(runId, true));
        }
        return Piece.of(what, () -> {
            desk.deliveries().setSkipped(runId, true);
            String table = desk.settings().target().sql();
            return new Counts(
                    0, 0, 0, desk.warehouse().execute("delete from " + table + " where tm_run_id = ?", runId));
        });
    }

    Piece reload(long runId) {
        Optional<Entry> entry = desk.ledger().find(runId).filter(Entry::isLoaded);
        Optional<Path> kept = entry.flatMap(desk::intact);
        if (entry.isPresent() && kept.isPresent()) {
            return reload(entry.get(), kept.get());
        }
        Optional<Delivery> skipped = desk.deliveries().find(runId).filter(Delivery::skipped);
        if (skipped.isPresent()
                && (entry.isEmpty() || storedRows(runId) == skipped.get().rows())) {
            return Piece.bookkeeping(
                    "bring run ID " + runId + " back", () -> desk.deliveries().setSkipped(runId, false));
        }
        throw entry.map(this::lost).orElseGet(() -> unknown(runId));
    }

    Piece reload(Entry entry, Path kept) {
        String what = desk.inbox().relative(kept) + ", run ID " + entry.runId();
        if (desk.run().isPreview()) {
            Counts counts = desk.target().exists()
                    ? new Verification(desk).compare(entry, kept, found -> found.counts(Writes.ALL))
                    : Counts.appended(desk.deliveries()
                            .find(entry.runId())
                            .map(Delivery::rows)
                            .orElse(0L));
            return Piece.bookkeeping(what + ": " + counts, () -> {});
        }
        Sighting file = Sighting.of(kept).orElseThrow(() -> lost(entry));
        Loading loading = Loading.prepare(desk, file, entry.name(), entry.runId(), Optional.of(entry));
        return Piece.of(what, () -> {
            desk.deliveries().setSkipped(entry.runId(), false);
            try (OpenFile open = loading.open()) {
                return loading.write(open, open.parse());
            }
        });
    }

    private long storedRows(long runId) {
        String table = desk.settings().target().sql();
        return desk.target().exists()
                ? desk.warehouse().number("select count(*) from " + table + " where tm_run_id = ?", runId)
                : 0;
    }

    Failure lost(Entry entry) {
        return new Failure("run ID " + entry.runId() + " cannot be loaded again: done/ no longer has " + entry.name()
                + " as it was loaded. "
                + (entry.keptAs() == null
                        ? ""
                        : "Put it back as " + desk.inbox().folder().resolve(entry.keptAs()) + "."));
    }

    private Failure unknown(long runId) {
        return new Failure("no file was loaded as run ID " + runId + ". Nothing was changed. To see the run IDs:"
                + " tidemark events");
    }
}
