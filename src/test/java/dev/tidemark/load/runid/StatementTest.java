package dev.tidemark.load.runid;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StatementTest extends StagingScenario {
    private static final String STATEMENT =
            "write: sql, sql: \"insert into t select :#run_ids, :#target_run_id, count(*)"
                    + " from stage where tm_run_id = any(:#run_ids) and not '{}'::jsonb ? v\"";

    @BeforeEach
    void createTarget() {
        warehouse.execute("create table t (run_ids bigint[], batch bigint, staged bigint)");
        load(STATEMENT);
        stage(10, "1=A", "2=A");
        stage(30, "1=B");
    }

    private List<String> calls() {
        return warehouse.rows("select run_ids, staged from t order by batch");
    }

    @Test
    void theStatementRunsOnceForEachRunIdEvenAfterARenaming() {
        run();
        configure("loads:\n  renamed: {kind: run-id, table: stage, target: t, " + STATEMENT + "}\n");
        tidemark("run", "renamed");
        assertThat(fails("reset", "renamed")).contains("could double rows");
        assertThat(calls()).containsExactly("{10}|2", "{30}|1");
    }

    @Test
    void itTakesSeveralRunIdsAtOnceAndNeedsNoTarget() {
        configure("loads:\n  l: {kind: run-id, table: stage, run_ids_per_transaction: 5, " + STATEMENT + "}\n");
        run();
        run();
        assertThat(calls()).containsExactly("{10,30}|3");
    }

    @Test
    void aLateRunIdStopsItUntilAnOperatorDecides() {
        run();
        stage(20, "1=C");
        stage(40, "1=D");
        assertThat(fails("run", "l")).contains("run ID 20 came after run ID 30", "tidemark reload l --run-id 20");
        assertThat(calls()).hasSize(2);
        tidemark("reload", "l", "--run-id", "20");
        run();
        assertThat(calls()).containsExactly("{10}|2", "{30}|1", "{20}|1", "{40}|1");
    }

    @Test
    void aGrownRunIdStopsItAndALoadedOneCannotBeTakenOut() {
        run();
        assertThat(fails("skip", "l", "--run-id", "10")).contains("cannot be taken out");
        stage(30, "2=B");
        assertThat(fails("run", "l")).contains("run ID 30 gained rows");
        tidemark("skip", "l", "--run-id", "30");
        run();
        assertThat(calls()).containsExactly("{10}|2", "{30}|1");
    }

    @Test
    void aTargetWithRowsMustBeAdopted() {
        warehouse.execute("insert into t values ('{10}', 0, 2)");
        assertThat(fails("run", "l")).contains("tidemark adopt l --through-run-id");
        tidemark("adopt", "l", "--through-run-id", "10");
        run();
        assertThat(calls()).containsExactly("{10}|2", "{30}|1");
    }
}
