package dev.tidemark.database;

import java.util.List;

/** What {@code init} and {@code check} ask of a database. No run needs it. */
public interface Inventory {
    /** The name of the database that the session is in. */
    String database();

    /** The tables that hold its users' rows, each row in one: a partitioned table stands for its partitions. */
    List<Table> tables();

    /** The statements that would give this session the rights whose lack made {@code sql} fail; none for other faults. */
    List<String> grants(DatabaseFailure failure, String sql);

    /** A table, whose {@code stamps} are the columns that may say when a row last changed. */
    record Table(TableName name, List<String> columns, List<Stamp> stamps) {}

    /**
     * A column that holds a time.
     *
     * @param trusted whether the database itself sets it to the present on every insert and update
     * @param why the reason for either, as a clause
     */
    record Stamp(String column, boolean trusted, String why) {}
}
