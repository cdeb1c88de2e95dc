package dev.tidemark.load.netchange;

import dev.tidemark.database.Session;
import dev.tidemark.database.TableName;
import dev.tidemark.load.LoadRun;
import dev.tidemark.transfer.Target;
import java.util.List;
import java.util.Optional;

/** What the warehouse remembers of a load: {@code tidemark.net_change} and the tables that hang from it. */
final class Progress {
    private final Session warehouse;
    private final String load;

    Progress(LoadRun run) {
        this.warehouse = run.warehouse();
        this.load = run.load().name();
    }

    /** A row of {@code tidemark.net_change}. */
    record Saved(String batch, Optional<String> previousBatch, boolean cleared, String filter, boolean whole) {
        /** Whether a source whose last batch is this has exactly the changes queued that the warehouse lacks. */
        boolean follows(Optional<String> sourceBatch) {
            return sourceBatch.equals(Optional.of(batch)) || (!cleared && sourceBatch.equals(previousBatch));
        }
    }

    Optional<Saved> find() {
        return warehouse.first(
                "select batch::text, previous_batch::text, cleared, filter, whole from tidemark.net_change where load = ?",
                row -> new Saved(
                        row.text(1), Optional.ofNullable(row.textOrNull(2)), row.flag(3), row.text(4), row.flag(5)),
                load);
    }

    void took(String batch, Optional<String> previous) {
        warehouse.execute("""
                insert into tidemark.net_change (load, batch, previous_batch, cleared, filter, whole)
                values (?, ?::uuid, ?::uuid, false, '', false)
                on conflict (load) do update set batch = excluded.batch, previous_batch = excluded.previous_batch, cleared = false
                """, load, batch, previous.orElse(null));
    }

    void cleared() {
        warehouse.execute("update tidemark.net_change set cleared = true where load = ?", load);
    }

    void noteFilter(String filter, boolean whole) {
        warehouse.execute("update tidemark.net_change set filter = ?, whole = ? where load = ?", filter, whole, load);
    }

    /** Call it in each batch, after the export's rows are written. */
    void noteExport(TableName target, String views) {
        warehouse.execute("""
                insert into tidemark.net_change_export as e (load, target, relation, had_rows, views)
                values (?, ?, ?::regclass, ?, ?)
                on conflict (load, target) do update
                set relation = excluded.relation, had_rows = excluded.had_rows, views = excluded.views
                where e is distinct from excluded
                """, load, target.toString(), target.sql(), !Target.isEmpty(warehouse, target), views);
    }

    /** An export that is left out for a while misses changes, so it starts over when it comes back. */
    void keepExports(List<TableName> targets) {
        warehouse.execute("delete from tidemark.net_change_export where load = ? and target <> all(?)", load, targets);
    }

    /** Why a target does not hold what earlier batches wrote, or no longer should. */
    Optional<String> whyStartOver(TableName target, String views) {
        record Noted(boolean sameTable, boolean hadRows, String views) {}
        Optional<Noted> found = warehouse.first(
                "select relation = to_regclass(?), had_rows, views from tidemark.net_change_export"
                        + " where load = ? and target = ?",
                row -> new Noted(row.flag(1), row.flag(2), row.text(3)),
                target.sql(),
                load,
                target.toString());
        if (found.isEmpty()) {
            return Optional.of("the export " + target + " is new");
        }
        Noted noted = found.get();
        if (!noted.sameTable() || (noted.hadRows() && Target.isEmpty(warehouse, target))) {
            return Optional.of(target + " was dropped or emptied");
        }
        return noted.views().equals(views) ? Optional.empty() : Optional.of("a view behind " + target + " changed");
    }

    List<Seal> seals() {
        return warehouse.list(
                """
                select watch, source_table, row_trigger, truncate_trigger, storage, columns, column_versions
                from tidemark.net_change_seal where load = ?
                """,
                row -> new Seal(
                        row.text(1), row.text(2), row.text(3), row.text(4), row.number(5), row.texts(6), row.texts(7)),
                load);
    }

    void noteSeals(List<Seal> seals) {
        warehouse.transaction(() -> {
            warehouse.execute("delete from tidemark.net_change_seal where load = ?", load);
            for (Seal seal : seals) {
                warehouse.execute(
                        """
                        insert into tidemark.net_change_seal
                            (load, watch, source_table, row_trigger, truncate_trigger, storage, columns, column_versions)
                        values (?, ?, ?, ?, ?, ?, ?, ?)
                        """,
                        load,
                        seal.watch(),
                        seal.table(),
                        seal.rowTrigger(),
                        seal.truncateTrigger(),
                        seal.storage(),
                        seal.columns(),
                        seal.columnVersions());
            }
        });
    }

    void forget() {
        warehouse.execute("delete from tidemark.net_change where load = ?", load);
    }
}
