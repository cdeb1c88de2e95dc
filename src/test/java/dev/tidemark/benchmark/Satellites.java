package dev.tidemark.benchmark;

import static java.util.stream.Collectors.joining;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;

/** A satellite that has five versions of each key takes run IDs of a tenth of the keys each. One row in ten is a change. */
final class Satellites {
    private static final int RUN_IDS = 100;
    private static final int OLD_VERSIONS = 5;
    private static final List<String> ATTRIBUTES =
            List.of("updated_at", "customer_id", "amount", "status", "reference", "note");
    private static final String NAMES = "id, " + String.join(", ", ATTRIBUTES);
    private static final String STAMPS = "tm_source_run_id, tm_run_id, tm_loaded_at";
    private static final String LOAD = """
            loads:
              history: {kind: run-id, table: stage, target: public.sat, write: satellite, key: [id]}
            """;

    private final Bench bench;
    private final Db warehouse;
    private final long keys;
    private final int runIds;
    private final String expected;

    private Satellites(Bench bench, long keys, int runIds) throws SQLException {
        this.bench = bench;
        this.warehouse = bench.database();
        this.keys = keys;
        this.runIds = runIds;
        String old = "(%s) s, generate_series(1, %d) run".formatted(Sales.query(1, keys), OLD_VERSIONS);
        // Each key comes in every tenth run ID, and its amount goes up whenever the dice say so.
        String staged = """
                (select *, %2$d + sum(changes::int) over (partition by id order by run) as version
                from (select *, %2$d + 1 + turn * 10 + id %% 10 as run, hashint8(id * 1000 + turn) %% 10 = 0 as changes
                    from (%1$s) s, generate_series(0, %3$d) turn) s) s""".formatted(Sales.query(1, keys), OLD_VERSIONS, runIds / 10 - 1);
        warehouse.execute(
                "create table stage as select %s, run::bigint as tm_run_id from %s order by run, hashint8(id)"
                        .formatted(row("version"), staged),
                "create index on stage (tm_run_id)",
                "create table sat as select %s, run::bigint as tm_source_run_id, 0::bigint as tm_run_id, now() as tm_loaded_at from %s order by run, id"
                        .formatted(row("run"), old),
                "alter table sat add primary key (id, tm_source_run_id)",
                "vacuum (freeze, analyze)");
        expected = warehouse.digest("(select %s, run from %s union all select %s, run from %s where changes)"
                .formatted(row("run"), old, row("version"), staged));
    }

    private static String row(String version) {
        return NAMES.replace("amount", "(amount + " + version + ")::numeric(12,2) as amount");
    }

    static List<Workload> workloads() {
        return List.of(
                Workload.of("satellite", bench -> new Satellites(bench, bench.scaled(200_000), RUN_IDS).compare(true)),
                Workload.optional(
                        "tenfold-satellite",
                        bench -> new Satellites(bench, bench.scaled(2_000_000), RUN_IDS).compare(false)),
                Workload.of("shape-run-ids", Satellites::tinyRunIds),
                Workload.of("idle-run-id", Satellites::idle));
    }

    private void compare(boolean withLoop) throws Exception {
        Tidemark tidemark = bench.tidemark(warehouse, LOAD);
        Timing ours = bench.time(() -> adoptAnew(tidemark), () -> tidemark.run("run", "history"));
        require("sat");
        // Nothing is analyzed in between: the run IDs that get mended are those that statistics have yet to see.
        String middle = String.valueOf(runIds / 2);
        Timing mending = bench.time(
                () -> tidemark.run("skip", "history", "--run-id", middle),
                () -> tidemark.run("reload", "history", "--run-id", middle));
        require("sat");
        String what = "Satellite, %d run IDs of %s rows, %s versions there"
                .formatted(runIds, Bench.count(keys / 10), Bench.count(keys * OLD_VERSIONS));
        if (withLoop) {
            bench.report(what, ours, loop(), Goal.faster(12));
        }
        bench.report(what, ours, hashes(), Goal.faster(3));
        bench.report(
                what + ": one put back in the middle",
                mending,
                Baseline.real("Tidemark loading all of them", ours),
                Goal.NONE);
    }

    private static void tinyRunIds(Bench bench) throws Exception {
        var satellites = new Satellites(bench, 100, (int) bench.scaled(1_000) * 10);
        Tidemark tidemark = bench.tidemark(satellites.warehouse, LOAD);
        Timing ours = bench.time(() -> satellites.adoptAnew(tidemark), () -> tidemark.run("run", "history"));
        satellites.require("sat");
        String what = "Satellite, " + Bench.count(satellites.runIds) + " run IDs of 10 rows";
        bench.report(what, ours, satellites.loop(), Goal.NONE);
        bench.report(what, ours, satellites.hashes(), Goal.NONE);
    }

    private void adoptAnew(Tidemark tidemark) throws Exception {
        warehouse.execute("drop schema if exists tidemark cascade");
        rewind("sat");
        tidemark.run("adopt", "history", "--through-run-id", String.valueOf(OLD_VERSIONS));
    }

    private void rewind(String table) throws SQLException {
        warehouse.execute(
                "delete from " + table + " where tm_source_run_id > " + OLD_VERSIONS,
                "vacuum full " + table,
                "vacuum (freeze, analyze) " + table);
    }

    private void require(String table) throws SQLException {
        warehouse.require("(select " + NAMES + ", tm_source_run_id from " + table + ")", expected);
    }

    private Baseline loop() throws Exception {
        warehouse.execute(
                "create view latest as select distinct on (id) * from sat order by id desc, tm_source_run_id desc");
        String same = ATTRIBUTES.stream()
                .map(name -> "c.%s is not distinct from s.%1$s".formatted(name))
                .collect(joining(" and "));
        Path statements = Files.writeString(
                bench.folder().resolve("loop.sql"),
                IntStream.rangeClosed(OLD_VERSIONS + 1, OLD_VERSIONS + runIds)
                        .mapToObj(run -> "insert into sat select s.*, 1, now() from stage s where tm_run_id = " + run
                                + " and not exists (select from latest c where c.id = s.id and " + same + ")")
                        .collect(joining(";\n")));
        String script = warehouse.psql("\\i " + statements);
        Timing timing = bench.time(() -> rewind("sat"), () -> bench.shell(script));
        require("sat");
        return Baseline.imitation("one transaction a run ID, NOT EXISTS against a current view", timing);
    }

    private Baseline hashes() throws Exception {
        String hashes = "md5(id::text) as hash_key, "
                + ATTRIBUTES.stream()
                        .map(name -> "coalesce(" + name + "::text, '^^')")
                        .collect(joining(", ", "md5(concat_ws('||', ", ")) as hash_diff"));
        warehouse.execute(
                "create table hashed as select " + hashes + ", * from sat where tm_source_run_id <= " + OLD_VERSIONS,
                "alter table hashed add primary key (hash_key, tm_source_run_id)");
        String script = warehouse.psql("set work_mem = '128MB'", "set jit = off", """
                insert into hashed (hash_key, hash_diff, %2$s, %3$s)
                select hash_key, s.hash_diff, %2$s, tm_run_id, 1, now()
                from (select *, lag(hash_diff) over (partition by hash_key order by tm_run_id) as before
                    from (select %1$s, * from stage offset 0) s) s
                left join (select distinct on (hash_key) hash_key, hash_diff from hashed
                    order by hash_key desc, tm_source_run_id desc) latest using (hash_key)
                where s.hash_diff is distinct from coalesce(before, latest.hash_diff)""".formatted(hashes, NAMES, STAMPS));
        Timing timing = bench.time(() -> rewind("hashed"), () -> bench.shell(script));
        require("hashed");
        return Baseline.imitation("one statement with MD5 hash keys and LAG, as Data Vault packages do", timing);
    }

    private static void idle(Bench bench) throws Exception {
        Tidemark small = new Satellites(bench, bench.scaled(50_000), RUN_IDS).loaded();
        Tidemark large = new Satellites(bench, bench.scaled(50_000), RUN_IDS * 10).loaded();
        Timing tenth = bench.timeShort(() -> small.run("run", "history"));
        bench.report(
                "Idle run-id run, " + Bench.count(bench.scaled(50_000) * RUN_IDS) + " staged rows in 1,000 run IDs",
                bench.timeShort(() -> large.run("run", "history")),
                Baseline.real("the same at a tenth of the rows and run IDs", tenth),
                Goal.within(1.2));
    }

    private Tidemark loaded() throws Exception {
        Tidemark tidemark = bench.tidemark(warehouse, LOAD);
        adoptAnew(tidemark);
        tidemark.run("run", "history");
        require("sat");
        return tidemark;
    }
}
