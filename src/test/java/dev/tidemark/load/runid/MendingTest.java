package dev.tidemark.load.runid;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testing.Db;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Run IDs that come late, grow, are skipped or are loaded again. */
class MendingTest extends StagingScenario {
    @Test
    void aLateRunIdBringsBackTheVersionThatItInterrupts() {
        load(SATELLITE);
        stage(10, "1=A");
        stage(30, "1=A");
        run();
        stage(20, "1=B");
        assertThat(tidemark("plan", "l").out()).contains("run ID 20 (late)");
        run();
        assertThat(rows()).containsExactly("1=A@10", "1=B@20", "1=A@30");
        assertThat(events("run-id.late")).containsExactly("run ID 20 was loaded after run ID 30.");
    }

    @Test
    void aLateRunIdTakesOverALaterVersionAndLeavesOtherRowsAlone() {
        load(SATELLITE);
        stage(10, "1=A", "2=A");
        stage(30, "1=B", "2=B");
        run();
        List<String> untouched = warehouse.versions("t where id = 2");
        stage(20, "1=B", "2=A");
        run();
        assertThat(rows()).containsExactly("1=A@10", "1=B@20", "2=A@10", "2=B@30");
        assertThat(warehouse.versions("t where id = 2")).isEqualTo(untouched);
    }

    @ParameterizedTest
    @ValueSource(strings = {SATELLITE, HUB, APPEND})
    void aRunIdThatCommitsAfterAHigherOneStillLoads(String keys) {
        load(keys);
        Db slow = warehouse.session().execute("begin; insert into stage values (100, 1, 'A')");
        stage(101, "2=B");
        run();
        slow.execute("commit");
        run();
        assertThat(rows()).containsExactly("1=A@100", "2=B@101");
    }

    @ParameterizedTest
    @ValueSource(strings = {SATELLITE, FULL, HUB, APPEND})
    void aRunIdStagedInSeveralTransactionsMissesNothing(String keys) {
        load(keys);
        stage(10, "1=A");
        run();
        List<String> first = warehouse.versions("t");
        stage(10, "2=B");
        run();
        assertThat(rows()).containsExactly("1=A@10", "2=B@10");
        assertThat(warehouse.versions("t where id = 1")).isEqualTo(first);
    }

    @Test
    void aGrownAppendKeepsIdenticalTwins() {
        load(APPEND);
        stage(10, "1=A", "1=A");
        run();
        stage(10, "1=A");
        run();
        assertThat(rows()).containsExactly("1=A@10", "1=A@10", "1=A@10");
    }

    @Test
    void aSkippedRunIdIsTakenOutAtOnceAndReloadBringsItBack() {
        load(SATELLITE);
        stage(10, "1=A");
        stage(20, "1=B", "2=X");
        stage(30, "1=A", "2=X");
        run();
        tidemark("skip", "l", "--run-id", "20");
        assertThat(rows()).containsExactly("1=A@10", "2=X@30");
        tidemark("reset", "l");
        run();
        assertThat(tidemark("status").out()).contains("skipped: run ID 20");
        assertThat(tidemark("reload", "l", "--run-id", "20", "--dry-run").out()).contains("3 inserted, 1 deleted");
        assertThat(rows()).containsExactly("1=A@10", "2=X@30");
        tidemark("reload", "l", "--run-id", "20");
        assertThat(rows()).containsExactly("1=A@10", "1=B@20", "1=A@30", "2=X@20");
        assertThat(events("run-id.late")).isEmpty();
    }

    @Test
    void aRunIdCanBeSkippedBeforeItComesAndThatCanBeTakenBack() {
        load(APPEND);
        tidemark("skip", "l", "--run-id", "10");
        tidemark("skip", "l", "--run-id", "20");
        tidemark("reload", "l", "--run-id", "20");
        stage(10, "1=A");
        stage(20, "2=B");
        run();
        assertThat(rows()).containsExactly("2=B@20");
    }

    @Test
    void reloadTakesRowsThatWereCorrectedInPlace() {
        load(SATELLITE);
        stage(10, "1=typo");
        stage(20, "1=A");
        run();
        warehouse.execute("update stage set v = 'A'");
        tidemark("reload", "l", "--run-id", "10");
        assertThat(rows()).containsExactly("1=A@10");
    }

    @Test
    void aPurgeCostsNoHistoryAndAReloadOfWhatIsLeftNeedsConsent() {
        load(APPEND);
        stageKeys(10, 30, "A");
        stageKeys(20, 30, "A");
        run();
        warehouse.execute("delete from stage where tm_run_id = 10 or id > 2");
        assertThat(run().err()).contains("run ID 20 has only 2 rows left");
        tidemark("reset", "l");
        run();
        assertThat(fails("reload", "l", "--run-id", "10")).contains("no rows of run ID 10");
        assertThat(fails("reload", "l", "--run-id", "20")).contains("28 of 30", "--allow-shrink");
        assertThat(fails("skip", "l", "--run-id", "10")).contains("no reload could bring it back", "--allow-shrink");
        assertThat(warehouse.count("t")).isEqualTo(60);
        tidemark("reload", "l", "--run-id", "20", "--allow-shrink");
        assertThat(warehouse.count("t")).isEqualTo(32);
    }

    @Test
    void rowsThatComeAfterTheirRunIdWasPurgedStopTheLoad() {
        load(APPEND);
        stage(10, "1=A", "2=A");
        run();
        warehouse.execute("truncate stage");
        run();
        stage(10, "3=A");
        assertThat(fails("run", "l")).contains("run ID 10", "purged", "new run ID");
        assertThat(rows()).containsExactly("1=A@10", "2=A@10");
    }

    @Test
    void aSatelliteStopsWhereLaterRunIdsWerePurged() {
        load(SATELLITE);
        stage(10, "1=A");
        stage(30, "1=A");
        run();
        warehouse.execute("delete from stage where tm_run_id = 30");
        stage(20, "1=B");
        stage(40, "1=C");
        assertThat(fails("run", "l"))
                .contains("run ID 20 came late", "run ID 30 was purged", "tidemark skip l --run-id 20");
        assertThat(fails("skip", "l", "--run-id", "10")).contains("run ID 30 was purged");
        assertThat(rows()).containsExactly("1=A@10");
        tidemark("skip", "l", "--run-id", "20");
        tidemark("reset", "l");
        run();
        assertThat(rows()).containsExactly("1=A@10", "1=C@40");
    }

    @Test
    void aGrownRunIdThatCannotBeMendedCanBeAdoptedAsItIs() {
        load(SATELLITE);
        stage(10, "1=A");
        stage(20, "1=B");
        run();
        warehouse.execute("delete from stage where tm_run_id = 20");
        stage(10, "2=A");
        stage(30, "1=C");
        assertThat(fails("run", "l")).contains("tidemark adopt l --through-run-id 20");
        tidemark("adopt", "l", "--through-run-id", "20");
        run();
        assertThat(rows()).containsExactly("1=A@10", "1=B@20", "1=C@30");
    }

    @Test
    void earlierRunIdsMayBePurgedWithoutHarm() {
        load(SATELLITE);
        stage(10, "1=A");
        stage(30, "1=B");
        run();
        warehouse.execute("delete from stage where tm_run_id = 10");
        stage(20, "1=A", "2=A");
        run();
        assertThat(rows()).containsExactly("1=A@10", "1=B@30", "2=A@20");
    }

    @Test
    void aHubsKeyMovesBetweenRunIdsWithoutLosingItsRow() {
        warehouse.execute("""
                create table t (hub_id int generated always as identity primary key, id int unique, v text);
                create table child (hub_id int references t)
                """);
        load(HUB);
        stage(20, "1=B");
        run();
        warehouse.execute("insert into child select hub_id from t");
        stage(10, "1=A", "2=A");
        run();
        assertThat(rows()).containsExactly("1=A@10", "2=A@10");
        tidemark("skip", "l", "--run-id", "10");
        assertThat(rows()).containsExactly("1=B@20");
    }

    @Test
    void aHubTakesALateRunIdAfterAPurgeButCannotGiveUpItsKeys() {
        load(HUB);
        stage(20, "1=B");
        run();
        warehouse.execute("truncate stage");
        stage(10, "1=A");
        run();
        assertThat(fails("skip", "l", "--run-id", "10")).contains("run ID 20 was purged");
        assertThat(rows()).containsExactly("1=A@10");
    }

    @Test
    void rowsWithoutARunIdFailTheRunAfterTheOthersAreLoaded() {
        load(APPEND);
        stage(10, "1=A");
        warehouse.execute("insert into stage values (null, 2, 'B')");
        assertThat(fails("run", "l")).contains("1 row with no whole number in \"tm_run_id\"");
        assertThat(rows()).containsExactly("1=A@10");
    }
}
