package dev.tidemark.load.file;

import dev.tidemark.Words;
import dev.tidemark.config.Value;
import dev.tidemark.control.Deliveries;
import dev.tidemark.database.Catalog;
import dev.tidemark.database.Column;
import dev.tidemark.database.DatabaseFailure;
import dev.tidemark.database.Quote;
import dev.tidemark.database.Session;
import dev.tidemark.database.TableName;
import dev.tidemark.load.LoadRun;
import dev.tidemark.load.file.csv.BadFile;
import dev.tidemark.load.file.csv.ColumnNames;
import dev.tidemark.load.file.csv.Header;
import dev.tidemark.transfer.NewColumns;
import dev.tidemark.transfer.Target;
import dev.tidemark.transfer.TargetDesign;
import dev.tidemark.transfer.TargetRecord;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A file load's table, kept in line with the headers that come. It asks the catalogue once for many files. */
final class FileTarget {
    static final Column RUN_ID = Column.of("tm_run_id", "bigint");
    static final Column FILE = Column.of("tm_file", "text");
    static final List<String> STAMPS = List.of(RUN_ID.name(), FILE.name());

    private static final String HAS_DEPENDENTS = "2BP01";

    private final LoadRun run;
    private final Session warehouse;
    private final FileSettings settings;
    private final TableName table;
    private @Nullable Map<String, Column> declared;
    private @Nullable Found found;
    private @Nullable Target prepared;
    /** The columns that it was prepared for, even those that the table lacks and ignores. */
    private Set<String> preparedFor = Set.of();

    private boolean passedOldRunIds;

    /**
     * The table as it is.
     *
     * @param fed the columns that files have had
     * @param provisional whether it was made for a file that then failed, so that its columns mean nothing yet
     */
    private record Found(List<Column> columns, List<String> fed, boolean provisional, ColumnNames names) {}

    FileTarget(LoadRun run, FileSettings settings) {
        this.run = run;
        this.warehouse = run.warehouse();
        this.settings = settings;
        this.table = settings.target();
    }

    boolean exists() {
        return Target.exists(warehouse, table);
    }

    private Found found() {
        if (found == null) {
            boolean exists = exists();
            Optional<TargetRecord> record = TargetRecord.find(warehouse, table);
            boolean provisional = record.filter(TargetRecord::made).isPresent()
                    && new FileLedger(warehouse, table).newestLoaded().isEmpty()
                    && Target.isEmpty(warehouse, table);
            List<Column> columns = exists && !provisional ? Catalog.columns(warehouse, table) : List.of();
            List<String> names = Column.names(columns);
            List<String> fed = record.map(TargetRecord::sourceColumns).orElse(List.of()).stream()
                    .filter(name -> names.contains(name) && !STAMPS.contains(name))
                    .toList();
            Stream<String> typed = settings.types().keySet().stream().map(name -> nameIn(names, name));
            found = new Found(
                    columns,
                    fed,
                    provisional,
                    new ColumnNames(Stream.concat(names.stream(), typed).toList()));
        }
        return found;
    }

    /** The column that a name in the configuration means. It may be spelled as the header spells it. */
    private static String nameIn(List<String> columns, String typed) {
        return new ColumnNames(columns).find(typed).orElseGet(() -> ColumnNames.of(typed));
    }

    ColumnNames names() {
        return found().names();
    }

    /** The columns under {@code types}. */
    Map<String, Column> declared() {
        if (declared == null) {
            List<String> stored = Column.names(found().columns());
            Map<String, Column> columns = new LinkedHashMap<>();
            settings.types().forEach((typed, type) -> {
                String name = nameIn(stored, typed);
                columns.put(name, describe(name, type));
            });
            declared = columns;
        }
        return declared;
    }

    private Column describe(String name, Value type) {
        try {
            warehouse.test("select ?::regtype is null", type.text());
            return Catalog.describe(warehouse, "select null::" + type.text() + " as " + Quote.name(name))
                    .get(0);
        } catch (DatabaseFailure failure) {
            throw failure.state().matches("42.*|22.*|3F.*")
                    ? type.fault(Words.quoted(type.text()) + " is not a type that the warehouse has.")
                    : failure;
        }
    }

    /**
     * Refuses a header that cannot be this table's.
     *
     * @param earlier the columns of the file before; asked only if the header lacks one that the table has
     */
    void requireFit(Header header, Supplier<List<String>> earlier) {
        List<String> stored = Column.names(found().columns());
        String place = "line " + header.line() + ": ";
        for (String name : header.columns()) {
            if (STAMPS.contains(name) || !Column.isPossibleName(name)) {
                throw new BadFile(place + "the name " + name + " is reserved. Give that column another heading.");
            }
        }
        if (!STAMPS.containsAll(stored) && header.columns().stream().noneMatch(stored::contains)) {
            throw new BadFile(place + "the header names no column of " + table + ". It has "
                    + Words.quoted(String.join(", ", header.columns())) + ".");
        }
        List<String> optional = settings.optionalColumns().stream()
                .map(name -> nameIn(stored, name))
                .toList();
        List<String> lacking = stored.stream()
                .filter(name -> !STAMPS.contains(name) && !header.names().contains(name) && !optional.contains(name))
                .toList();
        for (String name : lacking.isEmpty() ? lacking : earlier.get()) {
            if (lacking.contains(name)) {
                throw new BadFile(place + "the header lacks the column " + name + ", which the file before it had."
                        + " If that is right, list it under `optional_columns`, or run: alter table " + table.sql()
                        + " drop column " + Quote.name(name) + ";");
            }
        }
    }

    /** The table that holds these columns too. */
    TargetDesign design(List<String> columns) {
        Set<String> names = new LinkedHashSet<>(found().fed());
        names.addAll(columns);
        Map<String, Column> types = new LinkedHashMap<>();
        found().columns().forEach(column -> types.put(column.name(), column));
        types.putAll(declared());
        List<Column> all = new ArrayList<>();
        names.forEach(name -> all.add(types.getOrDefault(name, Column.of(name, "text"))));
        all.addAll(List.of(RUN_ID, FILE));
        return TargetDesign.of(table, all, List.of())
                .requiring(STAMPS)
                .withIndex(RUN_ID.sql())
                .indexedLater();
    }

    /**
     * Creates the table or adds the header's new columns, outside any batch.
     *
     * @param trial reads the file into the given columns and keeps nothing. Added columns commit on their own, and a
     *     file that fails must leave none behind.
     */
    Target prepare(Header header, Consumer<List<Column>> trial) {
        if (prepared != null && preparedFor.containsAll(header.columns())) {
            return prepared;
        }
        TargetDesign design = design(header.columns());
        if (found().provisional()) {
            startOver(design);
        } else if (mayGainColumns(header)) {
            trial.accept(design.columns());
        }
        Target target = run.prepare(design);
        prepared = target;
        preparedFor = Set.copyOf(Column.names(design.columns()));
        found = null;
        return target;
    }

    private boolean mayGainColumns(Header header) {
        List<String> stored = Column.names(found().columns());
        boolean made =
                TargetRecord.find(warehouse, table).filter(TargetRecord::made).isPresent();
        return !stored.isEmpty()
                && !stored.containsAll(header.columns())
                && run.load()
                        .definition()
                        .newColumns()
                        .map(NewColumns.ADD::equals)
                        .orElse(made);
    }

    private void startOver(TargetDesign design) {
        if (Catalog.columns(warehouse, table).equals(design.columns())) {
            return;
        }
        try {
            warehouse.changeSchema(Duration.ofSeconds(5), () -> warehouse.execute("drop table " + table.sql()));
        } catch (DatabaseFailure failure) {
            if (!failure.state().equals(HAS_DEPENDENTS)) {
                throw failure;
            }
        }
    }

    /** Says that a batch has ended. What a rollback took, such as a new index, must not be counted on. */
    void afterBatch(boolean committed) {
        if (!committed || (found != null && found.provisional())) {
            found = null;
            prepared = committed ? prepared : null;
        }
    }

    /** A new run ID, above any that the table has from elsewhere or from the names of files. */
    long nextRunId() {
        if (!passedOldRunIds) {
            boolean stamped = Column.names(found().columns()).contains(RUN_ID.name());
            Deliveries.passRunId(
                    warehouse,
                    warehouse.number(
                            "select coalesce((select max(run_id) from tidemark.file where target = ?), "
                                    + (stamped ? "(select max(tm_run_id) from " + table.sql() + "))" : "0)"),
                            table.toString()));
            passedOldRunIds = true;
        }
        return Deliveries.nextRunId(warehouse);
    }
}
