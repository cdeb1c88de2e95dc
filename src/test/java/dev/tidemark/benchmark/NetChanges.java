package dev.tidemark.benchmark;

import java.sql.Array;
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
    private static final int UPDATES_A_TURN = 100;

    /** The least that any capture by trigger can cost. It needs rights on the queue, and overlooks a changed key. */
    private static final String BARE_TRIGGER = """
            create table queue (id bigint);
            create function queue() returns trigger language plpgsql
                as 'begin insert into queue values (new.id); return null; end';
            create trigger queue after update on sale for each row execute function queue()
            """;

    private static final String TO_UUIDS = """
            alter table sale alter id type uuid using md5(id::text)::uuid;
            alter table line alter line_id type uuid using md5('line' || line_id)::uuid,
                alter sale_id type uuid using md5(sale_id::text)::uuid
            """;

    private NetChanges() {}

    static List<Workload> workloads() {
        return List.of(
                Workload.of("backfill", bench -> backfill(bench, bench.scaled(1_000_000), "", Goal.faster(2))),
                Workload.of(
                        "shape-backfill",
                        bench -> backfill(bench, bench.scaled(500_000), ", UUID keys", Goal.NONE, TO_UUIDS)),
                Workload.of("capture", NetChanges::capture),
                Workload.of("idle-net-change", NetChanges::idle),
                Workload.optional("full-ledger", FullLedger::run));
    }

    /** @param reshaping statements for the source's tables, and for the baseline's */
    private static void backfill(Bench bench, long parents, String shape, Goal goal, String... reshaping)
            throws Exception {
        Ledgers source = Ledgers.make(bench.database(), parents);
        source.db().execute(reshaping);
        source.db().execute("vacuum (freeze, analyze) sale, line");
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
                    warehouse.execute(reshaping);
                },
                () -> upsertByKey(source.db(), warehouse));
        source.requireIn(warehouse);
        bench.report(
                "Backfill " + Bench.count(source.parents()) + " parents with " + Bench.count(source.parents() * 2)
                        + " children" + shape,
                ours,
                Baseline.real("JDBC batch upserts by key", theirs),
                goal);
    }

    private static void upsertByKey(Db source, Db warehouse) throws SQLException {
        try (Connection from = source.connect();
                Connection to = warehouse.connect();
                PreparedStatement ordered = from.prepareStatement("select id from sale order by updated_at desc");
                ResultSet ids = ordered.executeQuery()) {
            List<Object> keys = new ArrayList<>();
            while (ids.next()) {
                keys.add(ids.getObject(1));
            }
            to.setAutoCommit(false);
            for (int first = 0; first < keys.size(); first += BATCH_KEYS) {
                Array batch = from.createArrayOf(
                        ids.getMetaData().getColumnTypeName(1),
                        keys.subList(first, Math.min(keys.size(), first + BATCH_KEYS))
                                .toArray());
                upsert(from, to, "sale", Sales.COLUMNS, "id", batch);
                upsert(from, to, "line", Ledgers.LINE_COLUMNS, "sale_id", batch);
                to.commit();
            }
        }
    }

    /** The first of the columns is the table's key. */
    private static void upsert(
            Connection from, Connection to, String table, String columns, String parentKey, Array keys)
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
            read.setArray(1, keys);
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
        long updates = bench.scaled(20_000);
        Ledgers plain = Ledgers.make(bench.database(), rows);
        Ledgers captured = Ledgers.make(bench.database(), rows);
        Ledgers bare = Ledgers.make(bench.database(), rows);
        bare.db().execute(BARE_TRIGGER);
        Ledgers safe = Ledgers.make(bench.database(), rows);
        safe.db().execute(BARE_TRIGGER, "alter function queue() security definer set search_path = public, pg_temp");
        Db warehouse = bench.database();
        Tidemark tidemark = bench.tidemark(warehouse, captured.db(), Ledgers.LOAD);
        tidemark.run("capture", "install", "sales");
        tidemark.run("run", "sales");

        List<Timing> singly = updateSingly(List.of(plain, bare, captured, safe), updates);
        String all = "update sale set amount = amount + 1";
        Timing bulkWithout = bench.time(() -> {}, () -> plain.db().execute(all));
        Timing bulk = bench.time(() -> {}, () -> captured.db().execute(all));
        tidemark.run("run", "sales");
        plain.requireIn(warehouse);

        String baseline = "the same with no trigger";
        String what = "Capture, " + Bench.count(updates) + " single-row updates";
        bench.report(what, singly.get(2), Baseline.real(baseline, singly.get(0)), Goal.within(1.1));
        bench.report(
                what, singly.get(2), Baseline.real("the same with a trigger of one INSERT", singly.get(1)), Goal.NONE);
        bench.report(
                what,
                singly.get(2),
                Baseline.real("the same with that trigger run as its owner, with a fixed search_path", singly.get(3)),
                Goal.NONE);
        bench.report(
                "Capture, one update of " + Bench.count(rows) + " rows",
                bulk,
                Baseline.real(baseline, bulkWithout),
                Goal.NONE);
    }

    /** The sources take turns, since the disk's speed drifts by more than a trigger costs. */
    private static List<Timing> updateSingly(List<Ledgers> sources, long updates) throws SQLException {
        List<PreparedStatement> statements = new ArrayList<>();
        for (Ledgers source : sources) {
            source.db().execute("checkpoint");
            statements.add(source.db().connect().prepareStatement("update sale set amount = amount + 1 where id = ?"));
        }
        var random = new Random(1);
        long[] nanos = new long[sources.size()];
        for (long done = 0; done < updates; done += UPDATES_A_TURN) {
            long[] keys = random.longs(
                            Math.min(UPDATES_A_TURN, updates - done),
                            1,
                            sources.get(0).parents() + 1)
                    .toArray();
            for (int i = 0; i < nanos.length; i++) {
                long start = System.nanoTime();
                for (long key : keys) {
                    statements.get(i).setLong(1, key);
                    statements.get(i).execute();
                }
                nanos[i] += System.nanoTime() - start;
            }
        }
        for (PreparedStatement statement : statements) {
            statement.getConnection().close();
        }
        return Arrays.stream(nanos).mapToObj(time -> new Timing(time / 1e9, 0)).toList();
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
