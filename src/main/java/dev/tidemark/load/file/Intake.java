package dev.tidemark.load.file;

import dev.tidemark.control.Deliveries.Delivery;
import dev.tidemark.control.Event;
import dev.tidemark.load.Piece;
import dev.tidemark.load.file.Admission.Reason;
import dev.tidemark.load.file.FileLedger.Entry;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds the files that a run takes: first those it has had before and that need loading again, then the new ones. */
record Intake(Desk desk) {
    /** @param known set for a file in {@code done/} or {@code failed/} */
    record Waiting(Sighting file, Optional<Admission> known) {}

    List<Piece> plan() {
        if (!desk.run().isPreview()) {
            desk.inbox().create();
        }
        noticeDroppedTarget();
        List<Sighting> landed = desk.inbox().files();
        landed.forEach(file -> heldBack(file).ifPresent(desk.run()::say));
        List<Waiting> taken = desk.run().isPreview() ? waiting(landed) : settled(waiting(landed));

        Map<Path, Waiting> lastOfMarker = new HashMap<>();
        for (Waiting waiting : taken) {
            marker(waiting).ifPresent(marker -> lastOfMarker.put(marker, waiting));
        }
        return taken.stream()
                .<Piece>map(waiting -> new FilePiece(
                        desk, waiting, marker(waiting).filter(marker -> waiting.equals(lastOfMarker.get(marker)))))
                .toList();
    }

    private Optional<Path> marker(Waiting waiting) {
        return waiting.known().isPresent()
                ? Optional.empty()
                : desk.inbox().marker(waiting.file().name());
    }

    private void noticeDroppedTarget() {
        if (!desk.target().exists()
                && desk.ledger().newestLoaded().filter(entry -> !entry.owed()).isPresent()) {
            desk.warehouse().transaction(() -> {
                desk.ledger().oweAll();
                desk.deliveries().forget();
                desk.run()
                        .event(
                                Event.LOAD_RESTARTED,
                                desk.settings().target() + " is gone, so the files in done/ are loaded again.",
                                Map.of());
            });
        }
    }

    /** Why a file that has landed is not taken. */
    Optional<String> heldBack(Sighting file) {
        if (desk.inbox().lacksMarker(file.name())) {
            return desk.inbox()
                    .marker(file.name())
                    .map(marker -> file.name() + " waits for " + marker.getFileName() + ".");
        }
        return Admission.namedRunId(desk.settings(), file.name())
                .flatMap(desk.deliveries()::find)
                .filter(Delivery::skipped)
                .map(skipped -> file.name() + " stays where it is, since its run ID is skipped. To bring that back: "
                        + desk.command("reload", skipped.runId()));
    }

    List<Waiting> waiting(List<Sighting> landed) {
        Set<String> names = landed.stream().map(Sighting::name).collect(Collectors.toSet());
        List<Waiting> waiting = new ArrayList<>();
        for (Entry entry : desk.ledger().watched()) {
            desk.kept(entry)
                    .ifPresent(file -> reasonToRetake(entry, file, names.contains(entry.name()))
                            .ifPresent(reason ->
                                    waiting.add(new Waiting(file, Optional.of(Admission.of(reason, entry))))));
        }
        landed.stream()
                .filter(file -> heldBack(file).isEmpty())
                .forEach(file -> waiting.add(new Waiting(file, Optional.empty())));
        return waiting;
    }

    /** A stalled writer still holds its file open after the move, and writes to it in its new place. */
    private Optional<Reason> reasonToRetake(Entry entry, Sighting file, boolean hasSuccessor) {
        if (entry.hasFailed()) {
            boolean changed =
                    file.size() != entry.failedSize() || !file.modified().equals(entry.failedModified());
            return changed && !hasSuccessor ? Optional.of(Reason.CORRECTED) : Optional.empty();
        }
        if (file.size() > entry.size() && desk.begins(file, entry)) {
            return Optional.of(Reason.GROWN);
        }
        return entry.owed() ? Optional.of(Reason.AGAIN) : Optional.empty();
    }

    private List<Waiting> settled(List<Waiting> waiting) {
        Map<Path, Sighting> ready = new HashMap<>();
        List<Sighting> unsure = new ArrayList<>();
        for (Waiting each : waiting) {
            if (isMarkedDone(each)) {
                ready.put(each.file().path(), each.file());
            } else {
                unsure.add(each.file());
            }
        }
        new Settling(desk.settings().settle(), desk.run()).await(unsure).forEach(file -> ready.put(file.path(), file));
        return waiting.stream()
                .flatMap(
                        each -> Optional.ofNullable(ready.get(each.file().path()))
                                .map(file -> new Waiting(file, each.known()))
                                .stream())
                .toList();
    }

    /** A done file that is older than its file may be left from an earlier one, and vouches for nothing. */
    private boolean isMarkedDone(Waiting waiting) {
        return marker(waiting)
                .flatMap(Sighting::of)
                .filter(marker -> !marker.modified().isBefore(waiting.file().modified()))
                .isPresent();
    }
}
