package dev.tidemark.load.snapshot;

import dev.tidemark.Failure;
import dev.tidemark.Words;
import dev.tidemark.database.Catalog;
import dev.tidemark.load.Findings;
import dev.tidemark.load.LoadRun;
import dev.tidemark.load.LoadStatus;
import dev.tidemark.load.Storage;
import dev.tidemark.load.snapshot.Backups.Found;
import dev.tidemark.load.snapshot.SnapshotDay.State;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** What {@code status} and {@code check} say of a snapshot load. */
record Inspection(SnapshotLoad load, LoadRun run) {
    LoadStatus status() {
        var calendar = new Calendar(load, run);
        Optional<Posting> last = load.postings(run).newestUnskipped();
        Optional<Backups> backups = load.backups(run);
        int owed = backups.map(those -> those.owed().size()).orElse(0);

        Map<String, Object> figures = new LinkedHashMap<>();
        figures.put("postings", calendar.postings());
        last.ifPresent(posting -> {
            figures.put("last_date", posting.tags().date().toString());
            figures.put("last_run_id", posting.runId());
            figures.put("last_rows", posting.rows());
        });
        figures.put("backups_owed", owed);
        List<String> notes = new ArrayList<>();
        list(calendar.dates(State.MISSED), "missed_dates", "missed ", figures, notes);
        list(calendar.dates(State.SKIPPED), "skipped_dates", "every posting is skipped on ", figures, notes);
        list(calendar.dates(State.SHRANK), "shrunken_dates", "shrank by over half on ", figures, notes);

        List<Found> found = List.of();
        try {
            found = backups.map(Backups::list).orElse(List.of());
        } catch (Failure unreadable) {
            notes.add(String.valueOf(unreadable.getMessage()));
        }
        return new LoadStatus(
                last.map(posting -> posting.tags().date() + ", " + Words.count(posting.rows(), "row") + ", run ID "
                                + posting.runId())
                        .orElse("no posting"),
                owed,
                owed == 0 ? "" : Words.count(owed, "backup"),
                lacking(found, last),
                notes,
                figures);
    }

    private static void list(
            List<LocalDate> dates, String figure, String words, Map<String, Object> figures, List<String> notes) {
        figures.put(figure, dates.stream().map(LocalDate::toString).toList());
        if (!dates.isEmpty()) {
            notes.add(words + Words.count(dates.size(), "date") + ": " + Calendar.spans(dates));
        }
    }

    /** Two probes find a target that was dropped or emptied; counting every posting is for {@code verify}. */
    private Optional<String> lacking(List<Found> found, Optional<Posting> last) {
        PostingTable table = PostingTable.look(load, run);
        Optional<Posting> oldestBackedUp = found.stream()
                .map(Found::posting)
                .filter(Objects::nonNull)
                .filter(posting -> posting.rows() > 0)
                .findFirst();
        if (found.stream().noneMatch(backup -> backup.posting() == null)
                && Stream.concat(oldestBackedUp.stream(), last.stream()).noneMatch(table::lost)) {
            return Optional.empty();
        }
        return Optional.of(load.target() + " lacks postings. To bring them back: tidemark restore " + load.name() + " "
                + (found.isEmpty() ? "FOLDER" : found.get(0).file().getParent()));
    }

    void check(Findings findings) {
        load.backup()
                .ifPresentOrElse(
                        policy -> checkFolder(policy.folder().path(), findings),
                        () -> findings.advice("a posting cannot be captured again, and these have no backup."
                                + " Add backup: {folder: backups}"));
        PostingTable table = PostingTable.look(load, run);
        if (table.stored().contains(table.tags().date())) {
            checkIndexes(table, findings);
        }
        // Preparing a capture, in a preview, fails wherever a run's would.
        new Capture(load, run).describe();
    }

    private void checkIndexes(PostingTable table, Findings findings) {
        Storage.adviseIndex(run.warehouse(), load.target(), table.tags().date(), findings);
        String date = table.tags().date().name();
        List<String> tellApart =
                List.of(load.tagNames().postedAt(), load.tagNames().runId());
        for (Catalog.Index index : Catalog.indexes(run.warehouse(), load.target())) {
            if (index.unique() && index.columns().stream().noneMatch(tellApart::contains)) {
                findings.advice("the unique index " + index.name() + " may refuse a second posting"
                        + (index.columns().contains(date) ? " on one date" : "") + ". Add "
                        + table.tags().runId().sql() + " to it.");
            }
        }
    }

    private static void checkFolder(Path folder, Findings findings) {
        Storage.whyUnwritable(folder)
                .ifPresent(why -> findings.fault("backups cannot be written to " + folder + ": " + why));
    }
}
