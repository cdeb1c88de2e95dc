package dev.tidemark.trial;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.job.Parts;
import dev.tidemark.testing.Db;
import dev.tidemark.testing.Proxy;
import dev.tidemark.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Random;
import org.apache.commons.io.file.PathUtils;

/** A source, a warehouse and a job with all six kinds, that meet one fault after another while an application writes. */
final class Trial implements AutoCloseable {
    /** After this many faults the databases are made anew, so that first loads and a first refresh meet some too. */
    private static final int FAULTS_PER_BUSINESS = 10;

    private static final String[] RUN = {"run", "nightly", "--show-sql"};

    private final TestServer sourceServer = TestServer.start(Map.of("full_page_writes", "on"));
    private final TestServer warehouseServer = TestServer.start(Map.of("full_page_writes", "on"));
    private final Proxy toSource = new Proxy(sourceServer.port(), Duration.ZERO);
    private final Proxy toWarehouse = new Proxy(warehouseServer.port(), Duration.ZERO);
    private final Path scratch = Files.createTempDirectory("tidemark-trial");
    private final Parts parts;
    private final Random random;
    private Db source;
    private Db warehouse;
    private Path home;
    private Business business;
    private int statementsInARun = 400;
    private int rounds;

    Trial(Parts parts, long seed) throws IOException {
        this.parts = parts;
        this.random = new Random(seed);
        System.setProperty("tidemark.probeMillis", "150");
    }

    /** Lets the fault strike a run, runs again, and compares. False if the run was over before the fault's moment. */
    boolean round(Fault fault) throws IOException {
        if (rounds++ % FAULTS_PER_BUSINESS == 0) {
            newBusiness();
        }
        business.dropFiles();
        business.startWriting();
        Execution disturbed;
        try {
            if (rounds % FAULTS_PER_BUSINESS == 4) {
                require("backfill", "make", "ledger", "--batch-size", "40");
            }
            disturbed = disturb(fault, 1 + random.nextInt(statementsInARun));
        } finally {
            business.stopWriting();
        }
        assertThat(disturbed.said()).doesNotContain("\tat ", "Exception (at");
        if (disturbed.await() == 0) {
            statementsInARun = disturbed.statements();
        } else if (random.nextBoolean()) {
            // It may find the dead run's last connection still closing, and refuse; the full run must do in any case.
            Execution.undisturbed()
                    .inProcess(parts, home, "run", "nightly", "--resume")
                    .await();
        }
        require("run", "nightly");
        new Judge(source, warehouse, home).requireAllEqual(business.dropped());
        return fault == Fault.BACKUP_DISK_FULL
                ? disturbed.said().contains("open_ar: ") && disturbed.await() == 1
                : disturbed.wasStruck();
    }

    private Execution disturb(Fault fault, int moment) {
        return switch (fault) {
            case KILL_9 -> ended(new Execution(moment, Execution::kill).asProcess(home, "true", RUN));
            case BACKUP_DISK_FULL ->
                ended(Execution.undisturbed().asProcess(home, "ulimit -f " + random.nextInt(8), RUN));
            case WAREHOUSE_CONNECTIONS_TERMINATED -> struckBy(moment, () -> terminate(warehouse));
            case SOURCE_CONNECTIONS_TERMINATED -> struckBy(moment, () -> terminate(source));
            case WAREHOUSE_CRASH -> crash(moment, warehouseServer, warehouse);
            case SOURCE_CRASH -> crash(moment, sourceServer, source);
            case WAREHOUSE_GOES_SILENT -> silence(moment, toWarehouse);
            case SOURCE_GOES_SILENT -> silence(moment, toSource);
            case SECOND_PROCESS -> race(moment);
        };
    }

    private static Execution ended(Execution execution) {
        execution.await();
        return execution;
    }

    private Execution struckBy(int moment, Runnable fault) {
        return ended(new Execution(moment, execution -> fault.run()).inProcess(parts, home, RUN));
    }

    /** Sometimes all, and sometimes only some, so that a run also loses its lock and keeps its batch's connection. */
    private void terminate(Db database) {
        database.execute("select pg_terminate_backend(pid) from pg_stat_activity where datname = current_database()"
                + " and application_name like 'tidemark%' and "
                + (random.nextBoolean() ? "true" : "pid % 2 = " + random.nextInt(2)));
    }

    private Execution crash(int moment, TestServer server, Db database) {
        Execution execution = struckBy(moment, server::crash);
        server.restart();
        database.close();
        return execution;
    }

    /** In the end the silent connections close, as the server's keepalives would see to on a real network. */
    private Execution silence(int moment, Proxy proxy) {
        Execution execution = struckBy(moment, proxy::silence);
        proxy.dropSilent();
        return execution;
    }

    private Execution race(int moment) {
        Execution second = Execution.undisturbed();
        // The first is the one in a process of its own, since the second has to start at once.
        Execution first = ended(
                new Execution(moment, execution -> second.inProcess(parts, home, RUN)).asProcess(home, "true", RUN));
        assertThat(first.await()).as(first.said()).isZero();
        if (first.wasStruck()) {
            assertThat(second.await()).as(second.said()).isZero();
        }
        return first;
    }

    private void require(String... arguments) {
        Execution execution = Execution.undisturbed().inProcess(parts, home, arguments);
        assertThat(execution.await())
                .as("%s said:%n%s", String.join(" ", arguments), execution.said())
                .isZero();
    }

    private void newBusiness() throws IOException {
        if (source != null) {
            source.close();
            warehouse.close();
            sourceServer.dropDatabase(source.url());
            warehouseServer.dropDatabase(warehouse.url());
        }
        source = new Db(sourceServer.newDatabase());
        warehouse = new Db(warehouseServer.newDatabase());
        home = Files.createDirectory(scratch.resolve("business-" + rounds));
        business = new Business(source, home, random);
        Files.writeString(
                home.resolve("tidemark.yaml"),
                "warehouse: \"%s\"\nsources: {erp: \"%s\"}\n%s"
                        .formatted(toWarehouse.before(warehouse.url()), toSource.before(source.url()), Business.LOADS));
        require("capture", "install", "ledger");
    }

    @Override
    public void close() throws IOException {
        System.clearProperty("tidemark.probeMillis");
        toSource.close();
        toWarehouse.close();
        sourceServer.close();
        warehouseServer.close();
        PathUtils.deleteDirectory(scratch);
    }
}
