package dev.tidemark.benchmark;

import dev.tidemark.testing.TestServer;
import java.io.File;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.springframework.util.FileSystemUtils;

/** What a workload works with: the server, the stopwatch and the results. What it makes here is deleted after it. */
public final class Bench implements AutoCloseable {
    /** Autovacuum is off so that one measurement does not pay for another. A workload vacuums what it has prepared. */
    static final Map<String, String> SETTINGS = Map.of(
            "fsync", "on",
            "full_page_writes", "on",
            "shared_buffers", "2GB",
            "maintenance_work_mem", "256MB",
            "max_wal_size", "8GB",
            "checkpoint_timeout", "1h",
            "autovacuum", "off");

    private static final int SHORT_REPEATS = 5;

    private final TestServer server = TestServer.start(SETTINGS);
    private final Db admin = new Db(server.url("postgres"));
    private final Path scratch = Files.createTempDirectory("tidemark-benchmark");
    private final List<Db> databases = new ArrayList<>();
    private final double scale;
    private final int repeats;
    private final Results results;
    private String workload = "";
    private Sales sales;

    public interface Step {
        void run() throws Exception;
    }

    Bench(double scale, int repeats, Results results) throws IOException {
        this.scale = scale;
        this.repeats = repeats;
        this.results = results;
    }

    /** A count at full size, cut down by {@code --scale}. */
    public long scaled(long full) {
        return Math.max(1, Math.round(full * scale));
    }

    /** A count for a label: 5M, 20,000. */
    public static String count(long n) {
        return n >= 1_000_000
                ? BigDecimal.valueOf(n, 6).stripTrailingZeros().toPlainString() + "M"
                : String.format(Locale.ROOT, "%,d", n);
    }

    public TestServer server() {
        return server;
    }

    public Db database() {
        Db db = new Db(server.newDatabase());
        databases.add(db);
        return db;
    }

    /** Makes a database as new, under the same address. */
    public void empty(Db db) throws SQLException {
        server.dropDatabase(db.url());
        admin.execute("create database " + TestServer.databaseOf(db.url()));
    }

    public Path folder() throws IOException {
        return Files.createTempDirectory(Files.createDirectories(scratch), workload);
    }

    /** The standard table at 5M rows, made once for all workloads. Do not write to its database. */
    public Sales sales() throws SQLException {
        if (sales == null) {
            sales = Sales.make(new Db(server.newDatabase()), scaled(5_000_000));
        }
        return sales;
    }

    /** Tidemark with this warehouse, the source {@code erp}, and the rest of the configuration. */
    public Tidemark tidemark(Db warehouse, Db erp, String rest) throws IOException {
        return tidemark(warehouse, "sources:\n  erp: \"" + erp.url() + "\"\n" + rest);
    }

    public Tidemark tidemark(Db warehouse, String rest) throws IOException {
        Path home = folder();
        Files.writeString(home.resolve("tidemark.yaml"), "warehouse: \"" + warehouse.url() + "\"\n" + rest);
        return new Tidemark(home);
    }

    /** Runs a bash script, in which every command has to succeed, and returns all that it printed. */
    public String shell(String script) throws IOException, InterruptedException {
        Path file = Files.writeString(folder().resolve("script"), script);
        return run(List.of("bash", "-e", "-o", "pipefail", file.toString()), file.getParent());
    }

    /** Whether a baseline's program is there. Says so if not, since its row will be missing. */
    public boolean installed(String program) {
        boolean found = Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
                .anyMatch(folder -> Files.isExecutable(Path.of(folder, program)));
        if (!found) {
            System.err.println(program + " is not installed, so it is left out.");
        }
        return found;
    }

    /** The best of {@code --repeats} timings of {@code work}, each after {@code prepare} and a checkpoint. */
    public Timing time(Step prepare, Step work) throws Exception {
        return best(repeats, prepare, work);
    }

    /** For work that changes nothing. It gets a trial run, and more timings if it is so short that one is mostly noise. */
    public Timing timeShort(Step work) throws Exception {
        Timing trial = best(1, () -> {}, work);
        return best(Math.max(repeats, trial.seconds() < 2 ? SHORT_REPEATS : 1), () -> {}, work);
    }

    private Timing best(int times, Step prepare, Step work) throws Exception {
        Timing best = null;
        for (int i = 0; i < times; i++) {
            prepare.run();
            admin.execute("checkpoint");
            long wal = walPosition();
            long start = System.nanoTime();
            work.run();
            Timing timing = new Timing((System.nanoTime() - start) / 1e9, walPosition() - wal, times);
            if (best == null || timing.seconds() < best.seconds()) {
                best = timing;
            }
        }
        return best;
    }

    private long walPosition() throws SQLException {
        return Long.parseLong(admin.value("select pg_current_wal_insert_lsn() - '0/0'"));
    }

    /** Records a comparison of times. Call it only once the results were found equal. */
    public void report(String what, Timing tidemark, Baseline baseline, Goal goal) throws IOException {
        record(
                what + (tidemark.bestOf() > 1 ? " (best of " + tidemark.bestOf() + ")" : ""),
                Result.Unit.SECONDS,
                tidemark.seconds(),
                baseline,
                baseline.timing().seconds(),
                goal);
    }

    /** Records a comparison of write-ahead log. A quarter of the baseline's is {@code Goal.faster(4)}. */
    public void reportWal(String what, Timing tidemark, Baseline baseline, Goal goal) throws IOException {
        record(
                what,
                Result.Unit.WAL,
                tidemark.walBytes() / 1e6,
                baseline,
                baseline.timing().walBytes() / 1e6,
                goal);
    }

    /** Records a figure that should stay flat, beside what it was earlier. */
    void reportGrowth(String what, Result.Unit unit, double now, String earlier, double then) throws IOException {
        record(what, unit, now, Baseline.real(earlier, new Timing(0, 0)), then, Goal.within(1.25));
    }

    private void record(String what, Result.Unit unit, double ours, Baseline baseline, double theirs, Goal goal)
            throws IOException {
        Result result = new Result(workload, what, unit, ours, baseline.name(), baseline.imitation(), theirs, goal);
        results.add(result);
        System.err.println(Table.row(result));
    }

    void run(Workload next) throws Exception {
        workload = next.name();
        try {
            next.body().run(this);
        } finally {
            databases.forEach(db -> server.dropDatabase(db.url()));
            databases.clear();
            FileSystemUtils.deleteRecursively(scratch.toFile());
        }
    }

    static String run(List<String> command, Path folder) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        process.getOutputStream().close();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.waitFor() != 0) {
            throw new IllegalStateException(
                    String.join(" ", command) + " exited " + process.exitValue() + ":\n" + output);
        }
        return output;
    }

    String serverVersion() throws SQLException {
        return admin.value("select split_part(current_setting('server_version'), ' ', 1)");
    }

    @Override
    public void close() {
        server.close();
        FileSystemUtils.deleteRecursively(scratch.toFile());
    }
}
