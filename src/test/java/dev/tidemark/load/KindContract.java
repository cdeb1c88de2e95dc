package dev.tidemark.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidemark.testing.Db;
import dev.tidemark.testing.Scenario;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * The promises that every kind keeps. A subclass declares the load {@code items}, which fills {@code dw.item}, and
 * says how rows reach it. Rows come in numbered deliveries of two, each of which should make one batch.
 */
public abstract class KindContract extends Scenario {
    protected static final String COLUMNS = """
            id integer primary key, delivery integer, stamp timestamptz, amount numeric, note text, tags text[],
            doc json, bytes bytea, ratio double precision, local timestamp, span interval""";
    protected static final String NAMES = "id, delivery, stamp, amount, note, tags, doc, bytes, ratio, local, span";

    /** The lines of the load after its name, without indentation: all but {@code checks}. */
    protected abstract String load();

    /** Makes what the load reads, once the configuration is written. */
    protected void createSource() {
        source.execute("create table item (" + COLUMNS + ")");
    }

    /** Hands over one delivery: the rows of this query, which has {@link #COLUMNS} and runs in any database. */
    protected void deliver(int delivery, String query) {
        source.execute("insert into item " + query);
    }

    /** Runs the load over five deliveries. A kind whose run is always one batch overrides this with five runs. */
    protected Result runFiveBatches() {
        deliverUpTo(5);
        return attempt("run", "items");
    }

    /** Finishes what {@link #runFiveBatches} left. */
    protected void runTheRest() {
        tidemark("run", "items");
    }

    /** Where readers see each row once. */
    protected String current() {
        return "dw.item";
    }

    /** Whether a run with nothing new leaves the target's very rows alone. A snapshot posts them again. */
    protected boolean idleRunWritesNothing() {
        return true;
    }

    private int delivered;

    protected void deliverUpTo(int last) {
        while (delivered < last) {
            delivered++;
            deliver(delivered, rows(delivered, delivered));
        }
    }

    private static String rows(int first, int last) {
        return """
                select (d * 2 + n)::integer as id, d as delivery,
                    timestamptz '2024-03-31 00:30:00.000001Z' + d * interval '1 day' as stamp,
                    (array[1.0, 1.00, -5.25, 12345678901234567890123456789012345678, null])[(d + n) %% 5 + 1] as amount,
                    (array[null, '', ' a ', E'line\\r\\n"two", \\\\.', 'größe 😀', '=1+1'])[(d * 2 + n) %% 6 + 1] as note,
                    array['a,b', null, ''] as tags, '{"b": 1.50,  "a": [1]}'::json as doc, '\\x00ff'::bytea as bytes,
                    0.1::float8 + 0.2 as ratio, timestamp '2024-03-31 02:30' as local, interval '1 mon -2 days 3 sec' as span
                from generate_series(%d, %d) d, generate_series(0, 1) n""".formatted(first, last);
    }

    private void configureWith(String extra) {
        configure("zone: Europe/Berlin\nloads:\n  items:\n" + (load().strip() + "\n" + extra).indent(4));
    }

    private void assertHolds(int deliveries) {
        assertThat(warehouse.content("(select " + NAMES + " from " + current() + ")"))
                .isEqualTo(warehouse.content("(" + rows(1, deliveries) + ")"));
    }

    @BeforeEach
    void declare() {
        configureWith("");
        createSource();
    }

    @Test
    void valuesArriveExactly() {
        deliverUpTo(5);
        tidemark("run", "items");

        assertHolds(5);
        tidemark("verify", "items");
        assertThat(tidemark("status", "--json").json().at("/loads/0/state").asText())
                .isEqualTo("ok");
    }

    @Test
    void aSecondRunChangesNothing() {
        deliverUpTo(3);
        tidemark("run", "items");
        List<String> before = warehouse.versions("dw.item");

        tidemark("run", "items");

        assertHolds(3);
        assertThat(warehouse.versions("dw.item")).containsAll(before);
        assertThat(warehouse.count("dw.item")).isEqualTo(idleRunWritesNothing() ? 6 : 12);
    }

    @Test
    void aFailureInBatchThreeKeepsTwoAndResumes() {
        configureWith("checks:\n  only two: select 1 from " + current() + " having count(*) > 4");

        assertThat(runFiveBatches().exits(1).err()).contains("items: ", "the check 'only two'");

        assertThat(warehouse.count(current())).isEqualTo(4);
        assertThat(events("check.failed")).isNotEmpty();
        List<String> kept = warehouse.versions("dw.item");

        configureWith("");
        runTheRest();

        assertHolds(5);
        assertThat(warehouse.versions("dw.item")).containsAll(kept);
    }

    @Test
    void twoRunsAtOnceGiveOneResult() {
        deliverUpTo(2);
        Db gate = holdAtTheCheck();
        Running first = start("run", "items");
        awaitAtTheCheck();
        Running second = start("run", "items");
        await().atMost(Duration.ofMinutes(1))
                .until(() -> second.said().toString().contains("waiting for tidemark run"));

        gate.close();
        first.await().exits(0);
        second.await().exits(0);

        assertHolds(2);
    }

    @Test
    void readersNeitherSeeNorWaitForAHalfDoneBatch() {
        deliverUpTo(1);
        Db gate = holdAtTheCheck();
        Running run = start("run", "items");
        awaitAtTheCheck();

        assertThat(warehouse.execute("set lock_timeout = '5s'").count("dw.item"))
                .isZero();

        gate.close();
        run.await().exits(0);
        assertHolds(1);
    }

    @Test
    void aLostConnectionLeavesNothingToClearByHand() {
        deliverUpTo(3);
        Db gate = holdAtTheCheck();
        Running run = start("run", "items");
        awaitAtTheCheck();

        warehouse.execute("select pg_terminate_backend(pid) from pg_stat_activity"
                + " where datname = current_database() and application_name like 'tidemark%'");
        run.await().exits(1);
        gate.close();
        tidemark("run", "items");

        assertHolds(3);
    }

    @Test
    void planChangesNothing() {
        deliverUpTo(2);

        assertThat(tidemark("plan", "items").out()).startsWith("items\n").doesNotContain("nothing to do");

        assertThat(warehouse.value("select to_regclass('dw.item')")).isEqualTo("null");
        tidemark("run", "items");
        assertHolds(2);
    }

    @Test
    void aResetDoublesNoRow() {
        deliverUpTo(3);
        tidemark("run", "items");

        tidemark("reset", "items");
        tidemark("run", "items");

        assertHolds(3);
    }

    /** Makes every batch wait just before its commit, until the session that this gives is closed. */
    private Db holdAtTheCheck() {
        configureWith("checks:\n  gate: select 1 where pg_advisory_xact_lock_shared(7)::text = 'never'");
        return warehouse.session().execute("select pg_advisory_lock(7)");
    }

    private void awaitAtTheCheck() {
        await().atMost(Duration.ofMinutes(1))
                .until(() -> warehouse.count("pg_stat_activity where datname = current_database()"
                                + " and wait_event = 'advisory' and query like '%xact_lock_shared(7)%'")
                        > 0);
    }
}
