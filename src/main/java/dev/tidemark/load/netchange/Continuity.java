package dev.tidemark.load.netchange;

import dev.tidemark.Failure;
import java.util.List;
import java.util.Optional;

/**
 * Whether the queue holds every change that the exports lack.
 *
 * @param lastBatch the last that the source knows of
 * @param unkeyed the tables with a queued change that belongs to no key
 */
record Continuity(
        NetChangeRun on,
        Inspection inspection,
        Optional<Progress.Saved> saved,
        Optional<String> lastBatch,
        List<String> unkeyed) {

    static Continuity of(NetChangeRun on) {
        Inspection inspection = on.requireCapture();
        return new Continuity(on, inspection, on.progress.find(), on.queue.lastBatch(), on.queue.unkeyed());
    }

    /** Why the exports must be loaded afresh, whatever the queue holds. */
    Optional<String> restart() {
        return on.exports.stream()
                .flatMap(export -> on
                        .progress
                        .whyStartOver(export.name(), on.dependencies(export).views())
                        .stream())
                .findFirst();
    }

    /** How a change may have been missed. */
    Optional<String> gap() {
        if (saved.isEmpty()) {
            return Optional.empty();
        }
        return inspection
                .gapSince(on.progress.seals())
                .or(() -> saved.get().follows(lastBatch)
                        ? Optional.empty()
                        : Optional.of("its queue is not where the warehouse left it: one of the two databases was"
                                + " restored, or a copy of the warehouse has taken changes"))
                .or(() -> unkeyed.contains(on.capture.place().queue())
                        ? Optional.of("its queue was truncated")
                        : Optional.empty())
                .or(() -> on.capture.watches().stream()
                        .filter(Watch::keyed)
                        .flatMap(watch -> changed(watch).stream())
                        .findFirst()
                        .map(table -> table + " was truncated, or written while its key could not be read"));
    }

    Failure stop(String gap) {
        return new Failure(
                gap + ", so changes may have been missed. Nothing was changed. Type: " + on.refreshCommand());
    }

    /** A lookup table of the export that has changed, and with it perhaps any of the export's rows. */
    Optional<String> changedLookup(ExportRun export) {
        return on.dependencies(export).watches().stream()
                .filter(watch -> !watch.keyed())
                .flatMap(watch -> changed(watch).stream())
                .findFirst();
    }

    private Optional<String> changed(Watch watch) {
        return inspection.seals().stream()
                .filter(seal -> seal.watch().equals(watch.tag()) && unkeyed.contains(seal.table()))
                .map(Seal::table)
                .findFirst();
    }
}
