package dev.tidemark.load.runid;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a load remembers, and what happens to that when things around it change. */
class ProgressTest extends StagingScenario {
    static final String COUNTING = "group by \"tm_run_id\"";

    @ParameterizedTest
    @ValueSource(strings = {SATELLITE, FULL, HUB, APPEND})
    void aResetOrARenamingWritesNoRowAgain(String keys) {
        load(keys + ", run_ids_per_transaction: 1");
        stage(10, "1=A", "1=A");
        stage(20, "1=B", "2=B");
        stage(30, "1=A");
        run();
        List<String> written = warehouse.versions("t");
        tidemark("reset", "l");
        assertThat(tidemark("plan", "l").out()).contains("run ID 10 (again)");
        run();
        configure("loads:\n  renamed: {kind: run-id, table: public.stage, where: id > 0, target: t, " + keys + "}\n");
        tidemark("run", "renamed");
        warehouse.execute("alter table stage rename to moved");
        configure("loads:\n  third: {kind: run-id, query: select * from moved, target: t, " + keys + "}\n");
        tidemark("run", "third");
        assertThat(warehouse.versions("t")).isEqualTo(written);
    }

    @Test
    void aFailedBatchKeepsThoseBeforeItAndIsWhereTheNextRunBegins() {
        load(APPEND + ", run_ids_per_transaction: 1, checks: {good: select id from t where v = 'bad'}");
        for (int runId = 1; runId <= 5; runId++) {
            stage(runId, runId == 3 ? "1=bad" : "1=A");
        }
        fails("run", "l");
        assertThat(rows()).containsExactly("1=A@1", "1=A@2");
        assertThat(tidemark("status", "--json").out()).containsPattern("\"waiting_run_ids\" ?: ?3");
        warehouse.execute("update stage set v = 'A'");
        assertThat(run().err()).contains("batch 1 of 3, run ID 3");
        assertThat(rows()).hasSize(5);
    }

    @Test
    void aSettingChangesTheBatchSize() {
        load(APPEND);
        for (int runId = 1; runId <= 5; runId++) {
            stage(runId, "1=A");
        }
        tidemark("setting", "set", "l.run_ids_per_transaction", "2");
        run();
        assertThat(warehouse.rows("select count(*) from t group by tm_run_id order by tm_run_id"))
                .containsExactly("2", "2", "1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"truncate t", "drop table t cascade"})
    void anEmptiedTargetIsLoadedAgainWithoutWhatWasSkipped(String byHand) {
        load(SATELLITE);
        stage(10, "1=A");
        stage(20, "1=B");
        run();
        tidemark("skip", "l", "--run-id", "20");
        warehouse.execute(byHand);
        run();
        assertThat(rows("t_current")).containsExactly("1=A@10");
    }

    @Test
    void anEditFillsHistoryInButRewritesItOnlyWithConsent() {
        load(SATELLITE + ", where: id = 1");
        stage(10, "1=A", "2=A");
        stage(20, "1=B", "2=B");
        run();
        load(SATELLITE);
        run();
        assertThat(rows()).hasSize(4);
        load(SATELLITE + ", ignore: [v]");
        assertThat(fails("run", "l"))
                .contains("would delete or change 2 rows", "--allow-shrink", "adopt l --through-run-id 20");
        assertThat(rows()).hasSize(4);
        tidemark("run", "l", "--allow-shrink");
        assertThat(rows()).containsExactly("1=A@10", "2=A@10");
    }

    @Test
    void anotherStagingTableWithTheSameRunIdsDoesNotSilentlyReplaceHistory() {
        load(APPEND);
        stage(10, "1=A");
        run();
        warehouse.execute("create table public.other as select 10::bigint as tm_run_id, 2 as id, 'B' as v");
        configure("loads:\n  l: {kind: run-id, table: other, target: t, write: append}\n");
        assertThat(fails("run", "l")).contains("the load was edited");
        assertThat(rows()).containsExactly("1=A@10");
    }

    @Test
    void anotherKeyOrWriteStops() {
        load(SATELLITE);
        stage(10, "1=A");
        run();
        load("write: satellite, key: [v]");
        assertThat(fails("run", "l")).contains("'satellite' by (id)", "'satellite' by (v)");
        load(APPEND);
        assertThat(fails("run", "l")).contains("cannot go on as 'append'");
    }

    @Test
    void aRenamedTargetMustBeAdopted() {
        load(APPEND);
        stage(10, "1=A");
        run();
        warehouse.execute("alter table t rename to u");
        configure("loads:\n  l: {kind: run-id, table: stage, target: u, write: append}\n");
        assertThat(fails("run", "l")).contains("tidemark adopt l --through-run-id");
        tidemark("adopt", "l", "--through-run-id", "10");
        run();
        assertThat(rows("u")).containsExactly("1=A@10");
    }

    @Test
    void unchangedStagingIsNotCountedButAWriteThatTheCountersHaveYetToShowIsSeen() {
        load(APPEND);
        stage(10, "1=A");
        warehouse.close();
        await().until(() -> !tidemark("run", "l", "--show-sql").err().contains(COUNTING));

        // The row fits the page that is there, and a session inside a transaction reports nothing to the counters.
        warehouse.execute("begin; insert into stage values (10, 2, 'B'); commit and chain");
        assertThat(warehouse.session().value("select pg_stat_get_tuples_inserted('stage'::regclass)"))
                .isEqualTo("1");
        run();
        assertThat(rows()).containsExactly("1=A@10", "2=B@10");
    }

    @Test
    void whatAnEarlierStepStagedIsSeenAtOnce() {
        configure("""
                loads:
                  l: {kind: run-id, table: stage, target: t, write: append}
                  copy: {kind: mirror, source: erp, table: stage, target: stage}
                jobs:
                  all: {steps: [copy, l]}
                """);
        source.execute("create table stage as select 10::bigint as tm_run_id, 1 as id, 'A' as v");
        tidemark("run", "copy");
        warehouse.close();
        await().until(() -> !tidemark("run", "l", "--show-sql").err().contains(COUNTING));
        source.execute("insert into stage values (10, 2, 'B')");
        tidemark("run", "all");
        assertThat(rows()).containsExactly("1=A@10", "2=B@10");
    }

    @Test
    void aColumnWithTooManyValuesToBeARunIdIsRefused() {
        load(APPEND + ", run_id: id");
        stageKeys(1, StagingCount.MOST_RUN_IDS + 1, "A");
        assertThat(fails("run", "l")).contains("more than 250,000 run IDs in \"id\"");
    }

    @Test
    void checkNamesWhatWouldFailOrCrawl() {
        load(SATELLITE);
        assertThat(tidemark("check").out()).contains("create index on \"public\".\"stage\" (\"tm_run_id\")");
        load(SATELLITE + ", ignore: [vv]");
        assertThat(attempt("check").exits(1).out()).contains("Did you mean 'v'?");
    }

    @Test
    void aSenselessDefinitionIsRefusedWithItsLine() {
        load("write: satellite");
        assertThat(misused("run", "l")).contains("tidemark.yaml:5", "needs a 'key'");
        load(APPEND + ", extract: full");
        assertThat(misused("run", "l")).contains("'extract' means nothing with 'write: append'");
        load(APPEND + ", source: erp");
        assertThat(misused("run", "l")).contains("run_ids_per_transaction: -1");
        load(APPEND + ", run_ids_per_transaction: 0");
        assertThat(misused("run", "l")).contains("'0'");
        load(APPEND + ", tm_columns: {tm_source_run: batch}");
        assertThat(misused("run", "l")).contains("Did you mean 'tm_source_run_id'?");
    }
}
