package dev.tidemark.load.netchange;

import dev.tidemark.Words;
import dev.tidemark.database.Session;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How far a load's latest backfill has come. {@code status} has it as the figure {@code backfill}.
 *
 * @param moved the batches that have joined the queue, loaded or not
 * @param keysWaiting those of the batches that are in the queue
 * @param waitingSince when the oldest of those batches was moved
 * @param secondsLeft at the pace so far, pauses included; null until a batch is loaded, and once all are
 */
public record BackfillStatus(
        Instant madeAt,
        boolean cancelled,
        long batches,
        long moved,
        long loaded,
        long keys,
        long keysLoaded,
        long keysWaiting,
        @Nullable Instant waitingSince,
        @Nullable Long secondsLeft) {

    /** One batch shows only how long it waited; from two on, the pace takes in the schedule. */
    private static final String FIND = """
            select made_at, cancelled, count(number), count(moved_at), count(loaded_at),
                sum(key_count), sum(key_count) filter (where loaded_at is not null),
                sum(key_count) filter (where moved_at is not null and loaded_at is null),
                min(moved_at) filter (where loaded_at is null),
                ceil(nullif(count(number) - count(loaded_at), 0) * extract(epoch from case count(loaded_at)
                    when 1 then max(loaded_at) - min(moved_at)
                    else (max(loaded_at) - min(loaded_at)) / (count(loaded_at) - 1) end))::bigint
            from tidemark.backfill left join tidemark.backfill_batch using (load)
            where load = ? group by made_at, cancelled
            """;

    public static Optional<BackfillStatus> find(Session warehouse, String load) {
        return warehouse.first(
                FIND,
                row -> new BackfillStatus(
                        row.instant(1),
                        row.flag(2),
                        row.number(3),
                        row.number(4),
                        row.number(5),
                        row.number(6),
                        row.number(7),
                        row.number(8),
                        row.instantOrNull(9),
                        row.numberOrNull(10)),
                load);
    }

    public boolean underWay() {
        return !cancelled && loaded < batches;
    }

    @Override
    public String toString() {
        if (!underWay()) {
            return (cancelled ? "cancelled after " : "done, ") + Words.count(loaded, "batch") + " with "
                    + Words.count(keysLoaded, "key");
        }
        return "%s of %s loaded (%s of %s), %s in the queue, %s"
                .formatted(
                        Words.number(loaded),
                        Words.count(batches, "batch"),
                        Words.number(keysLoaded),
                        Words.count(keys, "key"),
                        Words.number(moved - loaded),
                        secondsLeft == null
                                ? "time left not known yet"
                                : "about " + Words.span(Duration.ofSeconds(secondsLeft)) + " left");
    }
}
