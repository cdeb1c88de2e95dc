package dev.tidemark.load.file;

import dev.tidemark.control.Deliveries.Delivery;
import dev.tidemark.control.Event;
import dev.tidemark.load.Piece;
import dev.tidemark.load.file.Arrival.Reason;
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
final class WaitingFiles {
    private final FileRun run;
    private final List<FileState> ready = new ArrayList<>();
    private final List<String> heldBack = new ArrayList<>();

    /** @param known set for a file in {@code done/} or {@code failed/} */
    record Waiting(FileState file, Optional<Arrival> known) {}

    /** Lists the folder. */
    WaitingFiles(FileRun run) {
        this.run = run;
        List<FileState> landed = run.inbox().files();
        Set<Long> skipped =
                landed.stream()
                        .flatMap(file -> run.settings().namedRunId(file.name()).stream())
                        .min(Long::compare)
                        .stream()
                        .flatMap(lowest -> run.deliveries().from(lowest).stream())
                        .filter(Delivery::skipped)
                        .map(Delivery::runId)
                        .collect(Collectors.toSet());
        for (FileState file : landed) {
            whyHeldBack(file, skipped).ifPresentOrElse(heldBack::add, () -> ready.add(file));
        }
    }

    /** Why files that have landed are not taken. */
    List<String> heldBack() {
        return heldBack;
    }

    List<Piece> plan() {
        if (!run.load().isPreview()) {
            run.inbox().create();
        }
        noticeDroppedTarget();
        heldBack.forEach(run.load()::say);
        List<Waiting> taken = run.load().isPreview() ? list() : settled(list());

        Map<Path, Waiting> lastOfDoneFile = new HashMap<>();
        for (Waiting waiting : taken) {
            doneFileOf(waiting).ifPresent(done -> lastOfDoneFile.put(done, waiting));
        }
        return taken.stream()
                .<Piece>map(waiting -> new FilePiece(
                        run, waiting, doneFileOf(waiting).filter(done -> waiting.equals(lastOfDoneFile.get(done)))))
                .toList();
    }

    private Optional<Path> doneFileOf(Waiting waiting) {
        return waiting.known().isPresent()
                ? Optional.empty()
                : run.inbox().doneFileOf(waiting.file().name());
    }

    private void noticeDroppedTarget() {
        if (!run.target().exists()
                && run.ledger().newestLoaded().filter(entry -> !entry.owed()).isPresent()) {
            run.warehouse().transaction(() -> {
                run.ledger().oweAll();
                run.deliveries().forget();
                run.load()
                        .event(
                                Event.LOAD_RESTARTED,
                                run.settings().target() + " is gone, so the files in done/ are loaded again.",
                                Map.of());
            });
        }
    }

    private Optional<String> whyHeldBack(FileState file, Set<Long> skipped) {
        if (run.inbox().lacksDoneFile(file.name())) {
            return run.inbox()
                    .doneFileOf(file.name())
                    .map(done -> file.name() + " waits for " + done.getFileName() + ".");
        }
        return run.settings()
                .namedRunId(file.name())
                .filter(skipped::contains)
                .map(runId -> file.name() + " stays where it is, since its run ID is skipped. To bring that back: "
                        + run.command("reload", runId));
    }

    List<Waiting> list() {
        List<Waiting> waiting = new ArrayList<>();
        for (Entry entry : run.ledger().watched()) {
            run.kept(entry)
                    .ifPresent(file -> reasonToRetake(entry, file)
                            .ifPresent(
                                    reason -> waiting.add(new Waiting(file, Optional.of(Arrival.of(reason, entry))))));
        }
        ready.forEach(file -> waiting.add(new Waiting(file, Optional.empty())));
        return waiting;
    }

    /** A stalled writer still holds its file open after the move, and writes to it in its new place. */
    private Optional<Reason> reasonToRetake(Entry entry, FileState file) {
        if (entry.hasFailed()) {
            boolean changed =
                    file.size() != entry.failedSize() || !file.modified().equals(entry.failedModified());
            return changed ? Optional.of(Reason.CORRECTED) : Optional.empty();
        }
        if (file.size() > entry.size() && run.begins(file, entry)) {
            return Optional.of(Reason.GROWN);
        }
        return entry.owed() ? Optional.of(Reason.AGAIN) : Optional.empty();
    }

    private List<Waiting> settled(List<Waiting> waiting) {
        Map<Path, FileState> complete = new HashMap<>();
        List<FileState> unsure = new ArrayList<>();
        for (Waiting each : waiting) {
            if (hasDoneFile(each)) {
                complete.put(each.file().path(), each.file());
            } else {
                unsure.add(each.file());
            }
        }
        new Settling(run.settings().settle(), run.load())
                .await(unsure)
                .forEach(file -> complete.put(file.path(), file));
        return waiting.stream()
                .flatMap(
                        each -> Optional.ofNullable(complete.get(each.file().path()))
                                .map(file -> new Waiting(file, each.known()))
                                .stream())
                .toList();
    }

    /** A done file that is older than its file may be left from an earlier one, and vouches for nothing. */
    private boolean hasDoneFile(Waiting waiting) {
        return doneFileOf(waiting)
                .flatMap(FileState::of)
                .filter(done -> !done.modified().isBefore(waiting.file().modified()))
                .isPresent();
    }
}
