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

        Bench.Step compareFiles = () -> bench.shell(
                sales.db().psql(export) + " > source; " + warehouse.psql(export) + " > target; cmp source target");

        Timing ours = bench.time(() -> {}, verify);
        Timing atOnce = bench.time(() -> {}, compareExports);
        Timing inTurn = bench.time(() -> {}, compareFiles);

        long changed = sales.rows() / 100 + 1;
        warehouse.execute("update sale set amount = amount + 1 where id = " + changed);
        assertThatThrownBy(verify::run)
                .hasMessageContainingAll("exited 1:", "1 changed", "(id)=(" + changed + "): amount is");
        requireDifference(compareExports);
        requireDifference(compareFiles);
        String what = "Verify " + Bench.count(sales.rows()) + " equal rows";
        bench.report(
                what, ours, Baseline.real("export each side in order to a file, then cmp", inTurn), Goal.faster(2));
        bench.report(
                what,
                ours,
                Baseline.real("export both sides at once, in order, straight into cmp", atOnce),
                Goal.faster(2));
    }

    /** Saying "equal" quickly counts only from a check that can also say "different". */
    private static void requireDifference(Bench.Step check) {
        assertThatThrownBy(check::run).hasMessageContaining("exited 1:");
    }
}
