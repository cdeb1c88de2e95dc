package dev.tidemark.transfer;

import dev.tidemark.database.Column;
import dev.tidemark.database.Session;
import dev.tidemark.database.Source;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Makes warehouse tables that go with the open transaction. Each method gives the new table's name. */
public final class TempTables {
    private static final AtomicLong NAMES = new AtomicLong();

    private TempTables() {}

    /** One that no other table or cursor of this process has. */
    public static String name() {
        return "tm_" + NAMES.incrementAndGet();
    }

    /** With these {@code definitions}: what goes between the brackets of CREATE TABLE. */
    public static String empty(Session warehouse, String definitions) {
        String name = name();
        warehouse.execute("create temp table " + name + " (" + definitions + ") on commit drop");
        return name;
    }

    /** With the rows of a query in the warehouse. */
    public static String of(Session warehouse, String query) {
        String name = name();
        warehouse.execute("create temp table " + name + " on commit drop as " + query);
        return name;
    }

    /** With the rows of a query in a source, whose columns are all of built-in types. */
    public static String copyOf(Session warehouse, Source source, String query, List<Column> columns) {
        String name = empty(warehouse, Column.definitions(columns));
        source.copy(query, columns, warehouse, name, rows -> {});
        return name;
    }
}
