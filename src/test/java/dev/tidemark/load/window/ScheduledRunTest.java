package dev.tidemark.load.window;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testing.TestServer;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScheduledRunTest extends WindowScenario {
    @ParameterizedTest
    @ValueSource(strings = {"write: upsert", "write: append, key: []"})
    void aPurgedSourceCostsNoHistory(String write) {
        invoices("timestamptz", write);
        insertDays(30);
        run();

        source.execute("delete from invoice where id <= 20");
        run();
        source.execute("delete from invoice");
        run();

        assertThat(ids()).hasSize(30);
    }

    @Test
    void appendKeepsIdenticalTwins() {
        source.execute("create table invoice (id integer, at timestamptz, doc json)");
        load("write: append");
        insert("(1, '2024-01-01Z', '{}'), (1, '2024-01-01Z', '{}')");
        run();
        insert("(1, '2024-01-01Z', '{}')");
        run();
        run();

        assertThat(ids()).containsExactly("1", "1", "1");
    }

    @Test
    void aTableWithoutAKeyNeedsWrite() {
        source.execute("create table invoice (id integer, at timestamptz)");
        load("");

        assertThat(fails("run", "invoices")).contains("no key", "write: append");
    }

    @Test
    void anAppendSourceThatGainsAColumnDoublesNoRow() {
        invoices("timestamptz", "write: append, key: []");
        insert("(1, '2024-01-01Z', 1), (2, '2024-01-02Z', 1)");
        run();

        source.execute("alter table invoice add currency text default 'EUR'");
        insert("(3, '2024-01-02Z', 1, 'USD')");
        run();
        run();

        assertThat(warehouse.rows("select id, currency from fact.invoice order by 1"))
                .containsExactly("1|null", "2|null", "3|USD");
        assertThat(tidemark("status").out()).contains("incomplete", "lack \"currency\"");

        tidemark("reload", "invoices", "--from", "1900-01-01");
        assertEqual();
        assertThat(tidemark("status").out()).doesNotContain("incomplete");
    }

    @Test
    void replaceMakesTheRangeThatItReadsEqual() {
        invoices("timestamptz", "write: replace, lookback: 3d");
        insertDays(10);
        run();

        source.execute("delete from invoice where id in (2, 9); update invoice set at = '2023-01-01Z' where id = 8");
        run();

        assertThat(ids()).containsExactly("1", "2", "3", "4", "5", "6", "7", "8", "10");
        assertThat(warehouse.value("select at::date from fact.invoice where id = 8"))
                .isEqualTo("2023-01-01");
    }

    @Test
    void replaceIsGuardedAgainstTheWholeTarget() {
        invoices("timestamptz", "write: replace, lookback: 70d");
        insertDays(100);
        run();

        source.execute("delete from invoice where id > 55");
        assertThat(rows(run(), "deleted")).isEqualTo(45);

        load("write: replace, lookback: 200d");
        source.execute("delete from invoice where id > 10");
        assertThat(fails("run", "invoices")).contains("would delete 45 of 55 rows", "--allow-shrink");
        tidemark("run", "invoices", "--allow-shrink");
        assertEqual();
    }

    @Test
    void rowSecurityIsAnErrorAndNotASmallerTable() throws Exception {
        invoices();
        insertDays(5);
        String reader = "limited_" + Long.toHexString(System.nanoTime());
        source.execute("""
                create role %s login password 'x'; grant select on invoice to %1$s;
                alter table invoice enable row level security; create policy few on invoice using (id < 3)
                """.formatted(reader));
        String file = Files.readString(home.resolve("tidemark.yaml"));
        write("tidemark.yaml", file.replace(source.url(), TestServer.as(source.url(), reader, "x")));

        assertThat(fails("run", "invoices")).contains("row-level security");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aKeyThatComesTwiceStopsTheBatchAndIsNamed(boolean firstLoad) {
        source.execute("create table invoice (id integer, at timestamptz)");
        load("key: [id]");
        if (!firstLoad) {
            insert("(1, '2024-01-01Z')");
            run();
        }
        insert("(7, '2024-01-02Z'), (7, '2024-01-03Z')");

        assertThat(fails("run", "invoices")).contains("(id)=(7)", "twice");
        assertThat(ids()).doesNotContain("7");
    }

    @Test
    void aNullKeyStopsTheBatch() {
        source.execute("create table invoice (id integer, at timestamptz)");
        load("key: [id]");
        insert("(1, '2024-01-01Z')");
        run();
        insert("(null, '2024-01-02Z')");

        assertThat(fails("run", "invoices")).contains("(id)=(null)", "cannot be NULL");
    }

    @ParameterizedTest
    @ValueSource(strings = {"drop table fact.invoice", "truncate fact.invoice", "drop schema fact cascade"})
    void aTargetLostByHandIsLoadedAgain(String accident) {
        invoices();
        insertDays(5);
        run();

        warehouse.execute(accident);
        run();

        assertEqual();
        assertThat(events("load.restarted")).singleElement().asString().contains("dropped or emptied");
    }

    @Test
    void aReloadOfATruncatedTargetDoesNotHideTheLoss() {
        invoices();
        insertDays(5);
        run();

        warehouse.execute("truncate fact.invoice");
        tidemark("reload", "invoices", "--from", "2024-01-04");
        run();

        assertEqual();
    }

    @ParameterizedTest
    @ValueSource(strings = {"where: id > 0", "key: [id, total]", "start: 2020-01-01", "columns: [id, at, total]"})
    void anEditedDefinitionStartsOver(String edit) {
        invoices();
        insertDays(5);
        run();
        insert("(0, '2024-01-06Z', 0), (9, '2021-01-01Z', 9)");

        load(edit);
        run();

        assertThat(ids()).contains("9");
    }

    @Test
    void aPropertyInWhereStartsOverWhenASettingChangesIt() {
        source.execute("create table invoice (id integer primary key, at timestamptz, total numeric)");
        configure("properties: {least: 4}\nloads: {invoices: {%s, where: 'total >= :#least'}}".formatted(LOAD));
        insertDays(5);
        tidemark("run", "invoices");
        assertThat(ids()).containsExactly("4", "5");

        warehouse.execute("select tidemark.set_setting('least', '2')");
        tidemark("run", "invoices");
        assertThat(ids()).containsExactly("2", "3", "4", "5");

        tidemark("setting", "set", "least", "0' or '1' = '1");
        assertThat(fails("run", "invoices")).contains("invalid input syntax for type numeric");
    }

    @Test
    void aRenamedAppendLoadStartsOverAndDoublesNothing() {
        invoices("timestamptz", "write: append, key: []");
        insertDays(5);
        run();
        insert("(9, '2021-01-01Z', 9)");

        configure("loads: {bills: {%s, write: append, key: []}}".formatted(LOAD));
        tidemark("run", "bills");

        assertEqual();
    }

    @Test
    void aFirstLoadThatStoppedResumesFromItsLastBatchThoughRowsHaveMoved() {
        invoices("timestamptz", "batch_size: 10, checks: {few: select 1 from fact.invoice having count(*) > 20}");
        insertDays(50);
        fails("run", "invoices");
        assertThat(tidemark("status").out()).contains("the rest of its first load");

        source.execute("update invoice set at = now(), total = -1 where id = 3");
        load("batch_size: 10");

        assertThat(rows(run(), "read")).isEqualTo(31);
        assertEqual();
        assertThat(warehouse.count("pg_constraint where conrelid = 'fact.invoice'::regclass and contype = 'p'"))
                .isOne();
    }

    @Test
    void theWarehouseItselfCanBeTheSource() {
        warehouse.execute("create table invoice (id integer primary key, at timestamptz);"
                + " insert into invoice select n, date '2024-01-01' + n from generate_series(1, 9) n");
        configure("loads: {invoices: {kind: window, table: invoice, target: fact.invoice, time: at, batch_size: 4}}");
        tidemark("run", "invoices");
        warehouse.execute("update invoice set at = now() where id = 1");
        tidemark("run", "invoices");

        assertThat(warehouse.content("fact.invoice")).isEqualTo(warehouse.content("invoice"));
        tidemark("verify", "invoices");
    }

    @Test
    void anAppendTargetWithRowsOfItsOwnWaitsToBeAdopted() {
        invoices("timestamptz", "write: append, key: []");
        insertDays(5);
        warehouse.execute("create schema fact; create table fact.invoice (id integer, at timestamptz, total numeric);"
                + " insert into fact.invoice values (1, '2024-01-01 12:00Z', 100), (3, '2024-01-03 12:00Z', 3)");
        assertThat(fails("run", "invoices")).contains("tidemark adopt invoices");
        assertThat(misused("adopt", "invoices")).contains("--mark");
        var before = warehouse.versions("fact.invoice");

        tidemark("adopt", "invoices", "--mark", "2024-01-03");
        assertThat(warehouse.versions("fact.invoice")).isEqualTo(before);
        run();

        assertThat(ids()).containsExactly("1", "3", "4", "5");
    }

    @Test
    void showSqlLogsEachStatement() {
        invoices();
        insertDays(1);

        assertThat(tidemark("run", "invoices", "--show-sql").err())
                .contains(
                        "source erp: copy (select",
                        "warehouse: create table \"fact\".\"invoice\"",
                        "warehouse: commit");
    }
}
