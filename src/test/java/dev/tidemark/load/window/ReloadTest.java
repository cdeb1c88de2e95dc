package dev.tidemark.load.window;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReloadTest extends WindowScenario {
    private void loadedDays(int days) {
        invoices();
        insertDays(days);
        run();
    }

    @Test
    void fromIsInAndBeforeIsOutToTheMicrosecond() {
        invoices();
        insert(
                "(1, '2024-01-01 09:59:59.999999Z', 0), (2, '2024-01-01 10:00Z', 0), (3, '2024-01-01 10:59:59.999999Z', 0),"
                        + " (4, '2024-01-01 11:00Z', 0)");
        run();
        source.execute("update invoice set total = 1");

        tidemark("reload", "invoices", "--from", "2024-01-01T10:00", "--before", "2024-01-01T12:00+01:00");

        assertThat(warehouse.rows("select id from fact.invoice where total = 1 order by 1"))
                .containsExactly("2", "3");
    }

    @Test
    void aDryRunGivesTheCountsOfTheRealThingAndOnlyDifferencesAreWritten() {
        loadedDays(20);
        source.execute("delete from invoice where id = 5; update invoice set total = 0 where id in (6, 7);"
                + " insert into invoice values (21, '2024-01-08Z', 1), (22, '2024-01-08Z', 1), (23, '2024-01-08Z', 1)");
        List<String> before = warehouse.versions("fact.invoice");

        assertThat(tidemark("reload", "invoices", "--from", "2024-01-03", "--before", "2024-01-13", "--dry-run")
                        .out())
                .contains("[2024-01-03, 2024-01-13) would read 12 rows, insert 3, update 2 and delete 1.");
        assertThat(warehouse.versions("fact.invoice")).isEqualTo(before);

        tidemark("reload", "invoices", "--from", "2024-01-03", "--before", "2024-01-13");
        assertEqual();
        assertThat(warehouse.versions("fact.invoice").stream().filter(before::contains))
                .hasSize(17);
    }

    @Test
    void aRowThatMovedOutOfTheWindowOrIntoItIsUpdated() {
        loadedDays(20);
        source.execute("update invoice set at = '2024-01-02Z', total = -1 where id = 10;"
                + " update invoice set at = '2024-01-11Z', total = -2 where id = 18");

        Result result = tidemark("reload", "invoices", "--from", "2024-01-09", "--before", "2024-01-13", "--json");

        assertEqual();
        assertThat(rows(result, "updated")).isEqualTo(2);
        assertThat(rows(result, "deleted")).isZero();
    }

    @Test
    void aCompositeKeyWithAwkwardTextIsFoundWhereItMoved() {
        source.execute("create table invoice (id integer, part text, at timestamptz, primary key (part, id))");
        load("");
        insert(
                "(1, E'a\"b\\\\,{''}', '2024-01-05Z'), (1, 'NULL', '2024-01-05Z'), (1, '', '2024-01-05Z'), (2, '', '2024-01-05Z')");
        run();
        source.execute("update invoice set at = '2023-01-01Z'; delete from invoice where id = 2");

        tidemark("reload", "invoices", "--from", "2024-01-01");

        assertEqual();
    }

    @ParameterizedTest
    @ValueSource(strings = {"write: upsert", "write: append, key: []"})
    void scatteredChangesAreFoundAmongSharedAndMovedStamps(String write) {
        invoices("timestamptz", write);
        source.execute("insert into invoice select n, timestamptz '2024-01-01Z' + n / 3 * interval '1 second', n"
                + " from generate_series(1, 40000) n");
        run();
        warehouse.execute("analyze fact.invoice");
        source.execute(
                "update invoice set total = -total where id % 60 = 0; delete from invoice where id % 999 = 5 and id > 9;"
                        + " update invoice set at = at + interval '1 hour' where id % 1001 = 7");

        assertThat(tidemark("reload", "invoices", "--from", "2024-01-01", "--show-sql")
                        .err())
                .contains("order by 1) to stdout");

        assertEqual();
    }

    @Test
    void aReloadStopsAtAPurge() {
        loadedDays(30);
        source.execute("delete from invoice where id <= 3");
        assertThat(fails("reload", "invoices", "--from", "2024-01-01"))
                .contains("3 of them are older than the source's oldest row", "Nothing was changed", "--allow-shrink");

        source.execute("delete from invoice");
        assertThat(fails("reload", "invoices", "--from", "2024-01-29")).contains("no stamped row at all");
        assertThat(tidemark("reload", "invoices", "--from", "2024-01-29", "--dry-run")
                        .out())
                .contains("It would stop");
        assertThat(ids()).hasSize(30);

        tidemark("reload", "invoices", "--from", "2024-01-29", "--allow-shrink");
        assertThat(ids()).hasSize(28);
    }

    @Test
    void aReloadThatWouldLeaveUnderHalfStops() {
        loadedDays(31);
        source.execute("delete from invoice where id > 11");

        assertThat(fails("reload", "invoices", "--from", "2024-01-01", "--before", "2024-02-01"))
                .contains(
                        "invoices: the reload would delete 20 of 31 rows in [2024-01-01, 2024-02-01). Nothing was changed."
                                + " If the source is right, add --allow-shrink.");
    }

    @Test
    void aJobsReloadThatFailsOnItsSecondTableLeavesEveryTargetAsItWas() {
        invoices();
        insertDays(5);
        configure("""
                loads:
                  invoices: {%s}
                  copies: {%s, checks: {positive: select id from fact.copy where total < 0}}
                jobs: {nightly: {steps: [invoices, copies]}}
                """.formatted(LOAD, LOAD.replace("fact.invoice", "fact.copy")));
        run();
        List<String> before = warehouse.versions("fact.invoice");
        source.execute("update invoice set total = -1 where id = 2");

        assertThat(fails("reload", "nightly", "--from", "2024-01-01"))
                .contains("copies: the check 'positive' returned (2)");
        assertThat(warehouse.versions("fact.invoice")).isEqualTo(before);

        source.execute("update invoice set total = 0 where id = 2");
        tidemark("reload", "nightly", "--from", "2024-01-01");
        assertEqual();
        assertEqual("invoice", "fact.copy");
        assertThat(warehouse.rows("select xmin from fact.invoice where id = 2"))
                .isEqualTo(warehouse.rows("select xmin from fact.copy where id = 2"));
    }

    @Test
    void noReloadMakesTheNextRunSkipRows() {
        loadedDays(5);
        insert("(6, '2024-02-01Z', 1), (7, '2024-03-01Z', 1)");

        tidemark("reload", "invoices", "--from", "2024-01-01", "--before", "2024-01-03");
        tidemark("reload", "invoices", "--from", "2024-02-15", "--before", "2024-04-01");

        assertThat(mark()).isEqualTo("2024-01-05T12:00");
        run();
        assertEqual();
    }

    @Test
    void aReloadOfANewLoadIsItsInitialLoad() {
        invoices();
        insertDays(9);
        assertThat(tidemark("reload", "invoices", "--from", "2024-01-04", "--dry-run")
                        .out())
                .contains("insert 6");

        tidemark("reload", "invoices", "--from", "2024-01-04", "--before", "2024-01-06");
        assertThat(ids()).containsExactly("4", "5");

        run();
        assertThat(ids()).containsExactly("4", "5", "6", "7", "8", "9");
    }

    @Test
    void edgesAreReadInTheSourcesZone() {
        source.execute("create table invoice (id integer primary key, at timestamp)");
        write("tidemark.yaml", """
                zone: America/New_York
                warehouse: "%s"
                sources: {erp: {url: "%s", zone: UTC}}
                loads: {invoices: {%s}}
                """.formatted(warehouse.url(), source.url(), LOAD));
        insert("(1, '2024-01-01 14:59'), (2, '2024-01-01 15:00'), (3, '2024-01-01 16:00')");

        tidemark("reload", "invoices", "--from", "2024-01-01T10:00", "--before", "2024-01-01T11:00");

        assertThat(ids()).containsExactly("2");
    }

    @Test
    void badWindowsAreBadUsage() {
        invoices();

        assertThat(misused("reload", "invoices", "--from", "2024-02-01", "--before", "2024-02-01"))
                .contains("not before");
        assertThat(misused("reload", "invoices", "--from", "01/02/2024")).contains("is not a time");
        assertThat(misused("reload", "invoices")).contains("--from");
        assertThat(misused("reload", "invoices", "--run-id", "3")).contains("window load");
    }
}
