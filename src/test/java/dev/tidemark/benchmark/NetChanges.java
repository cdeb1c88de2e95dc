package dev.tidemark.benchmark;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;

/** What a net-change load costs: its backfill, its capture and its idle runs. */
final class NetChanges {
    private static final int BATCH_KEYS = 20_000;

    private NetChanges() {}

    static List<Workload> workloads() {
        return List.of(
                Workload.of("backfill", NetChanges::backfill),
                Workload.of("capture", NetChanges::capture),
                Workload.of("idle-net-change", NetChanges::idle),
                Workload.optional("full-ledger", FullLedger::run));
    }

    private static void backfill(Bench bench) throws Exception {
        Ledgers source = Ledgers.make(bench.database(), bench.scaled(1_000_000));
        Db warehouse = bench.database();
        Tidemark tidemark = bench.tidemark(warehouse, source.db(), Ledgers.LOAD);
        Timing ours = bench.time(
                () -> {
                    bench.empty(warehouse);
                    tidemark.run("capture", "install", "sales");
                },
                () -> {
                    tidemark.run("refresh", "sales", "--backfill-by", "updated_at desc");
                    tidemark.run("backfill", "move", "sales", "--all");
                    tidemark.run("run", "sales");
                });
        source.requireIn(warehouse);

        Timing theirs = bench.time(
                () -> {
                    bench.empty(warehouse);
                    warehouse.execute(
                            Sales.CREATE, Sales.PRIMARY_KEY, "create table line (" + Ledgers.LINE_COLUMNS + ")");
                    warehouse.execute(Ledgers.LINE_INDEXES.toArray(String[]::new));
                },
                () -> upsertByKey(source.db(), warehouse));
        source.requireIn(warehouse);
        bench.report(
                "Backfill " + Bench.count(source.parents()) + " parents with " + Bench.count(source.parents() * 2)
                        + " children",
                ours,
                Baseline.real("JDBC batch upserts by key", theirs),
                Goal.faster(2));
    }

    private static void upsertByKey(Db source, Db warehouse) throws SQLException {
        try (Connection from = source.connect();
                Connection to = warehouse.connect();
                PreparedStatement ordered = from.prepareStatement("select id from sale order by updated_at desc");
                ResultSet ids = ordered.executeQuery()) {
            List<Long> keys = new ArrayList<>();
            while (ids.next()) {
                keys.add(ids.getLong(1));
            }
            to.setAutoCommit(false);
            for (int first = 0; first < keys.size(); first += BATCH_KEYS) {
                Long[] batch = keys.subList(first, Math.min(keys.size(), first + BATCH_KEYS))
                        .toArray(Long[]::new);
                upsert(from, to, "sale", Sales.COLUMNS, "id", batch);
                upsert(from, to, "line", Ledgers.LINE_COLUMNS, "sale_id", batch);
                to.commit();
            }
        }
    }

    /** The first of the columns is the table's key. */
    private static void upsert(
            Connection from, Connection to, String table, String columns, String parentKey, Long[] keys)
            throws SQLException {
        List<String> names = Arrays.stream(columns.split(", ", -1))
                .map(column -> column.split(" ", 2)[0])
                .toList();
        String upsert = "insert into %s values (%s) on conflict (%s) do update set %s"
                .formatted(
                        table,
                        String.join(", ", Collections.nCopies(names.size(), "?")),
                        names.get(0),
                        names.stream()
                                .skip(1)
                                .map(name -> name + " = excluded." + name)
                                .collect(Collectors.joining(", ")));
        try (PreparedStatement read =
                        from.prepareStatement("select * from " + table + " where " + parentKey + " = any(?)");
                PreparedStatement write = to.prepareStatement(upsert)) {
            read.setObject(1, keys);
            try (ResultSet rows = read.executeQuery()) {
                while (rows.next()) {
                    for (int column = 1; column <= names.size(); column++) {
                        write.setObject(column, rows.getObject(column));
                    }
                    write.addBatch();
                }
            }
            write.executeBatch();
        }
    }

    private static void capture(Bench bench) throws Exception {
        long rows = bench.scaled(200_000);
        long updates = bench.scaled(5_000);
        Ledgers plain = Ledgers.make(bench.database(), rows);
        Ledgers captured = Ledgers.make(bench.database(), rows);
        Db warehouse = bench.database();
        Tidemark tidemark = bench.tidemark(warehouse, captured.db(), Ledgers.LOAD);
        tidemark.run("capture", "install", "sales");
        tidemark.run("run", "sales");

        Timing singlyWithout = bench.timeShort(() -> updateSingly(plain, updates));
        Timing singly = bench.timeShort(() -> updateSingly(captured, updates));
        String all = "update sale set amount = amount + 1";
        Timing bulkWithout = bench.time(() -> {}, () -> plain.db().execute(all));
        Timing bulk = bench.time(() -> {}, () -> captured.db().execute(all));
        tidemark.run("run", "sales");
        plain.requireIn(warehouse);

        String baseline = "the same with no trigger";
        bench.report(
                "Capture, " + Bench.count(updates) + " single-row updates",
                singly,
                Baseline.real(baseline, singlyWithout),
                Goal.within(1.1));
        bench.report(
                "Capture, one update of " + Bench.count(rows) + " rows",
                bulk,
                Baseline.real(baseline, bulkWithout),
                Goal.NONE);
    }

    private static void updateSingly(Ledgers source, long updates) throws SQLException {
        var random = new Random(1);
        try (Connection connection = source.db().connect();
                PreparedStatement update =
                        connection.prepareStatement("update sale set amount = amount + 1 where id = ?")) {
            for (long i = 0; i < updates; i++) {
                update.setLong(1, 1 + random.nextLong(source.parents()));
                update.execute();
            }
        }
    }

    private static void idle(Bench bench) throws Exception {
        long parents = bench.scaled(1_000_000);
        Tidemark small = withHistory(bench, Math.max(1, parents / 10));
        Tidemark large = withHistory(bench, parents);
        Timing tenth = bench.timeShort(() -> small.run("run", "sales"));
        bench.report(
                "Idle net-change run, " + Bench.count(parents) + " parents",
                bench.timeShort(() -> large.run("run", "sales")),
                Baseline.real("the same at a tenth of the rows and history", tenth),
                Goal.within(1.2));
    }

    /** A load that has had a tenth of its keys through the queue, and another tenth through a backfill. */
    private static Tidemark withHistory(Bench bench, long parents) throws Exception {
        Ledgers source = Ledgers.make(bench.database(), parents);
        Db warehouse = bench.database();
        Tidemark tidemark = bench.tidemark(warehouse, source.db(), Ledgers.LOAD);
        tidemark.run("capture", "install", "sales");
        tidemark.run("run", "sales");
        source.db().execute("update sale set amount = amount + 1 where id % 10 = 0");
        tidemark.run("backfill", "make", "sales", "--where", "id % 10 = 1");
        tidemark.run("backfill", "move", "sales", "--all");
        tidemark.run("run", "sales");
        source.db().execute("vacuum analyze");
        warehouse.execute("vacuum analyze");
        source.requireIn(warehouse);
        return tidemark;
    }
}
