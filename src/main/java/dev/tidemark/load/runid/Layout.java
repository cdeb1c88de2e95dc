package dev.tidemark.load.runid;

import dev.tidemark.database.Catalog;
import dev.tidemark.database.Column;
import dev.tidemark.database.PostgresSource;
import dev.tidemark.database.Quote;
import dev.tidemark.database.Session;
import dev.tidemark.transfer.Conversion;
import dev.tidemark.transfer.RowKeys;
import dev.tidemark.transfer.Rows;
import dev.tidemark.transfer.Target;
import dev.tidemark.transfer.TempTables;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The part that each column of a target plays, and the SQL that brings staged rows into that shape. */
final class Layout {
    private final RunIdDefinition definition;
    private final Target target;
    private final Session warehouse;
    private final List<String> key;
    private final List<Column> data;
    private final Conversion conversion;
    private final @Nullable String orderBy;

    /** @param columns the source's that the load takes */
    Layout(
            RunIdDefinition definition,
            Target target,
            List<Column> columns,
            List<String> key,
            @Nullable String orderBy) {
        this.definition = definition;
        this.target = target;
        this.warehouse = target.warehouse();
        this.key = key;
        this.data = target.stored(target.written(columns));
        this.conversion = Conversion.of(target, target.written(columns));
        this.orderBy = orderBy;
    }

    String load() {
        return definition.load();
    }

    Target target() {
        return target;
    }

    boolean isFull() {
        return definition.full();
    }

    /** Whether the table is there with Tidemark's columns, as it always is once prepared. */
    boolean isComplete() {
        List<Column> own = definition.tm().all(isFull());
        return target.written(own).equals(own);
    }

    boolean isOrdered() {
        return orderBy != null;
    }

    /** The target's column for the source's run ID, quoted. */
    String runId() {
        return definition.tm().sourceRunId().sql();
    }

    String deleted() {
        return definition.tm().deleted().sql();
    }

    List<String> key() {
        return key;
    }

    /** The source's columns that are stored, in the target's types. */
    List<Column> data() {
        return data;
    }

    List<Column> keyColumns() {
        return data.stream().filter(column -> key.contains(column.name())).toList();
    }

    List<Column> attributes() {
        return data.stream().filter(column -> !key.contains(column.name())).toList();
    }

    /** The attributes in which a change makes a version. */
    List<Column> tracked() {
        return attributes().stream()
                .filter(column -> !definition.ignore().contains(column.name()))
                .toList();
    }

    List<Column> ignored() {
        return attributes().stream()
                .filter(column -> definition.ignore().contains(column.name()))
                .toList();
    }

    /** All that staging decides of a row, as against the stamps of the batch that happened to write it. */
    List<Column> compared() {
        List<Column> columns = new ArrayList<>(data);
        columns.add(definition.tm().sourceRunId());
        if (isFull()) {
            columns.add(definition.tm().deleted());
        }
        return columns;
    }

    Rows rows(String query) {
        return new Rows(new PostgresSource(warehouse), query, compared(), List.of());
    }

    /** What a batch stamps on the rows that it writes, as SQL in the types of the columns that take it. */
    Map<Column, String> stamps(long targetRunId, Instant now) {
        List<Column> columns = target.stored(definition.tm().stamps());
        return Map.of(
                columns.get(0), targetRunId + "::" + columns.get(0).type(),
                columns.get(1),
                        new PostgresSource(warehouse).instant(now) + "::"
                                + columns.get(1).type());
    }

    /** Text sheds its collation: one that is not the target's would keep a join from using the target's index. */
    String selectList() {
        return data.stream()
                        .map(column -> "%s::%s%s as %1$s"
                                .formatted(
                                        column.sql(), column.type(), isCollated(column) ? " collate \"default\"" : ""))
                        .collect(Collectors.joining(", "))
                + ", " + runId() + "::bigint as " + runId();
    }

    private static boolean isCollated(Column column) {
        return column.isText() || column.bareType().equals("character");
    }

    /** The rows of those run IDs, with the columns of {@link #selectList}. */
    String staged(Staging staging, List<RunId> runIds) {
        return shaped(staging, staging.from(runIds));
    }

    /** Of a key's rows in one run ID, only those that {@code order_by} puts first. */
    String stagedFirst(Staging staging, List<RunId> runIds) {
        return ranked(staging, runIds, "rank()");
    }

    String stagedLast(Staging staging, List<RunId> runIds) {
        return ranked(staging, runIds, "cume_dist()");
    }

    private String ranked(Staging staging, List<RunId> runIds, String isOne) {
        return orderBy == null
                ? staged(staging, runIds)
                : shaped(
                        staging,
                        "(select *, %s over (partition by %s, %s order by %s) as tm$rank from %s) tm_rows where tm$rank = 1"
                                .formatted(
                                        isOne, Quote.names(key), staging.runId().sql(), orderBy, staging.from(runIds)));
    }

    private String shaped(Staging staging, String from) {
        return "select %s from (select %s, %s as %s from %s) s"
                .formatted(
                        selectList(),
                        Quote.names(Column.names(data)),
                        staging.runId().sql(),
                        runId(),
                        from);
    }

    /** The key for sorting. Any order groups it, and that of bytes is the fastest. */
    String keyOrder() {
        return keyColumns().stream()
                .map(column -> column.sql() + (isCollated(column) ? " collate \"C\"" : ""))
                .collect(Collectors.joining(", "));
    }

    /** Further sort terms that tell apart any two rows which differ in these columns, of whatever type. */
    static String thenBy(List<Column> columns) {
        return columns.stream()
                .map(column -> ", "
                        + (column.isPlain()
                                ? column.sql()
                                : column.sql() + (column.isText() ? "" : "::text") + " collate \"C\""))
                .collect(Collectors.joining());
    }

    String keyIsIn(String table) {
        return "(%s) in (select %1$s from %s)".formatted(Quote.names(key), table);
    }

    String withKeysIn(String table, String rows) {
        return "select * from (" + rows + ") s where " + keyIsIn(table);
    }

    boolean hasKeyIndex() {
        return Catalog.isIndexedBy(warehouse, target.name(), key);
    }

    /** Puts rows that will be joined by key in a temporary table, and gives its name. */
    String keyed(String query) {
        String name = joiningInBulk(() -> TempTables.of(warehouse, query));
        warehouse.execute("analyze " + name + " (" + Quote.names(key) + ")");
        return name;
    }

    /**
     * The newest run IDs lie beyond a table's statistics, so the planner takes them for one row, and would read the
     * other side of a join once for each.
     */
    <T> T joiningInBulk(Supplier<T> work) {
        return warehouse.withSetting("enable_nestloop", "off", work);
    }

    void refuseLoss(Staging staging, List<RunId> runIds) {
        conversion.refuseLoss(staging.from(runIds));
    }

    void refuseNullKeys(String from) {
        if (!key.isEmpty()) {
            warehouse
                    .first(
                            "select %s, %s from %s where %s order by 1 limit 1"
                                    .formatted(runId(), RowKeys.shown(key, ""), from, RowKeys.hasNull(key)),
                            row -> BadRunId.nullKey(load(), row.number(1), row.text(2)))
                    .ifPresent(fault -> {
                        throw fault;
                    });
        }
    }

    void refusePurged(Change change, List<RunId> needed) {
        needed.stream().filter(runId -> !runId.isWhole()).findFirst().ifPresent(purged -> {
            throw BadRunId.unmendable(load(), change, purged.id());
        });
    }
}
