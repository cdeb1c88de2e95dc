package dev.tidemark.benchmark;

import java.time.Instant;
import java.util.List;

/** A reload of the middle three fifths of the standard table, in which one row in a hundred differs. */
final class Reloads {
    private Reloads() {}

    static List<Workload> workloads() {
        return List.of(
                Workload.of("reload-scattered", bench -> compare(bench, true, Goal.faster(2.5), Goal.faster(4))),
                Workload.of("reload-close", bench -> compare(bench, false, Goal.faster(3.5), Goal.faster(50))));
    }

    private static void compare(Bench bench, boolean scattered, Goal time, Goal wal) throws Exception {
        Sales sales = bench.sales();
        long first = sales.rows() / 5;
        long size = sales.rows() * 3 / 5;
        Instant from = Sales.timeOf(first);
        Instant before = Sales.timeOf(first + size);
        String window = "updated_at >= '" + from + "' and updated_at < '" + before + "'";
        String differing = scattered
                ? window + " and hashint8(id) % 100 = 0"
                : "id >= " + (first + size / 2) + " and id < " + (first + size / 2 + size / 100);
        // The target is spoilt instead of the source changed, so that all workloads can share one source.
        String[] spoil = {"update sale set amount = amount + 1 where " + differing, "vacuum analyze sale"};

        Db warehouse = bench.database();
        Tidemark tidemark = bench.tidemark(warehouse, sales.db(), Sales.WINDOW_LOAD);
        Bench.Step prepare = () -> {
            bench.empty(warehouse);
            tidemark.run("run", "sales");
            warehouse.execute(spoil);
        };
        Timing ours = bench.time(
                prepare,
                () -> tidemark.run("reload", "sales", "--from", from.toString(), "--before", before.toString()));
        warehouse.require("sale", sales.digest());

        String script = sales.db().copyOut("(select * from sale where " + window + ")") + " | "
                + warehouse.psql("begin", "delete from sale where " + window, Db.copyIn("sale"), "commit");
        Baseline theirs =
                Baseline.real("DELETE, then a binary COPY pipe", bench.time(prepare, () -> bench.shell(script)));
        warehouse.require("sale", sales.digest());

        String what = "Reload " + Bench.count(size) + " of " + Bench.count(sales.rows()) + " rows, 1% differ, "
                + (scattered ? "scattered" : "close together");
        bench.report(what, ours, theirs, time);
        bench.reportWal(what, ours, theirs, wal);
    }
}
