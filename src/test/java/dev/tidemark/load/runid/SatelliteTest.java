package dev.tidemark.load.runid;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SatelliteTest extends StagingScenario {
    @ParameterizedTest
    @ValueSource(ints = {1, 100})
    void aKeyThatReturnsToAnEarlierValueHasThreeVersions(int perTransaction) {
        load(SATELLITE + ", run_ids_per_transaction: " + perTransaction);
        stage(10, "1=A");
        stage(20, "1=B");
        stage(30, "1=A");
        stage(40, "1=A");
        run();
        assertThat(rows()).containsExactly("1=A@10", "1=B@20", "1=A@30");
        assertThat(warehouse.count("(select distinct tm_run_id from t) d")).isEqualTo(perTransaction == 1 ? 3 : 1);
        assertThat(rows("t_current")).containsExactly("1=A@30");
        assertThat(warehouse.rows("select v, tm_first_run_id, tm_last_run_id from t_history order by 2"))
                .containsExactly("A|10|19", "B|20|29", "A|30|null");
    }

    @Test
    void theTargetHasTheSourcesColumnsThenTidemarksOwn() {
        warehouse.execute("alter table stage add tm_file text");
        load(SATELLITE);
        run();
        assertThat(
                        warehouse.rows(
                                "select attname from pg_attribute where attrelid = 't'::regclass and attnum > 0 order by attnum"))
                .containsExactly("id", "v", "tm_source_run_id", "tm_run_id", "tm_loaded_at");
        assertThat(warehouse.value(
                        "select pg_get_constraintdef(oid) from pg_constraint where conrelid = 't'::regclass"))
                .isEqualTo("PRIMARY KEY (id, tm_source_run_id)");
    }

    @Test
    void keysWithTheSameAttributesBothHaveVersionsAndOneRowTwiceHasOne() {
        load(SATELLITE);
        stage(10, "1=A", "2=A", "2=A");
        run();
        assertThat(rows()).containsExactly("1=A@10", "2=A@10");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 100})
    void everyVisibleChangeMakesAVersion(int perTransaction) {
        warehouse.execute("""
                create collation blind (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
                alter table stage alter v type text collate blind, add w text, add n numeric, add j json, add b jsonb,
                    add f float8, add i interval, add a int[];
                insert into stage (tm_run_id, id, v, w) values (1, 1, null, null), (2, 1, '', null), (1, 2, 'a', null), (2, 2, 'A', null),
                    (1, 3, 'a', null), (2, 3, 'a ', null), (1, 4, 'a|b', 'c'), (2, 4, 'a', 'b|c');
                insert into stage (tm_run_id, id, n) values (1, 5, 1.0), (2, 5, 1.00), (1, 6, 5.25), (2, 6, -5.25);
                insert into stage (tm_run_id, id, j) values (1, 7, '{"a":1}'), (2, 7, '{"a": 1}');
                insert into stage (tm_run_id, id, b) values (1, 8, '{"a":1.0}'), (2, 8, '{"a":1.00}');
                insert into stage (tm_run_id, id, f) values (1, 9, '0'), (2, 9, '-0');
                insert into stage (tm_run_id, id, i) values (1, 10, '1 day'), (2, 10, '24 hours');
                insert into stage (tm_run_id, id, a) values (1, 11, '{}'), (2, 11, '{null}');
                insert into stage select 3, id, v, w, n, j, b, f, i, a from stage where tm_run_id = 2
                """);
        load(SATELLITE + ", run_ids_per_transaction: " + perTransaction);
        run();
        assertThat(warehouse.rows("select tm_source_run_id, count(*) from t group by 1 order by 1"))
                .containsExactly("1|11", "2|11");
        tidemark("verify", "l");
    }

    @Test
    void oddNamesAndTypesWork() {
        warehouse.execute("""
                create type mood as enum ('up', 'down'); create domain code as varchar(5);
                create table "Odd Stage" ("Batch No" int, "User ID" code collate "C", "order" uuid, "größe" mood, "a?%s" char(3), p point);
                insert into "Odd Stage" select r, 'k', md5('x')::uuid, m::mood, 'x', '(1,2)' from (values (1, 'up'), (3, 'up')) g (r, m)
                """);
        configure("""
                loads:
                  l: {kind: run-id, table: '"Odd Stage"', target: 'vault."Odd Sat"', write: satellite, run_id: Batch No,
                      key: [User ID, order], extract: full}
                """);
        run();
        warehouse.execute("insert into \"Odd Stage\" values (2, 'k', md5('x')::uuid, 'down', 'x', '(1,2)')");
        run();
        assertThat(warehouse.rows("select \"größe\" from vault.\"Odd Sat_history\" order by tm_first_run_id"))
                .containsExactly("up", "down", "up");
        tidemark("verify", "l");
    }

    @Test
    void aNewColumnOfNullsMakesNoVersionsAndReachesTheViews() {
        load(SATELLITE);
        stage(10, "1=A", "2=A");
        run();
        warehouse.execute(
                "alter table stage add extra text; insert into stage values (20, 1, 'A', null), (20, 2, 'A', null), (30, 2, 'A', 'x')");
        run();
        assertThat(rows()).containsExactly("1=A@10", "2=A@10", "2=A@30");
        assertThat(warehouse.rows("select extra from t_current order by id")).containsExactly("null", "x");
        assertThat(tidemark("status").out()).contains("incomplete", "tidemark reset l");
        tidemark("reset", "l");
        run();
        assertThat(tidemark("status").out()).doesNotContain("incomplete");
    }

    @Test
    void aWidenedColumnKeepsTheViewsAndTheirGrants() {
        warehouse.execute("alter table stage alter v type varchar(1)");
        load(SATELLITE);
        stage(10, "1=A");
        run();
        warehouse.execute(
                "grant select on t_current to public; grant select (id) on t_history to pg_monitor; alter table stage alter v type varchar(9)");
        stage(20, "1=longer");
        run();
        assertThat(rows("t_current")).containsExactly("1=longer@20");
        assertThat(warehouse.value("select has_table_privilege('public', 't_current', 'select'),"
                        + " has_column_privilege('pg_monitor', 't_history', 'id', 'select')"))
                .isEqualTo("t|t");
    }

    @Test
    void aVanishedColumnStopsTheLoadUntilItIsRenamed() {
        warehouse.execute("alter table stage add gone text");
        load(SATELLITE);
        stage(10, "1=A");
        run();
        warehouse.execute("alter table stage drop gone");
        stage(20, "1=B");
        assertThat(fails("run", "l")).contains("rename column \"gone\" to \"gone_old\"");
        warehouse.execute("alter table t rename gone to gone_old");
        run();
        assertThat(warehouse.rows("select v, gone_old from t_current")).containsExactly("B|null");
    }

    @Test
    void ignoredColumnsAreStoredAndNotCompared() {
        warehouse.execute("""
                alter table stage add seen text;
                insert into stage values (10, 1, 'A', 'z'), (10, 1, 'A', 'mon'), (20, 1, 'A', 'tue'), (30, 1, 'B', 'wed')
                """);
        load(SATELLITE + ", ignore: [seen]");
        run();
        assertThat(warehouse.rows("select v, seen from t order by tm_source_run_id"))
                .containsExactly("A|mon", "B|wed");
    }

    @Test
    void twoDifferentRowsForAKeyStopTheBatchAfterTheRunIdsBelow() {
        load(SATELLITE);
        stage(10, "1=A");
        stage(20, "1=B", "2=X", "2=Y");
        stage(30, "1=C");
        assertThat(fails("run", "l")).contains("run ID 20", "(id)=(2)", "order_by", "tidemark skip l --run-id 20");
        assertThat(rows()).containsExactly("1=A@10");
        tidemark("skip", "l", "--run-id", "20");
        run();
        assertThat(rows()).containsExactly("1=A@10", "1=C@30");
    }

    @Test
    void orderByPicksTheLastRowEvenByAColumnThatIsNotLoaded() {
        warehouse.execute(
                "alter table stage add seq int; insert into stage values (10, 1, 'B', 2), (10, 1, 'C', 1), (10, 1, 'A', 0)");
        load(SATELLITE + ", order_by: seq, columns: [id, v]");
        run();
        assertThat(rows()).containsExactly("1=B@10");
        warehouse.execute("insert into stage values (20, 1, 'X', 1), (20, 1, 'Y', 1)");
        assertThat(fails("run", "l")).contains("run ID 20", "Make 'order_by' tell them apart");
    }

    @ParameterizedTest
    @ValueSource(strings = {SATELLITE, FULL, HUB, APPEND + ", key: [id]"})
    void aNullKeyStopsTheBatchAfterTheRunIdsBelow(String keys) {
        load(keys);
        stage(10, "1=A");
        stage(20, "1=B", "null=B");
        stage(30, "null=B");
        assertThat(fails("run", "l")).contains("run ID 20", "(id)=(null)");
        assertThat(rows()).containsExactly("1=A@10");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 100})
    void aKeyMissingFromAFullExtractIsDeletedUntilItReturns(int perTransaction) {
        load(FULL + ", run_ids_per_transaction: " + perTransaction);
        stage(10, "1=A", "2=A", "3=A");
        stage(20, "2=A");
        stage(30, "2=A");
        stage(40, "1=A", "2=A");
        run();
        assertThat(rows()).containsExactly("1=A@10", "1 deleted@20", "1=A@40", "2=A@10", "3=A@10", "3 deleted@20");
        assertThat(rows("t_current")).containsExactly("1=A@40", "2=A@10");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 100})
    void aNearlyEmptyFullExtractNeedsConsent(int perTransaction) {
        load(FULL + ", run_ids_per_transaction: " + perTransaction);
        stageKeys(10, 40, "A");
        stageKeys(20, 20, "A");
        stageKeys(30, 3, "A");
        stageKeys(40, 40, "A");
        assertThat(fails("run", "l")).contains("run ID 30 would delete 17 of 20 rows", "--allow-shrink");
        assertThat(warehouse.count("t_current")).isEqualTo(20);
        tidemark("run", "l", "--allow-shrink");
        assertThat(warehouse.count("t where tm_deleted")).isEqualTo(37);
    }

    @ParameterizedTest
    @ValueSource(strings = {SATELLITE, FULL})
    void parallelWorkersFindTheSameVersionsAsOneProcess(String keys) {
        warehouse.execute("""
                alter table stage add region varchar(9), add amount numeric(9,2);
                insert into stage select r, n, 'v' || abs(hashint4(n * r)) % 2, 'r' || n % 3, n from generate_series(1, 6) r, generate_series(1, 20000) n
                where (n + r) % 7 > 0;
                grant all on stage to public
                """);
        String both = "kind: run-id, table: stage, run_ids_per_transaction: 3, " + keys.replace("[id]", "[region, id]");
        configure("loads:\n  l: {target: t, %s}\n  one: {target: u, where: 'true', %1$s}\n".formatted(both));
        assertThat(tidemark("run", "l", "--show-sql").err()).contains("in_worker");
        assertThat(tidemark("run", "one", "--show-sql").err()).doesNotContain("in_worker");
        List<String> expected = rows("u");
        assertThat(expected).hasSizeGreaterThan(50_000);
        assertThat(rows().equals(expected)).isTrue();
    }

    @Test
    void valuesAreComparedAsAnExistingTargetStoresThemAndNeverRounded() {
        warehouse.execute("""
                alter table stage alter v type numeric using v::numeric;
                create table t (note text default 'mine', v numeric(5,2), id bigint)
                """);
        load(SATELLITE + ", run_ids_per_transaction: 1");
        stage(10, "1=1.5");
        stage(20, "1=1.5");
        stage(30, "1=1.555");
        assertThat(fails("run", "l")).contains("'1.555' would become '1.56'");
        assertThat(warehouse.rows("select note, v, id, tm_source_run_id from t"))
                .containsExactly("mine|1.50|1|10");
    }
}
