package dev.tidemark.benchmark;

import java.net.URISyntaxException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.postgresql.Driver;

/** What a command costs when there is nothing to do. */
final class IdleRuns {
    private static final String MIRROR_LOAD = """
            loads:
              sales: {kind: mirror, source: erp, table: public.sale, target: public.sale}
            """;

    private IdleRuns() {}

    static List<Workload> workloads() {
        return List.of(
                Workload.of("idle-window", bench -> againstATenth(bench, "window", Sales.WINDOW_LOAD)),
                Workload.of("idle-mirror", bench -> againstATenth(bench, "mirror", MIRROR_LOAD)),
                Workload.of("start-up", IdleRuns::againstBareJava));
    }

    private static void againstATenth(Bench bench, String kind, String load) throws Exception {
        Sales full = bench.sales();
        Tidemark small = loaded(bench, Sales.make(bench.database(), full.rows() / 10), load, bench.scaled(10_000));
        Tidemark large = loaded(bench, full, load, bench.scaled(100_000));
        Timing tenth = bench.timeShort(() -> small.run("run", "sales"));
        Timing idle = bench.timeShort(() -> large.run("run", "sales"));
        String what = "Idle " + kind + " run, " + Bench.count(full.rows()) + " rows";
        bench.report(what, idle, Baseline.real("the same at a tenth of the rows and history", tenth), Goal.within(1.2));
        if (kind.equals("window")) {
            Timing audited = bench.time(
                    () -> large.run("sql", "update tidemark.mark set audited_at = null"),
                    () -> large.run("run", "sales"));
            bench.report(what + ", with its hourly audit", audited, Baseline.real("the same without", idle), Goal.NONE);
        }
    }

    private static void againstBareJava(Bench bench) throws Exception {
        Sales sales = Sales.make(bench.database(), bench.scaled(100_000));
        Tidemark tidemark = loaded(bench, sales, Sales.WINDOW_LOAD, bench.scaled(10_000));
        List<String> java = List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                locationOf(SelectOne.class) + ":" + locationOf(Driver.class),
                SelectOne.class.getName(),
                sales.db().url());
        Baseline bare = Baseline.real(
                "a bare Java program that runs select 1", bench.timeShort(() -> Bench.run(java, tidemark.home())));
        bench.report("The command status", bench.timeShort(() -> tidemark.run("status")), bare, Goal.within(4));
        bench.report("An idle run", bench.timeShort(() -> tidemark.run("run", "sales")), bare, Goal.within(4));
    }

    private static Tidemark loaded(Bench bench, Sales sales, String load, long runs) throws Exception {
        Db warehouse = bench.database();
        Tidemark tidemark = bench.tidemark(warehouse, sales.db(), load);
        tidemark.run("run", "sales");
        addHistory(warehouse, runs);
        warehouse.execute("vacuum analyze");
        warehouse.require("sale", sales.digest());
        return tidemark;
    }

    /** Copies the record of the first run, with its step and its event, as if the load had run that often. */
    private static void addHistory(Db warehouse, long runs) throws SQLException {
        for (String table : List.of("run", "run_step", "event")) {
            warehouse.execute("""
                    insert into tidemark.%1$s overriding system value
                    select copied.*
                    from tidemark.%1$s original, generate_series(1, %2$d) n,
                        jsonb_populate_record(original, jsonb_build_object('id', -n, 'run', -n)) copied
                    where original.id = 1
                    """.formatted(table, runs));
        }
    }

    private static Path locationOf(Class<?> type) throws URISyntaxException {
        return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    }

    static final class SelectOne {
        public static void main(String[] arguments) throws SQLException {
            try (Connection connection = DriverManager.getConnection(arguments[0]);
                    Statement statement = connection.createStatement()) {
                statement.execute("select 1");
            }
        }
    }
}
