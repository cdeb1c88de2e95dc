package dev.tidemark.load.window;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tidemark.testing.Db;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class OverrideTest extends WindowScenario {
    @BeforeEach
    void tenDays() {
        invoices();
        insertDays(10);
    }

    private List<String> states() {
        return warehouse.rows("select step, state from tidemark.overrides order by id");
    }

    private void jobOf(String steps) {
        configure("""
                loads:
                  invoices: {%s, audit: false}
                  copies: {%s, audit: false}
                jobs: {nightly: {steps: [%s], retries: 0}}
                """.formatted(LOAD, LOAD.replace("fact.invoice", "fact.copy"), steps));
    }

    @Test
    void anOverrideRunsAfterTheUsualWindowAndIsUsedUp() {
        run();
        source.execute("delete from invoice where id = 3");
        insert("(11, '2024-02-01Z', 1)");
        tidemark(
                "override", "set", "nightly", "--from", "2024-01-02", "--before", "2024-01-05", "--reason", "restored");
        assertThat(tidemark("plan", "nightly").out()).contains("override: reload [2024-01-02, 2024-01-05)");
        assertThat(tidemark("status").out()).contains("Waiting overrides");

        long id = run().json().get("id").asLong();

        assertEqual();
        assertThat(tidemark("override", "list").out())
                .contains("used (run " + id + ")", "restored", System.getProperty("user.name"));
        assertThat(events("override.set")).hasSize(1);
        assertThat(events("override.used")).hasSize(1);
        assertThat(rows(run(), "read")).isOne();
    }

    @Test
    void onlyRunsInPlaceOfTheUsualWindow() {
        run();
        source.execute("update invoice set total = 0 where id = 3");
        insert("(11, '2024-02-01Z', 1)");
        tidemark("override", "set", "nightly", "--from", "2024-01-03", "--before", "2024-01-04", "--only");

        assertThat(rows(run(), "read")).isOne();
        assertThat(ids()).doesNotContain("11");

        run();
        assertEqual();
    }

    @Test
    void aKeptOverrideAppliesUntilItIsCleared() {
        run();
        tidemark("override", "set", "nightly", "--from", "2024-01-01", "--keep");
        run();
        source.execute("update invoice set total = 0 where id = 3");
        run();
        assertEqual();

        assertThat(tidemark("override", "clear", "nightly").out()).contains("Cleared 1 override.");
        assertThat(rows(run(), "read")).isOne();
        assertThat(states()).containsExactly("invoices|cleared");
    }

    @Test
    void onANewLoadItIsTheInitialLoad() {
        tidemark("override", "set", "nightly", "--from", "2024-01-07", "--before", "2024-01-09");
        run();
        assertThat(ids()).containsExactly("7", "8");

        run();
        assertThat(ids()).containsExactly("7", "8", "9", "10");
    }

    @Test
    void noStepMeansEachWindowLoadAndANewOneReplacesTheOld() {
        jobOf("invoices, copies");
        tidemark("status");

        warehouse.execute(
                "select tidemark.set_override(job => 'nightly', from_time => '2024-01-09Z', before_time => null, step => null)");
        tidemark("override", "set", "nightly", "--step", "copies", "--from", "2024-01-10");
        run();

        assertThat(states()).containsExactly("invoices|used", "copies|replaced", "copies|used");
        assertThat(ids()).containsExactly("9", "10");
        assertThat(warehouse.rows("select id from fact.copy")).containsExactly("10");
    }

    @Test
    void itStillWaitsAfterARunThatFailedAndResumeUsesItUp() {
        jobOf("invoices, {sql: select 1 / count(*) from gate}");
        warehouse.execute("create table gate ()");
        tidemark("override", "set", "nightly", "--from", "2024-01-01");

        fails("run", "nightly");
        assertThat(states()).containsExactly("invoices|waiting");

        warehouse.execute("insert into gate default values");
        tidemark("run", "nightly", "--resume");
        assertThat(states()).containsExactly("invoices|used");
    }

    @Test
    void oneSetWhileTheJobRunsWaitsForTheNextRun() {
        jobOf("{sql: select pg_advisory_xact_lock(7)}, invoices");
        Db gate = warehouse.session().execute("select pg_advisory_lock(7)");
        Running running = start("run", "nightly");
        await().until(() ->
                warehouse.count("pg_stat_activity where datname = current_database() and wait_event = 'advisory'") > 0);

        tidemark("override", "set", "nightly", "--from", "2024-01-09");
        gate.close();
        running.await().exits(0);

        assertEqual();
        assertThat(states()).containsExactly("invoices|waiting");
    }

    @Test
    void runningTheLoadAloneLeavesTheJobsOverride() {
        tidemark("override", "set", "nightly", "--from", "2024-01-09");
        tidemark("run", "invoices");

        assertEqual();
        assertThat(states()).containsExactly("invoices|waiting");
    }

    @Test
    void itsOwnConsentLetsItShrink() {
        run();
        source.execute("delete from invoice");
        tidemark("override", "set", "nightly", "--from", "2024-01-01");
        assertThat(fails("run", "nightly")).contains("--allow-shrink");

        tidemark("override", "set", "nightly", "--from", "2024-01-01", "--allow-shrink");
        run();

        assertThat(ids()).isEmpty();
    }

    @Test
    void theCommandAndTheFunctionRefuseTheSameThings() {
        assertThat(misused("override", "set", "nightly", "--from", "2024-01-02", "--before", "2024-01-02"))
                .contains("is not before");
        assertThat(misused("override", "set", "nightlu", "--from", "2024-01-02"))
                .contains("unknown job", "nightly");
        assertThat(misused("override", "set", "nightly", "--step", "x", "--from", "2024-01-02"))
                .contains("unknown step", "invoices");

        assertThatThrownBy(
                        () -> warehouse.execute("select tidemark.set_override('nightly', '2024-01-02', '2024-01-02')"))
                .hasMessageContaining("is not before");
        assertThatThrownBy(() -> warehouse.execute("select tidemark.set_override('nightlu', '2024-01-02')"))
                .hasMessageContaining("unknown job");
        assertThatThrownBy(
                        () -> warehouse.execute("select tidemark.set_override('nightly', '2024-01-02', step => 'x')"))
                .hasMessageContaining("unknown step");
        assertThat(states()).isEmpty();
    }

    @Test
    void settingsAreCheckedListedAndCleared() {
        assertThat(misused("setting", "set", "invoices.lookbak", "1h")).contains("Did you mean 'invoices.lookback'?");
        assertThat(misused("setting", "set", "invoices.lookback", "soon")).contains("Write it like 15m.");
        assertThatThrownBy(() -> warehouse.execute("select tidemark.set_setting('invoices.batch_size', '0')"))
                .hasMessageContaining("not a value");

        tidemark("setting", "set", "invoices.batch_size", "4");
        assertThat(tidemark("setting", "list").out()).contains("invoices.batch_size  4");
        assertThat(run().json().at("/steps/0/batches").asInt()).isEqualTo(3);

        tidemark("setting", "clear", "invoices.batch_size");
        assertThat(warehouse.count("tidemark.settings")).isZero();
    }
}
