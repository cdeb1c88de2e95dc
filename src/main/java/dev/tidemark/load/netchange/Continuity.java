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
        NetChangeRun attempt,
        CaptureState captureState,
        Optional<Progress.Saved> saved,
        Optional<String> lastBatch,
        List<String> unkeyed) {

    static Continuity of(NetChangeRun attempt) {
        CaptureState captureState = attempt.requireCapture();
        return new Continuity(
                attempt, captureState, attempt.progress.find(), attempt.queue.lastBatch(), attempt.queue.unkeyed());
    }

    /** Why the exports must be loaded afresh, whatever the queue holds. */
    Optional<String> restart() {
        return attempt.exports.stream()
                .flatMap(export ->
                        attempt
                                .progress
                                .whyStartOver(
                                        export.name(),
                                        attempt.dependencies(export).views())
                                .stream())
                .findFirst();
    }

    /** How a change may have been missed. */
    Optional<String> gap() {
        if (saved.isEmpty()) {
            return Optional.empty();
        }
        return captureState
                .gapSince(attempt.progress.seals())
                .or(() -> saved.get().follows(lastBatch)
                        ? Optional.empty()
                        : Optional.of("its queue is not where the warehouse left it: one of the two databases was"
                                + " restored, or a copy of the warehouse has taken changes"))
                .or(() -> unkeyed.contains(attempt.capture.names().queue())
                        ? Optional.of("its queue was truncated")
                        : Optional.empty())
                .or(() -> attempt.capture.watches().stream()
                        .filter(Watch::keyed)
                        .flatMap(watch -> changed(watch).stream())
                        .findFirst()
                        .map(table -> table + " was truncated, or written while its key could not be read"));
    }

    Failure stop(String gap) {
        return new Failure(
                gap + ", so changes may have been missed. Nothing was changed. Type: " + attempt.refreshCommand());
    }

    /** A lookup table of the export that has changed, and with it perhaps any of the export's rows. */
    Optional<String> changedLookup(ExportRun export) {
        return attempt.dependencies(export).watches().stream()
                .filter(watch -> !watch.keyed())
                .flatMap(watch -> changed(watch).stream())
                .findFirst();
    }

    private Optional<String> changed(Watch watch) {
        return captureState.seals().stream()
                .filter(seal -> seal.watch().equals(watch.tag()) && unkeyed.contains(seal.table()))
                .map(Seal::table)
                .findFirst();
    }
}
