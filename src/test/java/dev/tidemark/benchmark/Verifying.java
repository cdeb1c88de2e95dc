package dev.tidemark.benchmark;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;

/** Showing that two copies of the standard table are equal. */
final class Verifying {
    private Verifying() {}

    static List<Workload> workloads() {
        return List.of(Workload.of("verify", Verifying::compare));
    }

    private static void compare(Bench bench) throws Exception {
        Sales sales = bench.sales();
        Db warehouse = bench.database();
        Tidemark tidemark = bench.tidemark(warehouse, sales.db(), Sales.WINDOW_LOAD);
        tidemark.run("run", "sales");
        warehouse.execute("vacuum analyze sale");
        String export = "copy (select * from sale order by id) to stdout";
        Bench.Step verify = () -> tidemark.run("verify", "sales");
        Bench.Step compareExports =
                () -> bench.shell("cmp <(" + sales.db().psql(export) + ") <(" + warehouse.psql(export) + ")");

        Timing ours = bench.time(() -> {}, verify);
        Timing theirs = bench.time(() -> {}, compareExports);

        warehouse.execute("update sale set amount = amount + 1 where id = " + (sales.rows() / 100 + 1));
        requireDifference(verify);
        requireDifference(compareExports);
        bench.report(
                "Verify " + Bench.count(sales.rows()) + " equal rows",
                ours,
                Baseline.real("export both sides at once, in order, and cmp", theirs),
                Goal.faster(2));
    }

    /** Saying "equal" quickly counts only from a check that can also say "different". */
    private static void requireDifference(Bench.Step check) {
        assertThatThrownBy(check::run).hasMessageContaining("exited 1:");
    }
}
