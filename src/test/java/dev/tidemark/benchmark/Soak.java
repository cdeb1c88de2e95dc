package dev.tidemark.benchmark;

import java.io.InputStream;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.lang.management.ThreadMXBean;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import javax.management.MBeanServerConnection;
import org.awaitility.Awaitility;

/** One daemon runs 200 loads 10,000 times in all, over sources that keep changing, and must end as it began. */
final class Soak {

    private record Figures(double heapMegabytes, int threads, int connections, Timing status, Timing page) {}

    private final Bench bench;
    private final long size;
    private final Db source;
    private final Db warehouse;
    private final Tidemark tidemark;
    private RunningDaemon daemon;

    static List<Workload> workloads() {
        return List.of(Workload.optional("daemon-soak", bench -> new Soak(bench).run()));
    }

    private Soak(Bench bench) throws Exception {
        this.bench = bench;
        size = Math.max(10, bench.scaled(200));
        // About 40 ticks a second, spread evenly.
        long period = Math.max(1, size / 40);
        source = bench.database();
        warehouse = bench.database();
        source.execute(
                "create table sale (id serial primary key, at timestamptz not null default now())",
                "insert into sale (at) select now() - n * interval '1 hour' from generate_series(1, 100) n");
        var loads = new StringBuilder("http: 127.0.0.1:0\nloads:\n");
        var jobs = new StringBuilder("jobs:\n");
        for (int n = 0; n < size; n++) {
            loads.append("  load%d: {kind: %s, source: erp, table: sale, target: public.sale%d, fresh_within: 1h}\n"
                    .formatted(n, n % 2 == 0 ? "mirror" : "window, time: at", n));
            jobs.append(
                    "  job%d: {schedule: '%d/%d * * * * ?', steps: [load%d]}\n".formatted(n, n % period, period, n));
        }
        tidemark = bench.tidemark(warehouse, source, loads.toString() + jobs);
    }

    private void run() throws Exception {
        tidemark.run("status");
        try (var started = new RunningDaemon(tidemark)) {
            daemon = started;
            long first = runUntil(2L * size);
            Figures start = measure();
            long last = runUntil(Math.max(first + size, bench.scaled(10_000)));
            Figures end = measure();
            requireEveryRow();

            String what = " of a daemon with " + size + " loads after " + Bench.count(last) + " runs";
            String then = "the same after " + Bench.count(first);
            bench.reportGrowth("Heap" + what, Result.Unit.HEAP, end.heapMegabytes(), then, start.heapMegabytes());
            bench.reportGrowth("Threads" + what, Result.Unit.COUNT, end.threads(), then, start.threads());
            bench.reportGrowth("Connections" + what, Result.Unit.COUNT, end.connections(), then, start.connections());
            bench.report(
                    "The command status" + what.replaceFirst("of", "beside"),
                    end.status(),
                    Baseline.real(then, start.status()),
                    Goal.within(2));
            bench.report("The page" + what, end.page(), Baseline.real(then, start.page()), Goal.within(2));
        }
    }

    /** Lets the jobs run, brings them to rest, and gives the number of runs so far. */
    private long runUntil(long runs) throws Exception {
        warehouse.execute("delete from tidemark.pause");
        await(() -> {
            source.execute("insert into sale default values");
            return count("tidemark.run") >= runs;
        });
        // Each job runs once more after the source's last change.
        long changed = count("tidemark.run");
        await(() -> count("(select distinct name from tidemark.run where id > " + changed + ") since") == size);
        warehouse.execute("insert into tidemark.pause select job, now(), 'soak' from tidemark.schedule");
        await(() -> count("tidemark.run where state = 'running'") == 0);
        return count("tidemark.run");
    }

    private void await(Callable<Boolean> condition) {
        Awaitility.await()
                .pollInterval(Duration.ofSeconds(1))
                .atMost(Duration.ofHours(1))
                .failFast("the daemon has ended", () -> !daemon.isAlive())
                .until(condition);
    }

    private long count(String rows) throws Exception {
        return Long.parseLong(warehouse.value("select count(*) from " + rows));
    }

    private Figures measure() throws Exception {
        int connections = (int) count("pg_stat_activity where application_name like 'tidemark%'");
        warehouse.execute("vacuum analyze");
        URI page = daemon.page();
        Timing status = bench.timeShort(() -> tidemark.run("status"));
        Timing reading = bench.timeShort(() -> {
            try (InputStream in = page.toURL().openStream()) {
                in.transferTo(OutputStream.nullOutputStream());
            }
        });
        MBeanServerConnection beans = daemon.beans();
        MemoryMXBean memory = ManagementFactory.getPlatformMXBean(beans, MemoryMXBean.class);
        memory.gc();
        return new Figures(
                memory.getHeapMemoryUsage().getUsed() / 1e6,
                ManagementFactory.getPlatformMXBean(beans, ThreadMXBean.class).getThreadCount(),
                connections,
                status,
                reading);
    }

    private void requireEveryRow() throws Exception {
        if (count("tidemark.run where state <> 'succeeded'") > 0) {
            throw new IllegalStateException(
                    "A run did not succeed: " + warehouse.value("select max(error) from tidemark.run"));
        }
        String digest = source.digest("sale");
        for (int n = 0; n < size; n++) {
            warehouse.require("sale" + n, digest);
        }
    }
}
