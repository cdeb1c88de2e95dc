package dev.tidemark.load.runid;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Loads that start a chain, pass run IDs on, or share a target. */
class ChainTest extends StagingScenario {
    private void chain(String reads) {
        configure("""
                loads:
                  l: {kind: run-id, table: stage, target: t, write: append}
                  s: {kind: run-id, %s, target: s, write: satellite, key: [id]}
                jobs:
                  both: {steps: [l, s]}
                """.formatted(reads));
    }

    @Test
    void runIdsStayApartThroughAnAppendThatTakesThemInOneBatch() {
        chain("table: t");
        tidemark("run", "s");
        stage(10, "1=A");
        stage(20, "1=B");
        stage(30, "1=A");
        tidemark("run", "both");
        assertThat(rows("s")).containsExactly("1=A@10", "1=B@20", "1=A@30");
    }

    @Test
    void aSkipAndAReloadTravelDownTheChainEvenThroughAQuery() {
        chain("query: 'select id, v, tm_source_run_id as batch from t', run_id: batch");
        stage(10, "1=A");
        stage(20, "1=B");
        tidemark("run", "both");
        tidemark("skip", "l", "--run-id", "20");
        tidemark("run", "s");
        assertThat(rows("s")).containsExactly("1=A@10");
        assertThat(fails("reload", "s", "--run-id", "20")).contains("Bring it back there");

        warehouse.execute("update stage set v = v || '2'");
        tidemark("reload", "l", "--run-id", "20");
        tidemark("reload", "l", "--run-id", "10");
        tidemark("run", "s");
        assertThat(rows("s")).containsExactly("1=A2@10", "1=B2@20");
    }

    @Test
    void aSkipFromLongAgoStillReachesTheNextLoad() {
        configure("""
                loads:
                  l: {kind: run-id, table: stage, target: t, write: append}
                  next: {kind: run-id, table: t, target: u, write: append}
                jobs:
                  both: {steps: [l, next]}
                """);
        for (int runId = 1; runId <= 4; runId++) {
            stage(runId, "1=A");
        }
        tidemark("run", "both");
        warehouse.execute("delete from stage where tm_run_id < 4; delete from t where tm_source_run_id < 4");
        tidemark("run", "both");
        tidemark("skip", "l", "--run-id", "1");
        tidemark("run", "both");
        assertThat(rows("u")).containsExactly("1=A@2", "1=A@3", "1=A@4");
    }

    @Test
    void aSatelliteIsNoSource() {
        String first = "loads:\n  l: {kind: run-id, table: stage, target: t, " + SATELLITE + "}\n";
        configure(first + "  next: {kind: run-id, table: t, target: u, write: append}\n");
        assertThat(misused("run", "next")).contains("a satellite cannot be");
        configure(first + "  next: {kind: run-id, query: select * from t, target: u, write: append}\n");
        run();
        assertThat(fails("run", "next")).contains("a satellite cannot be");
    }

    @Test
    void minusOneReadsAnotherDatabaseAsOneDelivery() {
        source.execute("create table item (id int primary key, v text); insert into item values (1, 'A'), (2, 'A')");
        configure(
                "loads:\n  l: {kind: run-id, source: erp, table: item, target: t, write: satellite, extract: full, run_ids_per_transaction: -1}\n");
        run();
        run();
        source.execute("update item set v = 'B' where id = 1; delete from item where id = 2");
        run();
        assertThat(rows()).containsExactly("1=A@1", "1=B@3", "2=A@1", "2 deleted@3");
        assertThat(warehouse.count("t where tm_run_id <> tm_source_run_id")).isZero();
        assertThat(fails("skip", "l", "--run-id", "1")).contains("cannot be mended");
        tidemark("skip", "l", "--run-id", "3");
        assertThat(rows()).containsExactly("1=A@1", "2=A@1");
    }

    @Test
    void anEmptySourceReachesAFullSatelliteAsAnEmptyExtract() {
        warehouse.execute("create table item as select n as id, 'A' as v from generate_series(1, 20) n");
        configure("""
                loads:
                  l: {kind: run-id, table: item, target: t, write: append, run_ids_per_transaction: -1}
                  s: {kind: run-id, table: t, target: s, write: satellite, key: [id], extract: full}
                jobs:
                  both: {steps: [l, s]}
                """);
        tidemark("run", "both");
        warehouse.execute("truncate item");
        assertThat(fails("run", "both")).contains("would delete 20 of 20 rows");
        tidemark("run", "s", "--allow-shrink");
        assertThat(warehouse.count("s_current")).isZero();
    }

    @Test
    void aSettingOfMinusOneStaysAboveTheRunIdsThatAreLoaded() {
        load(SATELLITE);
        stage(500, "1=A");
        run();
        warehouse.execute("update stage set v = 'B'");
        warehouse.execute("select tidemark.set_setting('l.run_ids_per_transaction', '-1')");
        run();
        assertThat(rows()).containsExactly("1=A@500", "1=B@501");
    }

    private void twoFeeds(String keys) {
        warehouse.execute("create table other (like stage)");
        configure("""
                loads:
                  l: {kind: run-id, table: stage, target: t, %s}
                  m: {kind: run-id, table: other, target: t, %1$s}
                jobs:
                  both: {steps: [l, m]}
                """.formatted(keys));
    }

    @Test
    void aKeyThatOneFeedOfAHubGivesUpComesBackFromAnother() {
        twoFeeds(HUB);
        stage(10, "1=A", "2=A");
        warehouse.execute("insert into other values (10, 3, 'X'), (20, 1, 'X')");
        tidemark("run", "both");
        assertThat(rows()).containsExactly("1=A@10", "2=A@10", "3=X@10");
        tidemark("verify", "both");
        tidemark("skip", "l", "--run-id", "10");
        tidemark("run", "both");
        assertThat(rows()).containsExactly("1=X@20", "3=X@10");
    }

    @Test
    void feedsOfOneAppendMayUseTheSameRunIds() {
        twoFeeds(APPEND);
        stage(10, "1=A");
        warehouse.execute("insert into other values (10, 1, 'A'), (10, 2, 'X')");
        tidemark("run", "both");
        stage(10, "3=A");
        tidemark("run", "both");
        assertThat(rows()).containsExactly("1=A@10", "1=A@10", "2=X@10", "3=A@10");
        tidemark("skip", "l", "--run-id", "10");
        assertThat(rows()).containsExactly("1=A@10", "2=X@10");
    }
}
