package dev.tidemark.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/** The standard table as CSV: in one file, and in many small ones. */
final class FileLoads {
    private static final String LOAD = """
            loads:
              sales:
                kind: file
                folder: inbox
                target: public.sale
                settle: 0s
                types: {id: bigint, updated_at: timestamptz, customer_id: integer, amount: "numeric(12,2)"}
            """;
    private static final String ROWS =
            "(select id, updated_at, customer_id, amount, status, reference, note from sale)";
    private static final String STAMPS = "alter table sale add tm_run_id bigint, add tm_file text";
    private static final int ROWS_A_SMALL_FILE = 100;

    private final Bench bench;
    private final Sales sales;
    private final Db warehouse;
    private final Tidemark tidemark;
    private final Path originals;
    private final Path inbox;

    private FileLoads(Bench bench, Sales sales, long rowsAFile) throws Exception {
        this.bench = bench;
        this.sales = sales;
        this.warehouse = bench.database();
        this.tidemark = bench.tidemark(warehouse, LOAD);
        this.originals = bench.folder();
        this.inbox = tidemark.home().resolve("inbox");
        bench.shell(sales.db().psql("copy sale to stdout (format csv)")
                + " | split -d -a 6 --additional-suffix .csv -l " + rowsAFile
                + " --filter '{ echo id,updated_at,customer_id,amount,status,reference,note; cat; } > $FILE' - "
                + originals.resolve("sales_"));
    }

    static List<Workload> workloads() {
        return List.of(
                Workload.of("file", FileLoads::oneLarge),
                Workload.of("small-files", FileLoads::manySmall),
                Workload.of("idle-file", FileLoads::idle));
    }

    private static void oneLarge(Bench bench) throws Exception {
        Sales sales = bench.sales();
        var loads = new FileLoads(bench, sales, sales.rows());
        String what = "File load, " + Bench.count(sales.rows()) + " rows, ";
        Bench.Step copy = () -> bench.shell(loads.warehouse.psql(
                "\\copy sale from " + loads.originals.resolve("sales_000000.csv") + " csv header"));
        bench.report(
                what + "new table",
                loads.time(loads::run),
                Baseline.real("\\copy into a table with no index", loads.time(copy, Sales.CREATE)),
                Goal.within(1.5));
        bench.report(
                what + "table with its key and index",
                loads.time(loads::run, Sales.CREATE, Sales.PRIMARY_KEY, Sales.TIME_INDEX, STAMPS),
                Baseline.real("\\copy", loads.time(copy, Sales.CREATE, Sales.PRIMARY_KEY, Sales.TIME_INDEX)),
                Goal.within(1.5));
    }

    private static void manySmall(Bench bench) throws Exception {
        long files = bench.scaled(1000);
        FileLoads loads = small(bench, files);
        String script = "cd " + loads.inbox + "; mkdir -p done; for file in *.csv; do "
                + loads.warehouse.psql("\\copy sale from pstdin csv header") + " < $file; mv $file done; done";
        bench.report(
                "File load, " + Bench.count(files) + " files of " + ROWS_A_SMALL_FILE + " rows",
                loads.time(loads::run),
                Baseline.real("a shell loop of \\copy and mv", loads.time(() -> bench.shell(script), Sales.CREATE)),
                Goal.faster(2));
    }

    /** Every file is recent, so the run looks at each in done/ for a stalled writer. */
    private static void idle(Bench bench) throws Exception {
        long files = bench.scaled(200) * 10;
        Timing tenth = small(bench, files / 10).timeIdle();
        bench.report(
                "Idle file run, " + Bench.count(files) + " files loaded",
                small(bench, files).timeIdle(),
                Baseline.real("the same at a tenth of the files", tenth),
                Goal.within(1.2));
    }

    private static FileLoads small(Bench bench, long files) throws Exception {
        return new FileLoads(bench, Sales.make(bench.database(), files * ROWS_A_SMALL_FILE), ROWS_A_SMALL_FILE);
    }

    private Timing timeIdle() throws Exception {
        dropFiles();
        run();
        warehouse.execute("vacuum analyze");
        warehouse.require(ROWS, sales.digest());
        return bench.timeShort(this::run);
    }

    private void run() throws Exception {
        tidemark.run("run", "sales");
    }

    private Timing time(Bench.Step load, String... setUp) throws Exception {
        Timing timing = bench.time(
                () -> {
                    bench.empty(warehouse);
                    warehouse.execute(setUp);
                    dropFiles();
                },
                load);
        warehouse.require(ROWS, sales.digest());
        return timing;
    }

    private void dropFiles() throws IOException {
        PathUtils.cleanDirectory(Files.createDirectories(inbox));
        try (Stream<Path> files = Files.list(originals)) {
            for (Path file : files.toList()) {
                Files.createLink(inbox.resolve(file.getFileName()), file);
            }
        }
    }
}
