package dev.tidemark.transfer;

import dev.tidemark.Failure;
import dev.tidemark.database.Catalog;
import dev.tidemark.database.Column;
import dev.tidemark.database.DatabaseFailure;
import dev.tidemark.database.Quote;
import dev.tidemark.database.Session;
import dev.tidemark.database.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** What must happen to a target before it fits its design: nothing, its creation, or some added or widened columns. */
final class SchemaChange {

    private final TargetSite site;
    private final Session warehouse;
    private final TargetDesign design;
    private final TableName table;
    private final Optional<TargetRecord> known;
    private final List<Column> stored;
    private final List<String> statements = new ArrayList<>();
    private final List<String> news = new ArrayList<>();
    private final List<String> added = new ArrayList<>();
    private final boolean creates;
    private final boolean made;
    private boolean widens;

    /** Works the change out, and fails if the load must stop. It changes nothing. */
    SchemaChange(TargetSite site, TargetDesign design) {
        this.site = site;
        this.warehouse = site.warehouse();
        this.design = design;
        this.table = design.name();
        this.creates = !Target.exists(warehouse, table);
        this.known = creates ? Optional.empty() : TargetRecord.find(warehouse, table);
        this.stored = creates ? List.of() : Catalog.columns(warehouse, table);
        this.made = creates || known.map(TargetRecord::made).orElse(false);
        if (!creates) {
            known.ifPresent(record -> added.addAll(record.addedColumns()));
            refuseForeignRows();
            compareColumns();
        }
    }

    /** The table's columns before the change; none when it is missing. */
    List<Column> stored() {
        return stored;
    }

    TargetRecord record() {
        return TargetRecord.of(made, design.columns(), added);
    }

    private void refuseForeignRows() {
        if (design.exclusive() && known.isEmpty() && !Target.isEmpty(warehouse, table)) {
            throw new Failure(table + " holds rows that Tidemark did not write, and loading could double them."
                    + " Nothing was changed. To take the table over: tidemark adopt " + site.load());
        }
    }

    private void compareColumns() {
        Map<String, Column> byName = stored.stream().collect(Collectors.toMap(Column::name, Function.identity()));
        List<String> wanted = Column.names(design.columns());
        for (String name : known.map(TargetRecord::sourceColumns).orElse(List.of())) {
            if (byName.containsKey(name) && !wanted.contains(name)) {
                throw stop(
                        "the source no longer has the column " + Quote.name(name),
                        "To keep its old values, run: "
                                + alter("rename column " + Quote.name(name) + " to " + Quote.name(name + "_old"))
                                + "; or to drop them: "
                                + alter("drop column " + Quote.name(name)) + ";");
            }
        }
        for (Column column : design.columns()) {
            Column there = byName.get(column.name());
            Optional<String> before = known.flatMap(record -> record.sourceType(column.name()));
            if (there == null) {
                meetNew(column, before.isPresent());
            } else if (before.isPresent() && !before.get().equals(column.type())) {
                meetNewType(column, there, before.get());
            }
        }
    }

    private void meetNew(Column column, boolean seenBefore) {
        NewColumns policy = site.newColumns().orElse(made ? NewColumns.ADD : NewColumns.IGNORE);
        String add = alter("add column " + column.sql() + " " + typeFor(column));
        if (policy == NewColumns.ADD) {
            statements.add(add);
            news.add("added the column " + column.sql() + " to " + table + ".");
            if (!added.contains(column.name()) && !Target.isEmpty(warehouse, table)) {
                added.add(column.name());
            }
        } else if (policy == NewColumns.STOP || design.required().contains(column.name())) {
            throw stop(table + " lacks the column " + column.sql(), "To add it, run: " + add + ";");
        } else if (!seenBefore) {
            news.add("the source's column " + column.sql() + " is not in " + table
                    + ", and is not loaded. To load it, set new_columns: add.");
        }
    }

    /** Values are checked on their way into another's table, so only one that Tidemark made follows the source. */
    private void meetNewType(Column column, Column there, String before) {
        String type = typeFor(column);
        String change = "the source's column " + column.sql() + " changed from " + before + " to " + column.type();
        String widen = alter("alter column " + column.sql() + " type " + type);
        if (!made || Types.holds(there.type(), type)) {
            news.add(change + "; " + table + " keeps it as " + there.type() + ".");
        } else if (Types.widensInPlace(there.type(), type)) {
            statements.add(widen);
            widens = true;
            news.add(change + ", and so did that of " + table + ".");
        } else {
            throw stop(
                    change + ", which means rewriting " + table,
                    "When readers can wait, run: " + widen + " using " + column.sql() + "::" + type + ";");
        }
    }

    private String typeFor(Column column) {
        return column.portable() || warehouse.test("select to_regtype(?) is not null", column.type())
                ? column.type()
                : column.onWire().type();
    }

    private String alter(String action) {
        return "alter table " + table.sql() + " " + action;
    }

    private static Failure stop(String fault, String advice) {
        return new Failure(fault + ". Nothing was changed. " + advice);
    }

    /** Commits the change on its own. True when the table's columns are no longer those of {@link #stored}. */
    boolean apply() {
        if (creates) {
            createSchema();
            statements.add(design.columns().stream()
                    .map(column -> column.sql() + " " + typeFor(column)
                            + (design.key().contains(column.name()) ? " not null" : ""))
                    .collect(Collectors.joining(", ", "create table " + table.sql() + " (", ")")));
        }
        if (statements.isEmpty() && known.equals(Optional.of(record()))) {
            return false;
        }
        try {
            warehouse.changeSchema(() -> {
                if (widens) {
                    Views.without(warehouse, table, () -> statements.forEach(warehouse::execute));
                } else {
                    statements.forEach(warehouse::execute);
                }
                record().save(warehouse, table);
                news.forEach(site.schemaChanged());
            });
        } catch (DatabaseFailure failure) {
            if (creates || statements.isEmpty()) {
                throw failure;
            }
            throw failure.adding(
                    failure.state().equals(DatabaseFailure.LOCK_NOT_AVAILABLE)
                            ? "A long transaction is using " + table + ", whose columns must change. Nothing was"
                                    + " changed, and no reader was kept waiting. Run the load again when it has ended."
                            : "Nothing was changed. The load needs: " + String.join("; ", statements) + ";");
        }
        return !statements.isEmpty();
    }

    private void createSchema() {
        String missing = "select not exists (select from pg_namespace where nspname = ?)";
        String name = Objects.requireNonNullElse(table.schema(), "public");
        if (warehouse.test(missing, name)) {
            warehouse.transaction(() -> {
                // Loads that run side by side may both find it missing.
                warehouse.execute("select pg_advisory_xact_lock(1953328387, 0)");
                if (warehouse.test(missing, name)) {
                    warehouse.execute("create schema " + Quote.name(name));
                }
            });
        }
    }
}
