package dev.tidemark.load.runid;

import dev.tidemark.Failure;
import dev.tidemark.Words;
import dev.tidemark.database.Catalog;
import dev.tidemark.database.Column;
import dev.tidemark.database.IntegerKeys;
import dev.tidemark.database.PostgresSource;
import dev.tidemark.database.Session;
import dev.tidemark.database.TableName;
import dev.tidemark.transfer.Rows;
import dev.tidemark.transfer.Selection;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGResultSetMetaData;

/**
 * Rows in the warehouse that are tagged with run IDs.
 *
 * @param runId the column of {@code rows} that has them
 * @param table the table or view which that column comes from, also through a query
 * @param filtered whether the query may give anything but all of that table
 * @param inLedger whether the ledger's deliveries to that table go by this column
 */
record Staging(Rows rows, Column runId, Optional<TableName> table, boolean filtered, boolean inLedger) {
    private static final Set<String> WHOLE_NUMBERS = Set.of("smallint", "integer", "bigint", "numeric");

    /** @param runId null for the rows that have none */
    record Count(@Nullable Long runId, long rows) {}

    private record Base(TableName table, String column) {}

    static Staging of(Rows rows, Selection selection, @Nullable String named) {
        Session warehouse = rows.source().session();
        Column runId = rows.column(
                named != null
                        ? named
                        : usualColumn(rows.names())
                                .orElseThrow(
                                        () -> new Failure(
                                                "the source has no column tm_source_run_id or tm_run_id. Nothing was changed. Name its run ID column"
                                                        + " with 'run_id', or read it whole with run_ids_per_transaction: -1.")));
        if (!WHOLE_NUMBERS.contains(runId.bareType())) {
            throw new Failure(
                    "the run ID column " + Words.quoted(runId.name()) + " is " + runId.type()
                            + ", not a whole number. Nothing was changed. Name another with 'run_id', or cast it in a 'query'.");
        }
        Optional<Base> base = base(warehouse, "select " + runId.sql() + " from " + rows.from() + " limit 0");
        boolean filtered = selection.table() == null || selection.where() != null;
        boolean inLedger = base.filter(from -> usualColumn(
                                filtered ? Column.names(Catalog.columns(warehouse, from.table())) : rows.names())
                        .equals(Optional.of(from.column())))
                .isPresent();
        return new Staging(rows, runId, base.map(Base::table), filtered, inLedger);
    }

    /** Rows that have no run IDs, as one delivery. */
    static Staging ofDelivery(Session warehouse, String from, long runId) {
        var column = Column.of("tm$delivery", "bigint");
        String query = "select *, %d::bigint as %s from %s".formatted(runId, column.sql(), from);
        return new Staging(Rows.of(new PostgresSource(warehouse), query), column, Optional.empty(), true, false);
    }

    /** What is staged for a load that reads its source whole, between its runs. */
    static Staging none(Layout layout) {
        return ofDelivery(layout.target().warehouse(), layout.target().sql() + " where false", 0);
    }

    private static Optional<String> usualColumn(List<String> names) {
        return List.of(TmColumns.SOURCE_RUN_ID, TmColumns.RUN_ID).stream()
                .filter(names::contains)
                .findFirst();
    }

    /** The server says which table a result's column comes from, if it is passed through unchanged. */
    private static Optional<Base> base(Session warehouse, String query) {
        return warehouse.call(query, connection -> {
            try (Statement statement = connection.createStatement()) {
                statement.setEscapeProcessing(false);
                var result = (PGResultSetMetaData) statement.executeQuery(query).getMetaData();
                return result.getBaseTableName(1).isEmpty()
                        ? Optional.empty()
                        : Optional.of(new Base(
                                new TableName(result.getBaseSchemaName(1), result.getBaseTableName(1)),
                                result.getBaseColumnName(1)));
            }
        });
    }

    Session warehouse() {
        return rows.source().session();
    }

    String query() {
        return rows.query();
    }

    /** The table whose deliveries in the ledger are these run IDs. */
    Optional<TableName> origin() {
        return table.filter(unused -> inLedger);
    }

    /** A condition or a query may give other rows though no table changed, so only a plain table has a stamp. */
    Optional<TableStamp> stamp() {
        return table.filter(unused -> !filtered).map(name -> new TableStamp(warehouse(), name));
    }

    /** Whether reading it runs none of the user's SQL, which may be unsafe in a parallel worker. */
    boolean isPlainTable() {
        return stamp().flatMap(TableStamp::read).isPresent();
    }

    /** The rows of those run IDs, as something to select from. */
    String from(List<RunId> runIds) {
        return "(select * from (%s) tm_rows where %s) tm_rows".formatted(query(), among(runIds));
    }

    String among(List<RunId> runIds) {
        // A range would take in the fractions between two run IDs.
        return runId.bareType().equals("numeric")
                ? runId.sql() + " = any(" + RunId.array(runIds) + ")"
                : IntegerKeys.among(
                        Column.of(runId.name(), "bigint"), runIds.stream().mapToLong(RunId::id));
    }

    /** The rows that those run IDs have now. */
    Map<Long, Long> recount(List<RunId> runIds) {
        return counts(among(runIds)).stream().collect(Collectors.toMap(Count::runId, Count::rows));
    }

    /** A number with a fraction is no run ID. */
    List<Count> counts(String condition) {
        return warehouse()
                .list(
                        "select case when %1$s = %1$s::bigint then %1$s::bigint end, count(*) from (%2$s) tm_rows where %3$s group by %1$s limit %4$d"
                                .formatted(runId.sql(), query(), condition, StagingCount.MOST_RUN_IDS + 1),
                        row -> new Count(row.numberOrNull(1), row.number(2)));
    }
}
