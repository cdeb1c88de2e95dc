package dev.tidemark.load.runid;

import dev.tidemark.Words;
import dev.tidemark.database.Catalog;
import dev.tidemark.database.Quote;
import dev.tidemark.database.Session;
import dev.tidemark.database.TableName;
import dev.tidemark.load.Findings;
import dev.tidemark.load.LoadStatus;
import dev.tidemark.load.runid.RunId.State;
import dev.tidemark.transfer.TargetRecord;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What {@code status} and {@code check} say of a run-ID load. */
record Inspection(RunIdRun attempt) {
    LoadStatus status() {
        Backlog backlog = attempt.backlog();
        List<RunId> waiting = attempt.staging().isEmpty() ? List.of() : backlog.waiting();
        List<RunId> skipped = backlog.where(runId -> runId.state() == State.SKIPPED);
        Optional<Long> highest = backlog.highestLoaded().map(RunId::id);
        List<String> notes = new ArrayList<>(obstacles());
        if (!skipped.isEmpty()) {
            notes.add("skipped: " + Wording.runIds(skipped));
        }
        Map<String, Object> figures = new LinkedHashMap<>();
        highest.ifPresent(id -> figures.put("highest_run_id", id));
        figures.put("waiting_run_ids", waiting.size());
        figures.put("waiting_rows", RunId.stagedRows(waiting));
        figures.put("skipped_run_ids", skipped.stream().map(RunId::id).toList());
        String cure = "To load the staged run IDs again: tidemark reset "
                + attempt.definition().load();
        return new LoadStatus(
                highest.map(id -> "run ID " + id).orElse("no run ID yet"),
                waiting.size(),
                waiting.isEmpty() ? "" : Words.count(waiting.size(), "run ID"),
                attempt.definition()
                        .target()
                        .filter(unused -> attempt.staging().isPresent()
                                && attempt.definition().write() != Write.SQL)
                        .flatMap(target -> LoadStatus.lackingColumns(attempt.warehouse(), target, cure)),
                notes,
                figures);
    }

    private List<String> obstacles() {
        List<String> found = new ArrayList<>();
        attempt.obstacle().ifPresent(fault -> found.add(String.valueOf(fault.getMessage())));
        attempt.untaggedRows().ifPresent(found::add);
        return found;
    }

    void check(Findings findings) {
        obstacles().forEach(findings::fault);
        attempt.staging().ifPresent(staging -> adviseRunIdIndex(staging, findings));
        attempt.refuseStrangeTarget();
        if (attempt.definition().write() == Write.SQL) {
            checkStatement();
            return;
        }
        Layout layout = new HistoryTable(attempt).inspect();
        attempt.staging()
                .filter(unused -> layout.isOrdered() && layout.target().exists())
                .ifPresent(staging -> attempt.warehouse().execute("explain " + layout.stagedLast(staging, List.of())));
        TableName table = layout.target().name();
        boolean foreign = layout.target().exists()
                && !TargetRecord.find(attempt.warehouse(), table)
                        .map(TargetRecord::made)
                        .orElse(false);
        if (foreign && attempt.definition().write().needsKey() && !layout.hasKeyIndex()) {
            findings.advice("each batch reads all of %s. To spare that, run: create unique index on %s (%s%s);"
                    .formatted(
                            table,
                            table.sql(),
                            Quote.names(layout.key()),
                            attempt.definition().write() == Write.SATELLITE ? ", " + layout.runId() : ""));
        }
    }

    /** A CALL or a DO has no plan to ask for. */
    private void checkStatement() {
        String sql = StatementWriter.sql(attempt, List.of(), 0);
        if (sql.matches("(?is)(insert|update|delete|merge|with|select)\\b.*")) {
            attempt.warehouse().execute("explain " + sql);
        }
    }

    private static void adviseRunIdIndex(Staging staging, Findings findings) {
        Session warehouse = staging.warehouse();
        staging.table()
                .filter(table -> staging.isPlainTable()
                        && TargetRecord.find(warehouse, table).isEmpty())
                .filter(table -> !Catalog.isIndexedBy(
                        warehouse, table, List.of(staging.runId().name())))
                .ifPresent(table ->
                        findings.advice("each batch reads all of %s. To spare that, run: create index on %s (%s);"
                                .formatted(table, table.sql(), staging.runId().sql())));
    }
}
