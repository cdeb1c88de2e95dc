package dev.tidemark.load.mirror;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.testing.Scenario;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MirrorTest extends Scenario {
    private void things(int rows, String id, String key) {
        source.execute(
                "create table thing as select %s as id, n, 5.25 + n %% 2 as price, 1.0 as rate from generate_series(1, %d) n"
                        .formatted(id, rows));
        source.execute(key.equals("primary") ? "alter table thing add primary key (id)" : "select");
        configure("loads: {things: {kind: mirror, source: erp, table: thing, target: dim.thing%s}}"
                .formatted(key.equals("given") ? ", key: [id]" : ""));
        tidemark("run", "things");
        warehouse.execute("analyze dim.thing");
    }

    private long written() {
        JsonNode rows = tidemark("run", "things", "--json").json().at("/steps/0/rows");
        return rows.get("inserted").asLong()
                + rows.get("updated").asLong()
                + rows.get("deleted").asLong();
    }

    /** 30,000 rows are enough for checksums to go first. */
    @ParameterizedTest
    @CsvSource({
        "20, n, primary",
        "20, n, none",
        "30000, n, primary",
        "30000, md5(n::text), given",
        "30000, n::numeric, primary",
        "30000, n, none"
    })
    void scaleSignAndSwappedValuesAreEachADifference(int rows, String id, String key) {
        things(rows, id, key);
        int perChange = key.equals("none") ? 2 : 1;

        source.execute("update thing set rate = 1.00 where n = 1");
        assertThat(written()).isEqualTo(perChange);
        source.execute("update thing set price = -price where n = 2");
        assertThat(written()).isEqualTo(perChange);
        source.execute("update thing set price = 11.5 - price where n in (3, 4)");
        assertThat(written()).isEqualTo(2L * perChange);

        assertThat(written()).isZero();
        assertEqual("thing", "dim.thing");
    }

    @ParameterizedTest
    @CsvSource({
        "1, 40, n, none",
        "2, 40, n, given",
        "3, 30000, n, primary",
        "4, 30000, md5(n::text), primary",
        "5, 30000, n % 9000, none"
    })
    void anyChangesOnEitherSideEndEqual(long seed, int rows, String id, String key) {
        var random = new Random(seed);
        things(rows, id, key);
        for (int round = 0; round < 3; round++) {
            for (int change = random.nextInt(8); change >= 0; change--) {
                int n = 1 + random.nextInt(rows);
                int fresh = rows * (2 + round) + change;
                String sql = switch (random.nextInt(3)) {
                    case 0 -> "delete from %s where n = " + n;
                    case 1 -> "update %s set price = null where n between " + n + " and " + (n + random.nextInt(4));
                    default ->
                        "insert into %s select " + id.replace("%", "%%") + ", n, 1, 1 from (select " + fresh
                                + " as n) one";
                };
                boolean inSource = random.nextBoolean();
                (inSource ? source : warehouse).execute(sql.formatted(inSource ? "thing" : "dim.thing"));
            }
            tidemark("run", "things");
            assertEqual("thing", "dim.thing");
        }
    }

    @Test
    void checksumsLeaveEqualRowsWhereTheyAre() {
        things(30000, "n", "primary");
        source.execute("update thing set price = 0 where n = 77");

        String log = tidemark("run", "things", "--show-sql").err();

        assertThat(log.lines().filter(line -> line.startsWith("source erp: copy")))
                .singleElement()
                .asString()
                .contains("where ((\"id\")");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "n - 15000",
                "(n - 15000) * 10000000000",
                "md5(n::text)::uuid",
                "'ä\"' || md5(n::text)",
                "timestamptz '2000-01-01Z' + (n - 15000) * interval '1.000001 seconds'"
            })
    void fewChangesAllOverTheTableMoveOnlyTheirOwnRows(String id) {
        things(30000, id, "primary");
        source.execute("update thing set rate = 1.00 where n % 50 = 0; delete from thing where n in (1, 777, 29999)");
        warehouse.execute("delete from dim.thing where n in (2, 888, 30000)");

        Result result = tidemark("run", "things", "--show-sql");

        assertEqual("thing", "dim.thing");
        assertThat(result.err()).contains("= any('{", "29,997 read, 3 inserted, 599 updated, 3 deleted");
    }

    @Test
    void manyChangesWithoutAKeyMoveOnlyTheirOwnRowsAndLeaveAChecksumThatVerifyTrusts() {
        things(30000, "n % 9000", "none");

        source.execute("update thing set rate = 1.00 where n % 16 = 0");

        Result result = tidemark("run", "things", "--show-sql");

        assertEqual("thing", "dim.thing");
        assertThat(result.err()).contains("::bigint[])", "30,000 read, 1,875 inserted, 1,875 deleted");
        source.execute("delete from thing where n = 1");
        assertThat(tidemark("verify", "things").out()).contains("1 change in the source");
    }

    @Test
    void aSourceThatShrankNeedsConsent() {
        things(30, "n", "primary");
        source.execute("delete from thing where n > 10");

        assertThat(fails("run", "things")).contains("would delete 20 of 30 rows in dim.thing");
        assertThat(warehouse.count("dim.thing")).isEqualTo(30);

        tidemark("run", "things", "--allow-shrink");
        source.execute("delete from thing where n > 1");
        tidemark("run", "things");
        assertEqual("thing", "dim.thing");
    }

    @Test
    void verifyTellsASourceThatMovedOnFromATargetThatWasTouched() {
        things(10, "n", "primary");
        source.execute("delete from thing where n = 1; update thing set price = 0 where n = 2");
        assertThat(tidemark("verify", "things").out()).contains("2 changes in the source");

        warehouse.execute("update dim.thing set rate = 1.00 where n = 5");
        assertThat(attempt("verify", "things").exits(1).out())
                .contains("(id)=(5): rate is '1.0' in the source, '1.00' in the target");

        tidemark("verify", "things", "--repair");
        assertEqual("thing", "dim.thing");
    }
}
