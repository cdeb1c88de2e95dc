package dev.tidemark.load.window;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class AuditTest extends WindowScenario {
    private void runAnHourLater() {
        clock.advance(Duration.ofMinutes(61));
        run();
    }

    @Test
    void itBringsInBackdatedAndUnstampedChangesAndNeverDeletes() {
        invoices("timestamptz", "audit: true");
        insertDays(10);
        run();
        insert("(11, '2020-01-01Z', 1)");
        source.execute("update invoice set total = 0 where id = 2; delete from invoice where id = 3");

        run();

        assertThat(warehouse.rows("select id, total from fact.invoice where id in (2, 3, 11) order by 1"))
                .containsExactly("2|0", "3|3", "11|1");
        assertThat(events("window.late-rows")).singleElement().asString().contains("2 rows");
    }

    @Test
    void itRunsAtMostOnceAnHour() {
        invoices("timestamptz", "audit: true");
        insertDays(10);
        run();
        run();
        insert("(11, '2020-01-01Z', 1)");

        run();
        assertThat(ids()).doesNotContain("11");

        runAnHourLater();
        assertEqual();
    }

    @Test
    void aRollingPassReachesTheOlderRows() {
        invoices("timestamptz", "audit: true");
        source.execute("insert into invoice select n, timestamptz '2024-01-01Z' + n * interval '1 second', n"
                + " from generate_series(1, 250000) n; create index on invoice (at); analyze invoice");
        run();
        source.execute("update invoice set total = 0 where id in (5, 120000, 240000)");

        run();
        assertThat(warehouse.rows("select id from fact.invoice where total = 0 order by 1"))
                .containsExactly("5", "240000");

        runAnHourLater();
        assertThat(warehouse.count("fact.invoice where total = 0")).isEqualTo(3);
        assertThat(events("window.late-rows")).hasSize(2);
    }

    @Test
    void withoutAKeyItAddsWhatIsSurelyNewAndOtherwiseNamesTheReload() {
        invoices("timestamptz", "audit: true, write: append, key: []");
        insertDays(10);
        run();
        source.execute("delete from invoice where id = 1");
        insert("(11, '2024-01-04Z', 1)");
        run();
        assertThat(ids()).hasSize(11);

        source.execute("update invoice set total = 0 where id = 5");
        runAnHourLater();

        assertThat(ids()).hasSize(11);
        String advice = events("window.late-rows").get(1);
        tidemark(advice.substring(advice.indexOf("reload invoices")).split(" "));
        assertThat(warehouse.rows("select total from fact.invoice where id in (1, 5) order by id"))
                .containsExactly("1", "0");
    }
}
