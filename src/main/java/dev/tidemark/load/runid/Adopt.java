package dev.tidemark.load.runid;

import dev.tidemark.Failure;
import dev.tidemark.Misuse;
import dev.tidemark.control.Deliveries;
import dev.tidemark.database.Column;
import dev.tidemark.database.Quote;
import dev.tidemark.database.Session;
import dev.tidemark.database.TableName;
import dev.tidemark.load.Adoption;
import dev.tidemark.load.Piece;
import dev.tidemark.load.runid.RunId.State;
import dev.tidemark.transfer.RowKeys;
import dev.tidemark.transfer.Target;
import dev.tidemark.transfer.TargetRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** {@code adopt}: takes the target's rows as the right result of every run ID up to one. */
record Adopt(RunIdRun attempt, long through) {
    static long through(String load, Adoption adoption) {
        return adoption.throughRunId()
                .filter(unused -> adoption.mark().isEmpty())
                .orElseThrow(() -> new Misuse("name the last run ID that the target holds, and no mark: tidemark adopt "
                        + load + " --through-run-id N"));
    }

    Piece piece() {
        return Piece.bookkeeping("adopt its target as loaded through run ID " + through, this::adopt);
    }

    private void adopt() {
        Feed feed = attempt.feed();
        feed.claim();
        if (attempt.restarts()) {
            attempt.forgetTarget();
        }
        Map<Long, Long> held = attempt.definition().write() == Write.SQL ? Map.of() : adoptTable();
        Map<Long, RunId> runIds = new TreeMap<>();
        held.forEach((id, rows) -> runIds.put(id, new RunId(id, State.PURGED, 0, null, null)));
        attempt.backlog()
                .where(runId ->
                        runId.id() <= through && (runId.state() != State.SKIPPED || held.containsKey(runId.id())))
                .forEach(runId -> runIds.put(runId.id(), runId));
        // A run ID counts as purged if the target has, or was given, more of it than staging has now.
        feed.runIds()
                .loaded(runIds.values().stream()
                        .map(runId -> runId.with(Math.max(
                                runId.staged(),
                                Math.max(
                                        held.getOrDefault(runId.id(), 0L),
                                        Objects.requireNonNullElse(runId.loaded(), 0L)))))
                        .toList());
        feed.runIds().purged(List.copyOf(runIds.values()));
        feed.runIds()
                .kept(runIds.values().stream().filter(runId -> !runId.counts()).toList());
        if (attempt.definition().target().isPresent()) {
            feed.noteTargetRows(RunIdRun.hasRows(attempt.warehouse(), attempt.definition()));
        }
    }

    /** Gives the number of the table's rows for each adopted run ID. */
    private Map<Long, Long> adoptTable() {
        Session warehouse = attempt.warehouse();
        RunIdDefinition definition = attempt.definition();
        TableName table = definition.target().orElseThrow();
        if (!Target.exists(warehouse, table)) {
            throw new Failure(table + " does not exist, so there is nothing to adopt. A run will create it.");
        }
        TargetRecord.adopt(warehouse, table);
        var historyTable = new HistoryTable(attempt);
        Layout layout = historyTable.inspect();
        List<Column> lacking = historyTable.lacking();
        Column batchRunId = definition.tm().stamps().get(0);
        if (!lacking.contains(batchRunId)) {
            Deliveries.passRunId(
                    warehouse,
                    warehouse.number("select max(%s)::bigint from %s".formatted(batchRunId.sql(), table.sql())));
        }
        boolean tagged = !lacking.contains(definition.tm().sourceRunId());
        if (!tagged
                || warehouse.test(
                        "select exists (select from %s where %s is null)".formatted(table.sql(), layout.runId()))) {
            adoptUntagged(table);
        }
        if (!tagged) {
            return Map.of();
        }
        if (definition.write() == Write.SATELLITE) {
            refuseTwoVersionsAtOnce(layout);
        }
        var ledger = new TargetLedger(layout, definition.write());
        ledger.adopted();
        var held = new TreeMap<>(ledger.count(
                layout.runId() + " is not null and " + attempt.feed().ownRows()));
        List<Long> beyond = new ArrayList<>(held.tailMap(through, false).keySet());
        beyond.removeIf(id -> attempt.backlog().find(id).filter(RunId::isLoaded).isPresent());
        if (!beyond.isEmpty() && definition.write() != Write.NEW_KEYS) {
            throw new Failure(
                    "%s has rows of run ID %d, which a run would load a second time. Nothing was changed. Delete the rows above run ID %d, or: tidemark adopt %s --through-run-id %d"
                            .formatted(
                                    table, beyond.get(0), through, definition.load(), beyond.get(beyond.size() - 1)));
        }
        return held.headMap(through, true);
    }

    private void adoptUntagged(TableName table) {
        if (Target.isEmpty(attempt.warehouse(), table)) {
            return;
        }
        if (attempt.definition().write() == Write.SATELLITE) {
            throw new Failure(
                    "a satellite's versions are ordered by %s, and %s has rows without it. Nothing was changed."
                                    .formatted(
                                            attempt.definition()
                                                    .tm()
                                                    .sourceRunId()
                                                    .sql(),
                                            table)
                            + " Name the column that holds each row's run ID, as in tm_columns: {tm_source_run_id: batch_id}");
        }
        attempt.feed().markUntagged(through);
    }

    private void refuseTwoVersionsAtOnce(Layout layout) {
        attempt.warehouse()
                .first(
                        "select %s, %s from %s group by %s, %2$s having count(*) > 1 limit 1"
                                .formatted(
                                        RowKeys.shown(layout.key(), ""),
                                        layout.runId(),
                                        layout.target().sql(),
                                        Quote.names(layout.key())),
                        row -> "the key " + row.text(1) + " under run ID " + row.number(2))
                .ifPresent(twice -> {
                    throw new Failure(
                            layout.target().name() + " has more than one version of " + twice
                                    + ", so none is the current one. Nothing was changed. Delete the surplus, or check 'key' and 'tm_columns'.");
                });
    }
}
