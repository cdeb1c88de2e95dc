package dev.tidemark.benchmark;

import java.nio.file.Path;
import java.util.List;
import org.springframework.util.FileSystemUtils;

/** A posting of the standard table with its backup, and its restore. Both sides have the same columns and index. */
final class Snapshots {
    private static final String LOAD = """
            loads:
              sales: {kind: snapshot, source: erp, table: public.sale, target: public.sale, backup: {folder: backups}}
            """;
    private static final String CREATE = "create table sale (" + Sales.COLUMNS
            + ", tm_snapshot_date date, tm_posted_at timestamptz, tm_run_id bigint)";
    private static final String INDEX = "create index on sale (tm_snapshot_date, tm_run_id)";
    private static final String OWN = "(select id, updated_at, customer_id, amount, status, reference, note from sale)";

    private Snapshots() {}

    static List<Workload> workloads() {
        return List.of(Workload.of("snapshot", Snapshots::snapshotAndRestore));
    }

    private static void snapshotAndRestore(Bench bench) throws Exception {
        Sales sales = bench.sales();
        String rows = Bench.count(sales.rows()) + " rows";
        Db warehouse = bench.database();
        Tidemark tidemark = bench.tidemark(warehouse, sales.db(), LOAD);
        Path backups = tidemark.home().resolve("backups");
        Path file = bench.folder().resolve("sale.csv");

        String tagged = "(select *, current_date, now(), 1::bigint from sale)";
        Timing script = bench.time(
                () -> {
                    bench.empty(warehouse);
                    FileSystemUtils.deleteRecursively(file);
                },
                () -> bench.shell(sales.db().copyOut(tagged) + " | " + warehouse.psql(CREATE, Db.copyIn("sale"), INDEX)
                        + "\n" + warehouse.psql("\\copy sale to " + file + " (format csv, header)")));
        warehouse.require(OWN, sales.digest());

        Timing copy = bench.time(
                () -> bench.empty(warehouse),
                () -> bench.shell(warehouse.psql(CREATE, "\\copy sale from " + file + " (format csv, header)", INDEX)));
        warehouse.require(OWN, sales.digest());
        FileSystemUtils.deleteRecursively(file);

        Timing snapshot = bench.time(
                () -> {
                    bench.empty(warehouse);
                    FileSystemUtils.deleteRecursively(backups);
                },
                () -> tidemark.run("run", "sales"));
        warehouse.require(OWN, sales.digest());
        String posted = warehouse.digest("sale_latest");

        Timing restore =
                bench.time(() -> bench.empty(warehouse), () -> tidemark.run("restore", "sales", backups.toString()));
        warehouse.require("sale_latest", posted);

        bench.report(
                "Snapshot of " + rows + " with its backup",
                snapshot,
                Baseline.real("psql binary COPY pipe, the index, then \\copy to a file", script),
                Goal.within(1.25));
        bench.report("Restore, " + rows, restore, Baseline.real("\\copy, then the index", copy), Goal.within(1.5));
    }
}
