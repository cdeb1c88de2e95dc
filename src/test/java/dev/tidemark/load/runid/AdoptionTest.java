package dev.tidemark.load.runid;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class AdoptionTest extends StagingScenario {
    private static final String MAPPED = SATELLITE + ", tm_columns: {tm_source_run_id: batch, tm_loaded_at: load_date}";

    private void oldSatellite() {
        warehouse.execute("""
                create table t (batch int, load_date timestamp not null, id int, v text);
                insert into t values (5, '2020-01-01', 1, 'old'), (10, '2020-01-02', 1, 'A'), (10, '2020-01-02', 2, 'A');
                create view t_current as select 'theirs' as whose
                """);
        stage(10, "1=A", "2=A");
        stage(20, "1=A", "2=B");
    }

    @Test
    void aSatelliteGoesOnUnderItsOwnColumnNames() {
        oldSatellite();
        load(MAPPED);
        List<String> before = warehouse.versions("t");
        assertThat(fails("run", "l")).contains("tidemark adopt l --through-run-id");
        tidemark("adopt", "l", "--through-run-id", "10");
        run();
        assertThat(warehouse.versions("t where batch <= 10")).isEqualTo(before);
        assertThat(warehouse.rows("select batch, id, v from t where batch > 10"))
                .containsExactly("20|2|B");
        assertThat(warehouse.value("table t_current")).isEqualTo("theirs");

        stage(15, "1=late");
        run();
        assertThat(warehouse.rows("select batch, v from t where id = 1 order by 1"))
                .containsExactly("5|old", "10|A", "15|late", "20|A");
        tidemark("verify", "l");
        stage(3, "1=too late");
        assertThat(fails("run", "l")).contains("run ID 5 was purged");
    }

    @Test
    void whatWouldGiveAWrongHistoryIsRefused() {
        oldSatellite();
        load(SATELLITE);
        assertThat(misused("adopt", "l")).contains("--through-run-id");
        assertThat(fails("adopt", "l", "--through-run-id", "10")).contains("tm_columns");
        load(MAPPED);
        assertThat(fails("adopt", "l", "--through-run-id", "5")).contains("rows of run ID 10", "--through-run-id 10");
        warehouse.execute("insert into t values (10, '2020-01-03', 2, 'again')");
        assertThat(fails("adopt", "l", "--through-run-id", "10")).contains("more than one version of the key (id)=(2)");
        assertThat(fails("run", "l")).contains("tidemark adopt l");
    }

    @Test
    void adoptedRowsThatNameNoRunIdAreNeverDoubled() {
        warehouse.execute("create table t as select 1 as id, 'A' as v");
        stage(10, "1=A");
        stage(20, "2=B");
        load(APPEND);
        tidemark("adopt", "l", "--through-run-id", "10");
        tidemark("reset", "l");
        run();
        tidemark("verify", "l");
        assertThat(fails("reload", "l", "--run-id", "10")).contains("adopted with rows that do not name it");
        assertThat(warehouse.rows("select id, tm_source_run_id from t order by 1"))
                .containsExactly("1|null", "2|20");
    }
}
