package dev.tidemark.load.netchange;

import dev.tidemark.Failure;
import dev.tidemark.Words;
import dev.tidemark.load.LoadRun;
import dev.tidemark.load.LoadStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What {@code status} says of a net-change load. */
final class Status {
    private Status() {}

    static LoadStatus of(NetChangeLoad load, LoadRun run) {
        List<String> notes = new ArrayList<>();
        Optional<Queue.Backlog> known = queued(run, notes);
        Queue.Backlog queued = known.orElse(Queue.Backlog.NONE);
        Optional<BackfillStatus> backfill = new Backfill(run).status();
        long keys = queued.keys() + backfill.map(BackfillStatus::keysWaiting).orElse(0L);
        Duration age = backfill.map(BackfillStatus::waitingSince)
                .map(since -> Duration.between(since, run.now()))
                .filter(waited -> waited.compareTo(queued.age()) > 0)
                .orElse(queued.age());

        Map<String, Object> figures = new LinkedHashMap<>();
        if (known.isPresent()) {
            figures.put("queue_length", keys);
            figures.put("queue_age_seconds", age.toSeconds());
        }
        backfill.ifPresent(status -> figures.put("backfill", status));
        Optional<BackfillStatus> underWay = backfill.filter(BackfillStatus::underWay);
        underWay.ifPresent(status -> notes.add("backfill: " + status));

        Optional<Progress.Saved> saved = new Progress(run).find();
        String position =
                saved.isEmpty() ? "not refreshed yet" : underWay.isPresent() ? "backfilling" : "following its queue";
        return new LoadStatus(
                known.isPresent() ? position : LoadStatus.UNKNOWN,
                keys,
                keys == 0 ? "" : Words.count(keys, "key") + " queued, oldest " + Words.span(age),
                saved.flatMap(progress -> incomplete(load, run, progress, underWay.isPresent())),
                notes,
                figures);
    }

    /** A source that is down must not hide what the warehouse knows. */
    private static Optional<Queue.Backlog> queued(LoadRun run, List<String> notes) {
        CaptureNames names = CaptureNames.of(run);
        try {
            var queue = new Queue(run.connect(run.sourceDatabase(), true), names);
            if (queue.exists()) {
                return Optional.of(queue.backlog());
            }
            notes.add("its capture is not installed. Type: tidemark capture install " + names.load());
            return Optional.of(Queue.Backlog.NONE);
        } catch (Failure failure) {
            notes.add("its queue cannot be read: " + failure.getMessage());
            return Optional.empty();
        }
    }

    private static Optional<String> incomplete(
            NetChangeLoad load, LoadRun run, Progress.Saved saved, boolean backfilling) {
        String cure = backfilling
                ? "A backfill is under way."
                : "Type: tidemark refresh %1$s, or to see whether it is whole: tidemark verify %1$s"
                        .formatted(load.name());
        if (!saved.filter().equals(load.fingerprint(run))) {
            return Optional.of("its filter or exports changed since its rows were loaded. " + cure);
        }
        if (!saved.whole()) {
            return Optional.of("only some of its rows have been refreshed. " + cure);
        }
        return load.targets().stream()
                .flatMap(target -> LoadStatus.lackingColumns(run.warehouse(), target, cure).stream())
                .findFirst();
    }
}
