package dev.tidemark.benchmark;

import static java.util.stream.Collectors.joining;

import dev.tidemark.testing.Proxy;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Window and mirror loads of tables unlike the standard one: the first run, and one after some rows have changed. */
final class Shapes {
    private static final String USUAL = "(n * 7919 % 200000)::integer as customer_id, 'open'::text as status,"
            + " 'INV-' || n as reference, md5(n::text) as note";
    private static final String WIDE = IntStream.range(3, 200)
            .mapToObj(i -> (i % 3 == 0 ? "'value ' || (n + %1$d)" : "(n * %1$d)::integer").formatted(i) + " as c" + i)
            .collect(joining(", "));
    private static final String LARGE = """
            (select string_agg(md5(n || ' ' || i), ' ') from generate_series(1, 300) i) as body,
            (select jsonb_object_agg('key' || i, md5(i || ' ' || n)) from generate_series(1, 200) i) as document""";
    private static final String UUID = "md5(n::text)::uuid as id, " + USUAL;
    private static final String COMPOSITE = "'region ' || n % 50 as region, 'code ' || md5(n::text) as code, " + USUAL;

    private static final Shape TINY = new Shape("", 1, 10, USUAL, "n", 10);
    private static final Shape MANY_TABLES = new Shape(" in each of 60 tables", 60, 1_000, USUAL, "n", 100);
    private static final int WARMING_RUNS = 5;

    private final Bench bench;
    private final Shape shape;
    private final Db local;
    private final Db source;
    private final Db ours;
    private final Db theirs;

    private Shapes(Bench bench, Shape shape, int sourcePort) {
        this.bench = bench;
        this.shape = shape;
        local = bench.database();
        source = new Db(local.url().replace(":" + bench.server().port() + "/", ":" + sourcePort + "/"));
        ours = bench.database();
        theirs = bench.database();
    }

    static List<Workload> workloads() {
        return List.of(
                near("tiny", bench -> TINY),
                near("wide", bench -> new Shape(" of 200 columns", 1, bench.scaled(50_000), WIDE, "n", 100)),
                near("large", bench -> new Shape(" of 20 kB, text and JSON", 1, bench.scaled(5_000), LARGE, "n", 100)),
                near("uuid", bench -> new Shape(" with a UUID key", 1, bench.scaled(500_000), UUID, "id", 100)),
                near(
                        "composite",
                        bench -> new Shape(
                                " with a key of two texts", 1, bench.scaled(500_000), COMPOSITE, "region, code", 100)),
                near("no-key", bench -> new Shape(" with no key", 1, bench.scaled(500_000), USUAL, "", 100)),
                near("all-changed", bench -> new Shape("", 1, bench.scaled(500_000), USUAL, "n", 1)),
                near("many-tables", bench -> MANY_TABLES),
                Workload.of("shape-far", Shapes::far),
                Workload.of("shape-daemon", Shapes::throughDaemon));
    }

    private static Workload near(String name, Function<Bench, Shape> shape) {
        return Workload.of(
                "shape-" + name,
                bench -> new Shapes(bench, shape.apply(bench), bench.server().port()).compare());
    }

    private static void far(Bench bench) throws Exception {
        try (Proxy proxy = new Proxy(bench.server().port(), Duration.ofMillis(20))) {
            new Shapes(bench, new Shape(", 20 ms away", 1, bench.scaled(500_000), USUAL, "n", 100), proxy.port())
                    .compare();
        }
    }

    private static void throughDaemon(Bench bench) throws Exception {
        for (Shape shape : List.of(TINY, MANY_TABLES)) {
            new Shapes(bench, shape, bench.server().port()).compareDaemon();
        }
    }

    /** A daemon that has run the job before, as on every night but its first. */
    private void compareDaemon() throws Exception {
        makeOriginals();
        resetSource();
        script(table -> firstPipe(table, true)).run();
        try (var daemon =
                new RunningDaemon(bench.tidemark(ours, source, "http: 127.0.0.1:0\n" + configuration(true)))) {
            Bench.Step run = () -> daemon.run("everything", ours);
            for (int i = 0; i < WARMING_RUNS; i++) {
                run.run();
            }
            reportChanged(title(true) + ", through a daemon", bench.time(this::changeSource, run), true);
        }
    }

    private void makeOriginals() throws SQLException {
        for (String table : shape.names()) {
            local.execute(shape.create("original_" + table));
        }
    }

    private String title(boolean window) {
        return (window ? "Window, " : "Mirror, ") + Bench.count(shape.rows()) + " rows" + shape.label();
    }

    private void compare() throws Exception {
        makeOriginals();
        compare(true);
        compare(false);
    }

    private void compare(boolean window) throws Exception {
        String what = title(window);
        Tidemark tidemark = bench.tidemark(ours, source, configuration(window));
        Bench.Step run = () -> tidemark.run("run", "everything");
        resetSource();
        Bench.Step pipe = script(table -> firstPipe(table, window));

        Timing first = bench.time(() -> bench.empty(ours), run);
        Timing firstPipe = bench.time(() -> bench.empty(theirs), pipe);
        requireEqual();
        bench.report(what + ": first run", first, Baseline.real("COPY pipe, then the indexes", firstPipe), Goal.NONE);

        boolean[] changed = {false};
        Bench.Step change = () -> {
            if (changed[0]) {
                resetSource();
                bench.empty(ours);
                run.run();
            }
            changed[0] = true;
            if (window) {
                // The second run of a window load audits it, which later runs do only once an hour.
                run.run();
            }
            changeSource();
        };
        reportChanged(what, bench.time(change, run), window);
    }

    private void changeSource() throws SQLException {
        ours.execute("vacuum analyze");
        for (String table : shape.names()) {
            local.execute(shape.change(table), "vacuum analyze " + table);
        }
    }

    private void reportChanged(String what, Timing second, boolean window) throws Exception {
        theirs.execute("vacuum analyze");
        Baseline again = window
                ? Baseline.imitation(
                        "delete and insert the newer rows, as dbt does", bench.time(() -> {}, script(this::increment)))
                : Baseline.real("TRUNCATE, then a COPY pipe", bench.time(() -> {}, script(this::refill)));
        requireEqual();
        bench.report(what + ": " + 100 / shape.every() + "% changed", second, again, Goal.NONE);
    }

    private void resetSource() throws SQLException {
        for (String table : shape.names()) {
            local.execute("drop table if exists " + table, "create table " + table + " as table original_" + table);
            local.execute(shape.indexes(table, true).toArray(String[]::new));
            local.execute("vacuum analyze " + table);
        }
    }

    private String configuration(boolean window) {
        String kind = window ? "window, time: updated_at" + (shape.key().isEmpty() ? ", write: append" : "") : "mirror";
        return shape.names().stream()
                        .map(table -> "  %1$s: {kind: %2$s, source: erp, table: public.%1$s, target: public.%1$s}\n"
                                .formatted(table, kind))
                        .collect(joining("", "loads:\n", ""))
                + "jobs:\n  everything: {steps: " + shape.names() + "}\n";
    }

    private interface Script {
        String forTable(String table) throws SQLException;
    }

    private Bench.Step script(Script script) throws SQLException {
        List<String> lines = new ArrayList<>();
        for (String table : shape.names()) {
            lines.add(script.forTable(table));
        }
        return () -> bench.shell(String.join("\n", lines));
    }

    private String firstPipe(String table, boolean window) throws SQLException {
        String columns = local.value("select string_agg(attname || ' ' || format_type(atttypid, atttypmod), ', '"
                + " order by attnum) from pg_attribute where attnum > 0 and attrelid = '" + table + "'::regclass");
        List<String> statements =
                new ArrayList<>(List.of("create table " + table + " (" + columns + ")", Db.copyIn(table)));
        statements.addAll(shape.indexes(table, window));
        return source.copyOut(table) + " | " + theirs.psql(statements.toArray(String[]::new));
    }

    private String increment(String table) {
        String newer = "updated_at >= " + Shape.CHANGED_AT;
        String replaced = shape.key().isEmpty() ? newer : "(%1$s) in (select %1$s from newer)".formatted(shape.key());
        return source.copyOut("(select * from " + table + " where " + newer + ")") + " | "
                + theirs.psql(
                        "begin",
                        "create temporary table newer (like " + table + ")",
                        Db.copyIn("newer"),
                        "delete from " + table + " where " + replaced,
                        "insert into " + table + " table newer",
                        "commit");
    }

    private String refill(String table) {
        return source.copyOut(table) + " | " + theirs.psql("begin", "truncate " + table, Db.copyIn(table), "commit");
    }

    private void requireEqual() throws SQLException {
        String rows = shape.names().stream()
                .map(table -> "select '" + table + "', * from " + table)
                .collect(joining(" union all ", "(", ")"));
        String digest = local.digest(rows);
        ours.require(rows, digest);
        theirs.require(rows, digest);
    }
}
