package dev.tidemark.load.netchange;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidemark.testing.Db;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a run makes of each kind of change. */
class ChangesTest extends Ledger {
    @Test
    void anUpdatedKeyAndAMovedChildLeaveNoOldRow() {
        loaded(3);

        source.execute(
                "update ledger set ledger_id = 9 where ledger_id = 1; update line set ledger_id = 9 where ledger_id = 1");
        source.execute(
                "update line set ledger_id = 3 where line_id = 20; update line set line_id = 99 where line_id = 21");
        run();

        assertAgrees();
        assertThat(warehouse.rows("select ledger_id from ods.ledger order by 1"))
                .containsExactly("2", "3", "9");
    }

    @Test
    void changesThatComeToNothingWriteNothing() {
        loaded(2);
        List<String> before = warehouse.versions("ods.ledger");

        source.execute("insert into ledger values (7, '2020-02-01', 7)")
                .execute("delete from ledger where ledger_id = 7");
        source.execute("insert into ledger values (1, '2021-01-01', 99) on conflict do nothing");
        source.execute("update ledger set amount = amount");
        run();

        assertThat(warehouse.versions("ods.ledger")).isEqualTo(before);
        assertThat(status().get("backlog").asLong()).isZero();
    }

    @Test
    void tenChangesToAKeyCostOneWrite() {
        loaded(2);
        for (int i = 0; i < 10; i++) {
            source.execute("update ledger set amount = amount + 1 where ledger_id = 1");
        }
        assertThat(status().get("waiting").asText()).startsWith("1 key queued, oldest ");

        assertThat(tidemark("run", "ledger", "--json")
                        .json()
                        .at("/steps/0/rows")
                        .toString())
                .contains("\"inserted\":0", "\"updated\":1,", "\"deleted\":0");
        assertAgrees();
    }

    @Test
    void aKeyThatChangesWhileItsBatchLoadsComesWithTheNextRun() {
        loaded(2);
        source.execute("update ledger set amount = 100 where ledger_id = 1");
        Db gate = warehouse.session().execute("begin; lock ods.ledger in share mode");
        Running run = start("run", "ledger");
        awaitBlocked();

        source.execute("update ledger set amount = 200 where ledger_id = 1; update line set amount = 200");
        gate.close();
        run.await().exits(0);

        assertThat(warehouse.value("select amount from ods.ledger where ledger_id = 1"))
                .isEqualTo("100");
        assertThat(warehouse.count("ods.line where amount = 200"))
                .as("parents and children are of one moment")
                .isZero();
        run();
        assertAgrees();
    }

    @Test
    void aTransactionThatQueuesEarlyAndCommitsLateIsNotLost() {
        loaded(2);
        Db late = source.session().execute("begin; update line set amount = 77 where line_id = 10");
        source.execute("update ledger set amount = 88");
        run();

        late.execute("commit");
        run();

        assertAgrees();
    }

    @Test
    void aRowThatCrossesTheCutOffTakesItsChildrenAlong() {
        loaded(2);

        source.execute("update ledger set booked = '2019-12-31' where ledger_id = 1");
        run();
        assertThat(warehouse.rows("select line_id from ods.line order by 1")).containsExactly("20", "21");
        assertAgrees();

        source.execute("update ledger set booked = '2020-01-01' where ledger_id = 1");
        run();
        assertThat(warehouse.count("ods.line")).isEqualTo(4);
        assertAgrees();
    }

    @Test
    void childrenThatMoveBetweenParentsInDifferentBatchesHaveOneRowEach() {
        loaded(3);
        tidemark("setting", "set", "ledger.batch_size", "1");

        source.execute(
                "update line set ledger_id = 3 where line_id = 10; update line set ledger_id = 1 where line_id = 30");

        assertThat(run().err()).contains("batch 2 of 2");
        assertAgrees();
    }

    @Test
    void aLargeBatchOfNewParentsMayBringAChildThatALaterBatchWouldTakeAway() {
        createTables();
        book(1, 1);
        book(9000, 9000);
        declare("  - {target: ods.bare, table: line, parent_key: ledger_id, columns: [ledger_id]}\nbatch_size: 5000");
        installAndRun();

        book(2, 5000);
        source.execute("update line set ledger_id = 2 where line_id in (10, 90000)");

        assertThat(run().err()).contains("batch 2 of 2");
        assertAgrees();
        assertEqual("(select ledger_id from line)", "ods.bare");
    }

    @Test
    void aLargeBatchOfNewParentsMendsRowsThatOnlyAChildsTargetHas() {
        createTables();
        book(1, 1);
        declare("  - {target: ods.bare, table: line, parent_key: ledger_id, columns: [ledger_id]}");
        installAndRun();
        warehouse.execute("insert into ods.bare values (7), (7), (7), (8); insert into ods.line values (1, 9, 0)");
        book(2, 2000);

        run();

        assertAgrees();
        assertEqual("(select ledger_id from line)", "ods.bare");
    }

    @Test
    void aLargeBatchKnowsAKeyThatIsSpelledAnew() {
        source.execute("create table part (id numeric primary key, name text); insert into part values (1.0, 'old')");
        configure("""
                loads:
                  ledger: {kind: net-change, source: erp, table: part, exports: [{target: ods.part, key: []}]}
                """);
        installAndRun();
        source.execute("update part set id = 1.00; insert into part select n, 'new' from generate_series(2, 2000) n");

        run();

        assertEqual("part", "ods.part");
    }

    @Test
    void copyAndReplicaSessionsAreCaptured() {
        loaded(2);

        source.execute("copy ledger from program 'echo 5,2020-05-05,5' (format csv)");
        source.execute("set session_replication_role = replica; delete from line where line_id = 10");
        run();

        assertThat(warehouse.count("ods.ledger")).isEqualTo(3);
        assertAgrees();
    }

    @Test
    void dyingAfterTheWarehouseCommitsAndBeforeTheQueueIsClearedChangesNoResult() {
        loaded(2);
        source.execute("update ledger set amount = 100; delete from line where line_id = 10");
        Db gate = warehouse.session().execute("begin; lock ods.line in share mode");
        Running run = start("run", "ledger");
        awaitBlocked();

        source.execute("select pg_terminate_backend(pid, 30000) from pg_stat_activity"
                + " where datname = current_database() and application_name like 'tidemark%'");
        gate.close();
        run.await();

        assertAgrees();
        assertThat(status().get("backlog").asLong()).isEqualTo(2);
        List<String> written = warehouse.versions("ods.ledger");
        run();
        assertThat(warehouse.versions("ods.ledger")).isEqualTo(written);
        assertThat(status().get("backlog").asLong()).isZero();
    }

    @Test
    void aBatchThatFailsOnItsSecondExportLeavesTheFirstAndTheQueueAsTheyWere() {
        loaded(2);
        warehouse.execute("alter table ods.line add constraint small check (amount < 50)");
        source.execute("update ledger set amount = 100; update line set amount = 100");

        assertThat(fails("run", "ledger")).contains("small");
        assertThat(warehouse.count("ods.ledger where amount = 100")).isZero();

        warehouse.execute("alter table ods.line drop constraint small");
        run();
        assertAgrees();
    }

    @Test
    void aChildThatJustMovedToANewParentDoesNotUndoTheCopyOfItsBatch() {
        createTables();
        book(1, 3000);
        declare("");
        tidemark("capture", "install", "ledger");
        tidemark("refresh", "ledger", "--backfill-by", "ledger_id", "--batch-size", "1000");
        tidemark("backfill", "move", "ledger");
        run();
        tidemark("backfill", "move", "ledger", "--all");

        Db gate = warehouse.session().execute("begin; lock ods.ledger in share mode");
        Running running = start("run", "ledger", "--show-sql");
        awaitBlocked();
        source.execute("update line set ledger_id = 2500 where ledger_id = 1");
        gate.execute("commit");

        assertThat(running.await().exits(0).err())
                .contains("release savepoint")
                .doesNotContain("rollback to savepoint");
        assertAgrees();
    }

    @Test
    void aTargetThatIsDroppedOrEmptiedIsLoadedAgain() {
        loaded(2);

        warehouse.execute("truncate ods.line");
        run();
        assertAgrees();

        warehouse.execute("drop table ods.ledger");
        run();
        assertAgrees();
        assertThat(events("load.restarted")).hasSize(2);
    }

    @Test
    void aQueueOfManyPagesIsDrainedInOneRun() {
        loaded(3);
        source.execute("insert into " + captureSchema() + ".queue select 1 + n % 2 from generate_series(1, 100000) n");
        source.execute("update ledger set amount = 0");

        assertThat(run().err()).contains("batch 2 of 2");

        assertAgrees();
        assertThat(source.count(captureSchema() + ".queue")).isZero();
    }

    private void awaitBlocked() {
        await().atMost(Duration.ofMinutes(1))
                .until(() -> warehouse.count(
                                "pg_stat_activity where datname = current_database() and wait_event = 'relation'")
                        > 0);
    }
}
