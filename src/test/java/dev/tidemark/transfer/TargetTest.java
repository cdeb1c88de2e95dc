package dev.tidemark.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidemark.testing.Db;
import dev.tidemark.testing.Scenario;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What every kind does with its target, shown on a mirror. */
class TargetTest extends Scenario {
    private void mirror(String sourceSql, String options) {
        source.execute(sourceSql);
        configure("loads: {things: {kind: mirror, source: erp, table: thing, target: public.copy, " + options + "}}");
    }

    private void run() {
        tidemark("run", "things");
    }

    private List<String> columns() {
        return warehouse.rows("select attname || ' ' || format_type(atttypid, atttypmod) from pg_attribute"
                + " where attrelid = 'copy'::regclass and attnum > 0 and not attisdropped order by attnum");
    }

    @Test
    void awkwardNamesAndTypesAllWork() {
        mirror("""
                create domain price as numeric(8, 2); create type mood as enum ('sad', 'ok'); create type pair as (a int, b text);
                create table thing ("User ID" integer generated always as identity primary key, "order" text, größe price,
                    "a""b?" json, mood mood, moods mood[], pair pair, spot point, code char(3), cash money, bits varbit,
                    twice numeric generated always as (größe * 2) stored);
                insert into thing values (default, 'x', 1.5, '{"a": 1}', 'ok', '{sad,ok}', '(1,"x y")', '(1,2)', 'a', 5, '101')
                """, "");
        run();
        source.execute("update thing set \"a\"\"b?\" = '{\"a\":  1}'; insert into thing default values");
        run();

        assertEqual("thing", "copy");
        assertThat(columns())
                .contains("größe numeric(8,2)", "mood text", "moods text[]", "pair text", "code character(3)");
        tidemark("verify", "things");
    }

    @Test
    void aTypeThatTheWarehouseHasIsKept() {
        warehouse.execute("create type mood as enum ('ok', 'sad')");
        mirror(
                "create type mood as enum ('sad', 'ok'); create table thing (id mood primary key); insert into thing values ('ok')",
                "");
        run();
        source.execute("insert into thing values ('sad')");
        run();

        assertEqual("thing", "copy");
        assertThat(columns()).containsExactly("id mood");
    }

    @Test
    void anExistingTableIsLoadedByNameAndKeepsWhatItHas() {
        warehouse.execute("""
                create table copy (loaded boolean default true, price numeric(10, 3), name varchar(9),
                    id bigint generated always as identity, shout text generated always as (upper(name)) stored) partition by range (id);
                create table low partition of copy for values from (0) to (2);
                create table high partition of copy default;
                create view cheap as select id from copy
                """);
        mirror("""
                create table thing (id integer primary key, name text, price numeric, shout text, secret text);
                insert into thing values (1, 'a', 1.5, '', ''), (2, 'b', 2, '', ''), (3, 'c', 3, '', '')
                """, "");
        run();
        source.execute("update thing set name = 'z' where id = 2; delete from thing where id = 1");
        run();
        List<String> before = warehouse.versions("copy");
        run();

        assertThat(warehouse.rows("select * from copy order by id")).containsExactly("t|2.000|z|2|Z", "t|3.000|c|3|C");
        assertThat(warehouse.versions("copy")).isEqualTo(before);
        assertThat(warehouse.count("cheap")).isEqualTo(2);
        assertThat(warehouse.count("pg_indexes where schemaname = 'public'")).isZero();
        assertThat(events("schema.changed")).singleElement().asString().contains("\"secret\"", "not loaded");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            numeric;        numeric(5,2);   1.234
            numeric;        integer;        1.5
            text;           varchar(3);     abcd
            text;           varchar(3);     'abc '
            text;           integer;        007
            timestamp;      timestamp(0);   2024-01-01 10:00:00.5
            timestamp;      date;           2024-01-01 10:00:00
            float8;         real;           0.123456789012
            numeric[];      numeric(3,1)[]; {1.25}
            """)
    void aValueThatWouldBeCutOrRoundedStopsTheBatch(String sourceType, String targetType, String value) {
        warehouse.execute("create table copy (id integer primary key, value " + targetType + ")");
        mirror(
                "create table thing (id integer primary key, value %s); insert into thing values (1, '%s')"
                        .formatted(sourceType, value),
                "");

        assertThat(fails("run", "things")).contains("column \"value\"", "'" + value + "' would become", "alter table");
        assertThat(warehouse.count("copy")).isZero();
    }

    @Test
    void aDomainInTheTargetCutsNothingEither() {
        warehouse.execute(
                "create domain cents as numeric(6, 2); create table copy (id integer primary key, value cents)");
        mirror("create table thing (id integer primary key, value numeric); insert into thing values (1, 1.25)", "");
        run();
        run();
        source.execute("update thing set value = 1.255");

        assertThat(fails("run", "things")).contains("'1.255' would become '1.26'");
    }

    @Test
    void aNewColumnIsAddedIgnoredOrStopsTheLoad() {
        mirror("create table thing (id integer primary key); insert into thing values (1)", "");
        run();

        mirror("alter table thing add size integer default 5", "new_columns: stop");
        assertThat(fails("run", "things")).contains("lacks the column \"size\"", "add column \"size\" integer;");
        mirror("select", "new_columns: ignore");
        run();
        run();
        assertThat(columns()).hasSize(1);
        mirror("select", "");
        run();

        assertEqual("thing", "copy");
        assertThat(events("schema.changed")).hasSize(2);
        assertThat(tidemark("status").out()).doesNotContain("incomplete");
    }

    @Test
    void aReportThatHoldsALockQueuesNoReaderBehindTheLoad() {
        mirror("create table thing (id integer primary key); insert into thing values (1)", "");
        run();
        source.execute("alter table thing add size integer");
        Db report = warehouse.session().execute("begin; select from copy");
        Running load = start("run", "things", "--show-sql");
        await().until(() -> load.said().toString().contains("add column"));

        assertThat(warehouse.execute("set lock_timeout = '2s'").count("copy")).isOne();
        assertThat(load.result()).isNotDone();

        report.execute("commit");
        load.await().exits(0);
        assertEqual("thing", "copy");
    }

    @Test
    void aVanishedColumnStopsTheLoadAndItsSqlMendsIt() {
        mirror("create table thing (id integer primary key, size integer); insert into thing values (1, 2)", "");
        run();
        source.execute("alter table thing drop size");

        String said = fails("run", "things");

        assertThat(said).contains("no longer has the column \"size\"");
        warehouse.execute(said.substring(said.lastIndexOf("alter table")));
        run();
        assertEqual("thing", "copy");
    }

    @Test
    void aWiderTypeFollowsByItselfUnlessItMeansARewrite() {
        mirror(
                "create table thing (id integer primary key, name varchar(3), n integer); insert into thing values (1, 'abc', 1)",
                "");
        run();
        source.execute(
                "alter table thing alter name type varchar(9), alter n type smallint; update thing set name = 'abcdefghi'");
        run();
        assertThat(columns()).containsExactly("id integer", "name character varying(9)", "n integer");

        source.execute("alter table thing alter id type bigint");
        String said = fails("run", "things");

        assertThat(said).contains("changed from integer to bigint");
        warehouse.execute(said.substring(said.lastIndexOf("alter table")));
        run();
        assertEqual("thing", "copy");
    }

    @Test
    void aKeyThatAnExistingTableHasTwiceStopsTheBatch() {
        warehouse.execute("create table copy (id integer); insert into copy values (1), (1)");
        mirror("create table thing (id integer primary key); insert into thing values (1)", "");

        assertThat(fails("run", "things")).contains("public.copy already has the key (id)=(1) twice");
    }

    @Test
    void aViewIsNoTarget() {
        warehouse.execute("create view copy as select 1 as id");
        mirror("create table thing (id integer primary key)", "");

        assertThat(fails("run", "things")).contains("is not a table");
    }
}
