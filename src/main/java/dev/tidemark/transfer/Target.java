package dev.tidemark.transfer;

import dev.tidemark.Console;
import dev.tidemark.Failure;
import dev.tidemark.database.Catalog;
import dev.tidemark.database.Column;
import dev.tidemark.database.DatabaseFailure;
import dev.tidemark.database.Quote;
import dev.tidemark.database.Session;
import dev.tidemark.database.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;

/** A warehouse table as one attempt at a load found it, matched by name to the columns of its design. */
public final class Target {
    private static final int ROWS_WORTH_ANALYZING = 10_000;

    private final TargetSite site;
    private final TargetDesign design;
    private final TargetRecord record;
    private final TargetIndexes indexes;
    private final Map<String, Column> stored = new HashMap<>();
    private final List<String> generated;
    private final List<String> identities;
    private long appended;

    private Target(TargetSite site, TargetDesign design, TargetRecord record, List<Column> columns) {
        this.site = site;
        this.design = design;
        this.record = record;
        this.indexes = new TargetIndexes(site.warehouse(), design, record.made());
        columns.forEach(column -> stored.put(column.name(), column));
        List<List<String>> special = site.warehouse()
                .one(
                        """
                        select array_agg(attname::text) filter (where attgenerated <> ''),
                            array_agg(attname::text) filter (where attidentity = 'a')
                        from pg_attribute where attrelid = to_regclass(?) and not attisdropped
                        """,
                        row -> List.of(row.texts(1), row.texts(2)),
                        design.name().sql());
        this.generated = special.get(0);
        this.identities = special.get(1);
    }

    /** Creates the table or brings its columns and indexes in line. Call it outside a batch: it commits on its own. */
    public static Target prepare(TargetSite site, TargetDesign design) {
        var change = new SchemaChange(site, design);
        boolean reshaped = change.apply();
        List<Column> columns = reshaped ? Catalog.columns(site.warehouse(), design.name()) : change.stored();
        var target = new Target(site, design, change.record(), columns);
        if (!design.indexLater() || target.indexes.missing().isEmpty() || !target.isEmpty()) {
            target.buildIndexes();
            target.declareKey();
        }
        return target;
    }

    /** The table as it is, or as missing. It fails wherever {@link #prepare} would stop, and changes nothing. */
    public static Target inspect(TargetSite site, TargetDesign design) {
        var change = new SchemaChange(site, design);
        return new Target(site, design, change.record(), change.stored());
    }

    public static boolean exists(Session warehouse, TableName table) {
        Optional<Boolean> isTable = warehouse.first(
                "select relkind in ('r', 'p') from pg_class where oid = to_regclass(?)",
                row -> row.flag(1),
                table.sql());
        if (isTable.equals(Optional.of(false))) {
            throw new Failure(table + " is not a table. Nothing was changed. Name a table as the target.");
        }
        return isTable.isPresent();
    }

    public static boolean isEmpty(Session warehouse, TableName table) {
        return warehouse.test("select not exists (select from " + table.sql() + ")");
    }

    public Session warehouse() {
        return site.warehouse();
    }

    public TableName name() {
        return design.name();
    }

    public String sql() {
        return design.name().sql();
    }

    public List<String> key() {
        return design.key();
    }

    /** False only for a target that was inspected. */
    public boolean exists() {
        return !stored.isEmpty();
    }

    public boolean isEmpty() {
        return !exists() || isEmpty(warehouse(), name());
    }

    /** Columns whose values older rows lack. */
    public List<String> addedColumns() {
        return record.addedColumns();
    }

    /** Says, in the batch that makes it so, that every row has been loaded again since columns were added. */
    public void complete() {
        if (!addedColumns().isEmpty()) {
            TargetRecord.complete(warehouse(), name());
        }
    }

    /** The columns of the design that are written, in the source's types. */
    public List<Column> columns() {
        return written(design.columns());
    }

    /** Those of the given columns that the table has and does not compute itself. */
    public List<Column> written(List<Column> columns) {
        return columns.stream()
                .filter(column -> stored.containsKey(column.name()) && !generated.contains(column.name()))
                .toList();
    }

    /** The same columns in the table's own types. */
    public List<Column> stored(List<Column> columns) {
        return columns.stream()
                .map(column -> Objects.requireNonNull(stored.get(column.name()), column.name()))
                .toList();
    }

    List<String> storedNames() {
        return stored.keySet().stream().sorted().toList();
    }

    /** PostgreSQL lets no UPDATE set such a column. */
    boolean isAlwaysIdentity(Column column) {
        return identities.contains(column.name());
    }

    /** Whether the table itself refuses a key twice. */
    public boolean guardsKey() {
        return indexes.guardKey();
    }

    /** Whether values of these columns can be copied in as they come, with no conversion and nothing to cut. */
    public boolean takesAsIs(List<Column> columns) {
        return Conversion.of(this, columns).isNone();
    }

    /**
     * Inserts every row. A value that the table would cut or round stops the batch.
     *
     * @return the number of rows
     */
    public long append(Rows rows) {
        List<Column> columns = written(rows.columns());
        String into = sql() + " (" + Quote.names(Column.names(columns)) + ")";
        long count;
        try {
            if (takesAsIs(columns) && rows.source().session() != warehouse()) {
                count = copy(rows, columns, into);
            } else {
                count = insert(columns, takesAsIs(columns) ? rows.from() : new Stage(this, rows).from("s"));
            }
        } catch (DatabaseFailure failure) {
            throw explainDuplicate(failure);
        }
        appended += count;
        return count;
    }

    long insert(List<Column> columns, String from) {
        String names = Quote.names(Column.names(columns));
        return warehouse()
                .execute("insert into " + sql() + " (" + names + ") overriding system value select " + names + " from "
                        + from);
    }

    <T> T during(String activity, Supplier<T> work) {
        return site.console().during(site.load() + ": " + activity + " " + name(), work);
    }

    long copy(Rows rows, List<Column> columns, String into) {
        try (Console.Progress progress =
                site.console().progress(site.load(), () -> rows.source().estimate(rows.query()))) {
            return rows.source().copy(rows.query(), columns, warehouse(), into, progress::advance);
        }
    }

    /** Builds the indexes that were left for later. Building them once is far cheaper than keeping them row by row. */
    public void buildIndexes() {
        if (indexes.missing().isEmpty()) {
            return;
        }
        try {
            during("indexing", () -> {
                indexes.build();
                return this;
            });
            if (appended >= ROWS_WORTH_ANALYZING) {
                analyze();
            }
        } catch (DatabaseFailure failure) {
            throw explainDuplicate(failure);
        }
    }

    /**
     * As {@link #buildIndexes}, two at a time, for rows that have committed and cannot have a key twice. If the process
     * dies first, the next {@link #prepare} builds them.
     */
    public void buildIndexesAfterCommit(Supplier<Session> another) {
        during("indexing", () -> {
            indexes.buildSideBySide(another);
            return this;
        });
        analyze();
        declareKey();
    }

    /** Only the columns that loads search by, from a small sample: autovacuum will see to the rest. */
    private void analyze() {
        List<String> indexed =
                indexes.columns().stream().filter(stored::containsKey).toList();
        if (indexed.isEmpty()) {
            warehouse().execute("analyze " + sql());
            return;
        }
        String analyze = "analyze " + sql() + " (" + Quote.names(indexed) + ")";
        warehouse()
                .transaction(() -> warehouse()
                        .withSetting(
                                "default_statistics_target",
                                "10",
                                () -> warehouse().execute(analyze)));
    }

    /** Turns the key's unique index into the primary key, unless a reader is in the way. Call it outside a batch. */
    public void declareKey() {
        indexes.declareKey();
    }

    private DatabaseFailure explainDuplicate(DatabaseFailure failure) {
        return failure.state().equals(DatabaseFailure.UNIQUE_VIOLATION)
                ? failure.adding("The source gives that key twice. The batch was rolled back. " + RowKeys.MEND)
                : failure;
    }
}
