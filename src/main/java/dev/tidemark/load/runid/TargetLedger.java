package dev.tidemark.load.runid;

import dev.tidemark.control.Deliveries;
import dev.tidemark.control.Deliveries.Delivery;
import dev.tidemark.transfer.Difference;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;

/** Tells the next load of a chain, through the ledger, what became of each run ID. A satellite ends its chain. */
record TargetLedger(Layout layout, Write write) {
    /** Call it before the difference is written. */
    List<Long> runIdsOf(Difference difference) {
        return write == Write.SATELLITE
                ? List.of()
                : layout.target()
                        .warehouse()
                        .list(
                                "select distinct " + layout.runId() + " from " + difference.differingRows(),
                                row -> row.number(1));
    }

    void added(Change change) {
        if (write != Write.SATELLITE) {
            Map<Long, Long> rows = count(layout.runId() + " = any(" + RunId.array(change.runIds()) + ")");
            change.incoming().forEach(runId -> rows.putIfAbsent(runId.id(), 0L));
            publish(change, rows, id -> false, Set.of());
        }
    }

    /** A hub's keys move between run IDs, so any later one may have gained or lost some. */
    void mended(Change change, List<Long> touched) {
        if (write != Write.SATELLITE) {
            long through = write == Write.NEW_KEYS ? Long.MAX_VALUE : change.through();
            Map<Long, Long> rows = count("%s between %d and %d".formatted(layout.runId(), change.from(), through));
            change.runIds().forEach(runId -> rows.putIfAbsent(runId.id(), 0L));
            publish(change, rows, id -> id >= change.from() && id <= through, new HashSet<>(touched));
        }
    }

    /** Enters the rows of a table that is being adopted. */
    void adopted() {
        if (write != Write.SATELLITE) {
            Map<Long, Long> rows = count(layout.runId() + " is not null");
            deliveries().all().stream().filter(Delivery::isDelivered).forEach(known -> rows.remove(known.runId()));
            deliveries().record(rows);
        }
    }

    /** A run ID gets a new revision only if its rows changed, since each makes the next load read it again. */
    private void publish(Change change, Map<Long, Long> rows, LongPredicate counted, Set<Long> touched) {
        Deliveries deliveries = deliveries();
        Set<Long> incoming = change.incoming().stream().map(RunId::id).collect(Collectors.toSet());
        Map<Long, Long> changed = new HashMap<>(rows);
        for (Delivery known : deliveries.from(change.from())) {
            long id = known.runId();
            if (!rows.containsKey(id) && !counted.test(id)) {
                continue;
            }
            long now = rows.getOrDefault(id, 0L);
            if (known.rows() != now || touched.contains(id)) {
                changed.put(id, now);
            } else if (known.isDelivered()) {
                changed.remove(id);
            }
            if (known.skipped() && (now > 0 || incoming.contains(id))) {
                deliveries.setSkipped(id, false);
            }
        }
        deliveries.record(changed);
        change.runIds().stream()
                .filter(runId -> !runId.counts() && rows.getOrDefault(runId.id(), 0L) == 0)
                .forEach(runId -> deliveries.setSkipped(runId.id(), true));
    }

    private Deliveries deliveries() {
        return new Deliveries(layout.target().warehouse(), layout.target().name());
    }

    /** The target's rows that meet a condition, by run ID. */
    Map<Long, Long> count(String condition) {
        return layout.target()
                .warehouse()
                .map(
                        "select %s, count(*) from %s where %s group by 1"
                                .formatted(layout.runId(), layout.target().sql(), condition),
                        row -> row.number(1),
                        row -> row.number(2));
    }
}
