package dev.tidemark.load.runid;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VerifyTest extends StagingScenario {
    @ParameterizedTest
    @ValueSource(strings = {SATELLITE, FULL, HUB, APPEND})
    void damageIsShownByKeyAndRepaired(String keys) {
        load(keys);
        stage(10, "1=A", "2=A", "3=A");
        stage(20, "1=B", "2=A");
        run();
        List<String> right = rows();
        warehouse.execute("""
                delete from t where id = 2; update t set v = 'wrong' where id = 3 and tm_source_run_id = 10;
                insert into t (id, v, tm_source_run_id) values (9, 'stray', 99)
                """);
        assertThat(attempt("verify", "l").exits(1).out())
                .contains("=(2", "missing from the target", "wrong", "=(9", "only in the target");
        tidemark("verify", "l", "--repair");
        assertThat(rows()).isEqualTo(right);
        assertThat(warehouse.count("t where tm_run_id is null or tm_loaded_at is null"))
                .isZero();
        tidemark("verify", "l");
    }

    @ParameterizedTest
    @ValueSource(strings = {SATELLITE, FULL, HUB, APPEND})
    void whatIsPurgedOrWaitingIsNoDifference(String keys) {
        load(keys);
        stage(10, "1=A", "2=A");
        stage(20, "1=A", "3=A");
        stage(30, "1=B");
        run();
        warehouse.execute("delete from stage where tm_run_id = 10");
        stage(15, "1=late");
        stage(30, "4=grown");
        stage(40, "1=new");
        assertThat(tidemark("verify", "l").out()).contains("equal", "not compared: up to run ID 10", "from run ID 30");
        warehouse.execute("delete from t where id = 3");
        attempt("verify", "l").exits(1);
    }

    @Test
    void aDroppedTargetIsADifferenceThatRepairLoadsAgain() {
        load(SATELLITE);
        stage(10, "1=A");
        run();
        warehouse.execute("drop table t cascade");
        assertThat(attempt("verify", "l").exits(1).out()).contains("does not exist");
        tidemark("verify", "l", "--repair");
        assertThat(rows("t_current")).containsExactly("1=A@10");
    }
}
