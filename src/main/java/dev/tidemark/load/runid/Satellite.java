package dev.tidemark.load.runid;

import dev.tidemark.database.Quote;
import dev.tidemark.database.Session;
import dev.tidemark.transfer.RowKeys;
import dev.tidemark.transfer.ShrinkGuard;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A version of a key whenever it differs from the one before. Whatever happens to a run ID, the versions below it stay
 * right, so history is worked out again from there on: from those versions, and from the staged rows of that run ID and
 * of the later ones that it can affect.
 */
record Satellite(Layout layout, Staging staging, boolean allowShrink) implements History {
    private record Tally(long runId, long appeared, long vanished) {}

    @Override
    public Wanted after(Change change) {
        List<RunId> later = affected(change);
        layout.refusePurged(change, later);
        List<RunId> read = Stream.concat(change.incoming().stream(), later.stream())
                .sorted(Comparator.comparing(RunId::id))
                .toList();
        String keys = later.isEmpty() || layout.isFull() ? null : touchedKeys(change);
        var query = new VersionQuery(layout, staging, read, change.from(), keys);
        String versions = query.run();
        List<BadRunId> faults = new ArrayList<>(badKeys(versions));
        if (layout.isFull() && !change.sweeps()) {
            faults.addAll(shrinkage(change, versions, query));
        }
        faults.stream().min(Comparator.comparing(BadRunId::runId)).ifPresent(fault -> {
            throw fault;
        });
        long through = Math.max(
                change.through(),
                later.isEmpty() ? Long.MIN_VALUE : later.get(later.size() - 1).id());
        String scope = "%s between %d and %d".formatted(layout.runId(), change.from(), through)
                + (keys == null ? "" : " and " + layout.keyIsIn(keys));
        return new Wanted("select * from " + versions, change.replaces() || !later.isEmpty() ? scope : null, read);
    }

    /** A full extract settles every key, so nothing after the next one is affected. */
    private List<RunId> affected(Change change) {
        if (!layout.isFull()) {
            return change.later();
        }
        long between = change.later().stream()
                .filter(runId -> runId.id() < change.through())
                .count();
        return change.later().stream().limit(between + 1).toList();
    }

    /** A key that the run IDs had without a version, and no longer have, only repeated itself there: it stays as it is. */
    private String touchedKeys(Change change) {
        String key = Quote.names(layout.key());
        String staged = "select distinct %s from (%s) s".formatted(key, layout.staged(staging, change.incoming()));
        return layout.keyed(
                change.replaces()
                        ? "%s union select %s from %s where %s"
                                .formatted(staged, key, layout.target().sql(), change.replaced(layout.runId()))
                        : staged);
    }

    private List<BadRunId> badKeys(String versions) {
        String remedy = layout.isOrdered() ? "Make 'order_by' tell them apart" : "Say with 'order_by' which is last";
        return staging.warehouse()
                .list(
                        "select %s, %s, %s from %s where %3$s or tm$clash order by 1, 2 limit 1"
                                .formatted(
                                        layout.runId(),
                                        RowKeys.shown(layout.key(), ""),
                                        RowKeys.hasNull(layout.key()),
                                        versions),
                        row -> row.flag(3)
                                ? BadRunId.nullKey(layout.load(), row.number(1), row.text(2))
                                : BadRunId.holding(
                                        layout.load(),
                                        row.number(1),
                                        "two different rows for the key " + row.text(2),
                                        remedy));
    }

    /** Each extract is measured against the keys just before it, so that the size of a batch makes no difference. */
    private List<BadRunId> shrinkage(Change change, String versions, VersionQuery query) {
        Session warehouse = staging.warehouse();
        Set<Long> guarded = change.incoming().stream()
                .filter(runId -> runId.state() != RunId.State.RESET)
                .map(RunId::id)
                .collect(Collectors.toSet());
        long gained = 0;
        for (Tally tally : warehouse.list(
                "select %s, count(*) filter (where tm$appears), count(*) filter (where %s) from %s group by 1 order by 1"
                        .formatted(layout.runId(), layout.deleted(), versions),
                row -> new Tally(row.number(1), row.number(2), row.number(3)))) {
            long sinceStart = gained;
            Optional<String> refusal = new ShrinkGuard(
                            "the full extract of run ID " + tally.runId(),
                            layout.target()
                                    .name()
                                    .withSuffix(SatelliteViews.CURRENT)
                                    .toString(),
                            allowShrink || !guarded.contains(tally.runId()))
                    .refusal(tally.appeared(), tally.vanished(), () -> query.keysBefore() + sinceStart);
            if (refusal.isPresent()) {
                return List.of(
                        new BadRunId(tally.runId(), refusal.get(), BadRunId.skipIt(layout.load(), tally.runId())));
            }
            gained += tally.appeared() - tally.vanished();
        }
        return List.of();
    }
}
