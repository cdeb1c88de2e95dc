package dev.tidemark.load.runid;

import dev.tidemark.control.Deliveries.Delivery;
import dev.tidemark.load.runid.RunId.State;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Sets what is staged beside what was loaded, and so finds where each run ID stands. It touches no database. */
final class Backlog {
    /** Below every run ID, and still a {@code bigint} when it is written out in SQL. */
    static final long NO_RUN_ID = Long.MIN_VALUE + 1;

    private final NavigableMap<Long, RunId> runIds = new TreeMap<>();
    private final NavigableMap<Long, RunId> staying = new TreeMap<>();
    private final Rules rules;

    /**
     * @param filtered whether the load reads less than the whole staging table, so that a delivery's size says little
     * @param takesEmpty whether a delivery with no rows means anything to the target
     * @param untagged whether a run ID was adopted with rows that do not say where they came from
     */
    record Rules(
            Write write,
            String selection,
            String definition,
            boolean filtered,
            boolean takesEmpty,
            LongPredicate untagged) {}

    Backlog(Rules rules, Map<Long, Long> staged, Map<Long, Delivery> deliveries, Map<Long, FeedRunIds.Entry> entries) {
        this.rules = rules;
        var ids = new TreeSet<>(staged.keySet());
        ids.addAll(deliveries.keySet());
        ids.addAll(entries.keySet());
        boolean purgedAbove = false;
        for (long id : ids.descendingSet()) {
            long rows = staged.getOrDefault(id, 0L);
            Delivery delivery = deliveries.get(id);
            FeedRunIds.Entry entry = entries.get(id);
            State state = state(rows, delivery, entry);
            if (state == null) {
                continue;
            }
            Long revision = delivery != null && delivery.isDelivered() ? Long.valueOf(delivery.revision()) : null;
            var runId = new RunId(id, state, rows, entry == null ? null : entry.loadedRows(), revision);
            // A satellite can start over only from above its last purged run ID.
            boolean stuck = purgedAbove && rules.write() == Write.SATELLITE && runId.startsOver();
            if (stuck || (rules.untagged().test(id) && (state == State.LOADED || runId.startsOver()))) {
                runId = runId.as(State.PURGED);
            }
            runIds.put(id, runId);
            if (runId.isLoaded() && runId.counts()) {
                staying.put(id, runId);
            }
            purgedAbove |= !runId.isWhole();
        }
    }

    private @Nullable State state(long staged, @Nullable Delivery delivery, FeedRunIds.@Nullable Entry entry) {
        Long loaded = entry == null ? null : entry.loadedRows();
        if ((entry != null && entry.skipped()) || (delivery != null && delivery.skipped())) {
            if (entry == null || loaded == null) {
                return State.SKIPPED;
            }
            return entry.definition().equals(FeedRunIds.KEPT) ? State.PURGED : State.WITHDRAWN;
        }
        Delivery delivered = delivery != null && delivery.isDelivered() ? delivery : null;
        if (entry == null || loaded == null) {
            return staged > 0 || (rules.takesEmpty() && delivered != null && delivered.rows() == 0) ? State.NEW : null;
        }
        if (delivered != null && entry.revision() != null && entry.revision() != delivered.revision()) {
            return rules.filtered() || staged >= delivered.rows() ? State.REPLACED : State.PURGED;
        }
        boolean wasPurged = entry.leftRows() < loaded;
        if (!entry.selection().equals(rules.selection())) {
            if (wasPurged && entry.leftRows() == 0 && staged > 0) {
                return staged < loaded ? State.REFILLED : State.EDITED;
            }
            return wasPurged || (staged == 0 && loaded > 0) ? State.PURGED : State.EDITED;
        }
        if (staged < loaded) {
            return staged > entry.leftRows() ? State.REFILLED : State.PURGED;
        }
        if (staged > loaded) {
            return State.GROWN;
        }
        if (wasPurged) {
            return State.REPLACED;
        }
        if (entry.definition().equals(rules.definition())) {
            return State.LOADED;
        }
        return entry.definition().isEmpty() ? State.RESET : State.EDITED;
    }

    Optional<RunId> find(long id) {
        return Optional.ofNullable(runIds.get(id));
    }

    List<RunId> where(Predicate<RunId> condition) {
        return runIds.values().stream().filter(condition).toList();
    }

    List<RunId> waiting() {
        return where(RunId::isWaiting);
    }

    Optional<RunId> highestLoaded() {
        return Optional.ofNullable(staying.lastEntry()).map(Map.Entry::getValue);
    }

    /** One that is brought back after a skip is not. */
    boolean isLate(RunId runId) {
        return find(runId.id()).filter(found -> found.state() == State.NEW).isPresent()
                && staying.higherKey(runId.id()) != null;
    }

    /** One batch of a run that goes on through all that is waiting, lowest first. */
    Change inTurn(List<RunId> batch) {
        List<RunId> later = new ArrayList<>(alone(batch).later());
        // These are mended when their own turn comes. Otherwise each batch of a reset would read all that follows it.
        while (!later.isEmpty() && later.get(later.size() - 1).startsOver()) {
            later.remove(later.size() - 1);
        }
        return Change.of(batch, later);
    }

    /** A change that must leave the whole history right by itself. */
    Change alone(List<RunId> batch) {
        var ids = new TreeSet<>(batch.stream().map(RunId::id).toList());
        return Change.of(
                batch,
                staying.tailMap(ids.first(), false).values().stream()
                        .filter(runId -> !ids.contains(runId.id()))
                        .toList());
    }

    /** All that staging still vouches for: above the last purged run ID, and below the first that waits to be mended. */
    Change verifiable() {
        long from = where(runId -> !runId.isWhole()).stream()
                .mapToLong(runId -> runId.id() + 1)
                .max()
                .orElse(NO_RUN_ID);
        long through = where(runId -> runId.id() >= from && runId.isLoaded() && runId.isWaiting()).stream()
                .mapToLong(runId -> runId.id() - 1)
                .min()
                .orElse(Long.MAX_VALUE);
        List<RunId> settled =
                where(runId -> runId.state() == State.LOADED && runId.id() >= from && runId.id() <= through);
        return new Change(settled, List.of(), from, through, true);
    }
}
