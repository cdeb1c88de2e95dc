package dev.tidemark.load.window;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class WindowVerifyTest extends WindowScenario {
    @Test
    void itNamesTheKeysAndColumnsThatDifferAndRepairMendsThem() {
        invoices();
        insertDays(10);
        run();
        warehouse.execute(
                "update fact.invoice set total = 99 where id in (2, 10); delete from fact.invoice where id = 4");

        Result result = attempt("verify", "nightly").exits(1);

        assertThat(result.out())
                .contains(
                        "1 missing, 2 changed",
                        "(id)=(2): total is '2' in the source, '99' in the target",
                        "(id)=(4) is missing");
        assertThat(result.err()).contains("tidemark verify invoices --repair");
        assertThat(events("verify.differs")).hasSize(1);

        tidemark("verify", "invoices", "--repair");
        assertEqual();
        tidemark("verify", "invoices");
    }

    @Test
    void changesThatWaitForTheNextRunAndKeptRowsAreNoDifferences() {
        invoices();
        insertDays(10);
        run();
        insert("(11, now(), 1), (12, '2024-01-10 12:00Z', 1)");
        source.execute("update invoice set at = now(), total = 0 where id = 2; delete from invoice where id = 3;"
                + " update invoice set at = '2024-01-10 12:00Z' where id = 4");

        assertThat(tidemark("verify", "invoices").out()).contains("equal; 1 kept");
    }

    @Test
    void aReplaceTargetMayKeepNothing() {
        invoices("timestamptz", "write: replace");
        insertDays(10);
        run();
        source.execute("delete from invoice where id = 3");

        assertThat(attempt("verify", "invoices").exits(1).out()).contains("(id)=(3) is only in the target");

        tidemark("verify", "invoices", "--repair");
        assertEqual();
    }

    @Test
    void rowsThatAreLeftToTheNextRunAreCounted() {
        source.execute(
                "create table stamped as select * from (values (1, timestamptz '2024-01-01Z'), (2, 'infinity'), (3, null)) v (id, at)");
        configure(
                "loads: {stamped: {kind: window, source: erp, table: stamped, target: dw.stamped, time: at, key: [id]}}");
        tidemark("run", "stamped");

        assertThat(tidemark("verify", "stamped").out()).contains("1 row compared, equal", "not compared: 2 newer rows");
    }

    @Test
    void aDroppedTargetDiffersAndRepairMakesItAgain() {
        invoices();
        insertDays(3);
        run();
        warehouse.execute("drop table fact.invoice");

        assertThat(attempt("verify", "invoices").exits(1).out()).contains("does not exist");

        tidemark("verify", "invoices", "--repair");
        assertEqual();
    }

    @Test
    void repairGoesThroughTheChecks() {
        invoices("timestamptz", "checks: {positive: select id from fact.invoice where total < 0}");
        insertDays(5);
        run();
        source.execute("update invoice set total = -1 where id = 2");

        assertThat(fails("verify", "invoices", "--repair")).contains("the check 'positive'");
    }

    @Test
    void repairWithoutAKeyDoublesNothing() {
        invoices("timestamptz", "write: append, key: []");
        insertDays(5);
        run();
        warehouse.execute("update fact.invoice set total = 99 where id = 2");

        assertThat(fails("verify", "invoices", "--repair")).contains("tidemark reload invoices --from");
        assertThat(ids()).hasSize(5);
    }
}
