package dev.tidemark.benchmark;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** The standard table into an empty warehouse. Everyone ends with its rows, its primary key and its index on time. */
final class FirstLoad {
    private static final int BATCH = 10_000;

    private final Bench bench;
    private final Sales sales;
    private final Db warehouse;

    private FirstLoad(Bench bench, Sales sales) {
        this.bench = bench;
        this.sales = sales;
        this.warehouse = bench.database();
    }

    static List<Workload> workloads() {
        return List.of(
                Workload.of("first-load", bench -> new FirstLoad(bench, bench.sales()).compare(true)),
                Workload.optional(
                        "first-load-20m",
                        bench -> new FirstLoad(bench, Sales.make(bench.database(), bench.scaled(20_000_000)))
                                .compare(false)));
    }

    private void compare(boolean withTools) throws Exception {
        String what = "First load, " + Bench.count(sales.rows()) + " rows";
        Tidemark tidemark = bench.tidemark(warehouse, sales.db(), Sales.WINDOW_LOAD);
        Timing ours = time(() -> tidemark.run("run", "sales"));

        Timing pipe = time(() -> bench.shell(sales.pipeInto(warehouse)));
        bench.report(what, ours, Baseline.real("psql binary COPY pipe, then the indexes", pipe), Goal.within(1.25));
        if (!withTools) {
            return;
        }
        if (bench.installed("pgcopydb")) {
            bench.report(what, ours, Baseline.real("pgcopydb", time(this::pgcopydb)), Goal.faster(1.3));
        }
        if (bench.installed("pgloader")) {
            bench.report(what, ours, Baseline.real("pgloader", time(this::pgloader)), Goal.faster(3));
        }
        bench.report(what, ours, Baseline.imitation("JDBC batch inserts", time(this::jdbcBatches)), Goal.faster(3));
    }

    private Timing time(Bench.Step load) throws Exception {
        Timing timing = bench.time(() -> bench.empty(warehouse), load);
        requireWhole(warehouse, "sale", sales.digest());
        return timing;
    }

    static void requireWhole(Db warehouse, String table, String digest) throws SQLException {
        warehouse.require(table, digest);
        String indexes = warehouse.value("select count(*) from pg_index where indrelid = '" + table + "'::regclass");
        if (!indexes.equals("2")) {
            throw new IllegalStateException("The target has " + indexes + " indexes, not 2.");
        }
    }

    private void pgcopydb() throws Exception {
        bench.shell(
                "pgcopydb clone --source " + sales.db().uri() + " --target " + warehouse.uri() + " --dir $PWD/work");
    }

    /** With its default prefetch, pgloader runs out of heap on this table. */
    private void pgloader() throws Exception {
        Path commands = Files.writeString(
                bench.folder().resolve("sale.load"),
                "load database from " + sales.db().uri() + " into " + warehouse.uri() + " with prefetch rows = 10000;");
        bench.shell("pgloader --root-dir $PWD " + commands);
    }

    /** As a careful hand-written loader does it: a cursor, multi-row inserts, one transaction, the indexes last. */
    private void jdbcBatches() throws SQLException {
        warehouse.execute(Sales.CREATE);
        try (Connection from = sales.db().connect();
                Connection to = new Db(warehouse.url() + "&reWriteBatchedInserts=true").connect();
                Statement select = from.createStatement();
                PreparedStatement insert = to.prepareStatement("insert into sale values (?, ?, ?, ?, ?, ?, ?)")) {
            from.setAutoCommit(false);
            to.setAutoCommit(false);
            select.setFetchSize(BATCH);
            ResultSet rows = select.executeQuery("select * from sale");
            for (long row = 1; rows.next(); row++) {
                for (int column = 1; column <= 7; column++) {
                    insert.setObject(column, rows.getObject(column));
                }
                insert.addBatch();
                if (row % BATCH == 0) {
                    insert.executeBatch();
                }
            }
            insert.executeBatch();
            to.commit();
        }
        warehouse.execute(Sales.PRIMARY_KEY, Sales.TIME_INDEX);
    }
}
