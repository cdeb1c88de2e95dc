package dev.tidemark.database;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;

/** An open connection that rows are read from: all that differs between database engines. */
public interface Source {
    Session session();

    /** A table's name as a user typed it. */
    TableName table(String typed);

    /** The columns of a query, in the warehouse's types. The query is not run. */
    List<Column> describe(String query);

    /** The columns of a table's primary key, if it has one that holds for every row that a read of it gives. */
    List<String> primaryKey(TableName table);

    /** From now until the session's next commit or rollback, every read sees one moment. */
    void holdSnapshot();

    /**
     * Streams a query's rows into the warehouse.
     *
     * @param columns which of the query's columns to take; each arrives {@link Column#onWire}
     * @param table a table of {@code into}, with its column list: {@code "t" ("a", "b")}
     * @return the number of rows
     */
    long copy(String query, List<Column> columns, Session into, String table, LongConsumer progress);

    /** A condition that the columns hold one of the keys, each given as the text of its values in the warehouse. */
    String among(List<Column> columns, List<List<String>> keys);

    /** A literal to compare with a column that {@link #describe} gives as {@code timestamp with time zone}. */
    String instant(Instant instant);

    /** A condition that a time arrives in the warehouse as NULL. */
    default String lacksTime(String expression) {
        return expression + " is null";
    }

    /** The statement that would index a table's column, unless an index begins with it or the table is a view. */
    default Optional<String> missingIndex(TableName table, String column) {
        return Optional.empty();
    }

    /** The database's own clock. */
    Instant now();

    /** The planner's guess at the number of a query's rows. */
    long estimate(String query);

    /** Something to select from in place of the table, that gives about that share of its rows cheaply. */
    default Optional<String> sample(TableName table, double share) {
        return Optional.empty();
    }

    /** The transactions that are open now, or nothing when the query's rows may come from ones that cannot be seen. */
    default Optional<List<OpenTransaction>> openTransactions(String query) {
        return Optional.empty();
    }

    /** Whether this is PostgreSQL, so that the warehouse's SQL means the same here. */
    default boolean isPostgres() {
        return false;
    }

    /**
     * A transaction that may yet commit rows.
     *
     * @param id empty for one that cannot be told from any transaction seen before
     */
    record OpenTransaction(String id, String who) {}
}
