package dev.tidemark.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.database.Column;
import dev.tidemark.testing.Scenario;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RowHashTest extends Scenario {
    /** The values are those that PostgreSQL's own equality or hashes take for the same. */
    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            bigint;                      0, 1, 2, -1, 4294967295, 4294967297, null
            integer;                     0, 1, 2, -1, null
            boolean;                     true, false, null
            numeric;                     1.0, 1.00, 5.25, -5.25, 0, 'NaN', null
            text;                        '', ' ', 'a', 'A', 'a ', null
            timestamp with time zone;    '2000-01-01Z', '2000-01-01 01:11:34.967297Z', 'infinity', '-infinity', null
            timestamp with time zone;    '294276-12-31Z', '294276-12-31 00:00:00.000001Z', '4713-01-01Z BC'
            timestamp without time zone; '2000-01-01', '2000-01-01 01:11:34.967297', '9999-01-01', '9999-01-01 00:00:00.000001', null
            uuid;                        '00000000000000000000000000000000', '00000000000000000000000000000001', null
            date;                        '2000-01-01', '2000-01-02', 'infinity', '-infinity', null
            interval;                    '1 day', '24 hours', null
            double precision;            '0', '-0', null
            jsonb;                       '1.0', '1.00', 'null', null
            """)
    void everyPairOfValuesHasItsOwnHashAndNoSwapKeepsASum(String type, String values) {
        warehouse.execute(
                "create table one (v %s); insert into one values (%s)".formatted(type, values.replace(", ", "), (")));
        String hash = RowHash.of(List.of(Column.of("a", type), Column.of("b", type)));
        warehouse.execute("create table hashed as select i, j, " + hash + "::numeric as hash from (select x.ctid as i,"
                + " y.ctid as j, x.v as a, y.v as b from one x, one y) tm_rows");

        assertThat(warehouse.count("(select distinct hash from hashed) h")).isEqualTo(warehouse.count("hashed"));
        assertThat(warehouse.count("""
                hashed p, hashed q, hashed r, hashed s where p.i <> q.i and p.j <> q.j
                and (r.i, r.j, s.i, s.j) = (p.i, q.j, q.i, p.j) and p.hash + q.hash = r.hash + s.hash""")).isZero();
    }
}
