package dev.tidemark.load.netchange;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tidemark.testing.Db;
import dev.tidemark.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Installing a capture, and what it does to the application. */
class CaptureTest extends Ledger {
    @Test
    void aRunWithoutCaptureSaysHowToInstallIt() {
        createTables();
        declare("");

        assertThat(fails("run", "ledger")).contains("tidemark capture install ledger");
        assertThat(warehouse.value("select to_regclass('ods.ledger')")).isEqualTo("null");
    }

    @Test
    void thePrintedScriptAndInstallDoTheSameAndAreSafeToRepeat() {
        createTables();
        book(1, 2);
        declare("");
        String script = tidemark("capture", "sql", "ledger").out();
        assertThat(source.count("pg_trigger")).isZero();

        source.execute(script);
        run();
        source.execute("update ledger set amount = 5").execute(script);
        assertThat(tidemark("capture", "install", "ledger").out()).contains("already installed");

        assertThat(run().err()).contains("2 queued keys");
        assertAgrees();
    }

    @Test
    void removeLeavesNothingInTheSourceAndTheGapIsNoticed() {
        loaded(2);

        tidemark("capture", "remove", "ledger");
        tidemark("capture", "remove", "ledger");

        assertThat(source.count("pg_trigger") + source.count("pg_namespace where nspname like 'tidemark%'"))
                .isZero();
        source.execute("update ledger set amount = 5");
        tidemark("capture", "install", "ledger");
        assertThat(fails("run", "ledger")).contains("tidemark refresh ledger");
    }

    @Test
    void theApplicationWritesWhileInstallWaitsForALongTransaction() {
        createTables();
        declare("");
        Db slow = source.session().execute("begin; insert into line values (1, 1, 1)");
        Running install = start("capture", "install", "ledger");
        await().pollInterval(Duration.ofMillis(5))
                .atMost(Duration.ofMinutes(1))
                .until(() ->
                        source.count("pg_stat_activity where datname = current_database() and wait_event = 'relation'")
                                > 0);

        source.execute("set lock_timeout = '5s'");
        book(1, 2);
        slow.execute("insert into ledger values (9, '2020-09-09', 9); commit");

        install.await().exits(0);
        run();
        assertAgrees();
    }

    @Test
    void aRoleWithNoRightsOnTheQueueStillWritesAndAddsPartitions() {
        String role = "app_" + TestServer.databaseOf(source.url());
        source.execute("create role %1$s; grant create on schema public to %1$s".formatted(role));
        Db app = source.session()
                .execute("set role " + role + "; create table ledger (" + LEDGER + ") partition by range (ledger_id);"
                        + " create table line (" + LINE + ")");
        declare("");
        installAndRun();

        app.execute("create table ledger_1 partition of ledger default");
        run();
        app.execute("insert into ledger values (1, '2020-02-02', 1); insert into line values (1, 1, 1)");
        run();

        assertThat(warehouse.count("ods.line")).isOne();
        assertThatThrownBy(() -> app.count(captureSchema() + ".queue")).hasMessageContaining("permission denied");
    }

    @Test
    void runsNeedOnlySelectAndWhatTheScriptGrants() throws IOException {
        createTables();
        book(1, 2);
        String role = "etl_" + TestServer.databaseOf(source.url());
        source.execute("create role %1$s login password 'pw'; grant select on ledger, line to %1$s".formatted(role));
        declare("");
        String asRole = TestServer.as(source.url(), role, "pw");
        write("tidemark.yaml", Files.readString(home.resolve("tidemark.yaml")).replace(source.url(), asRole));

        assertThat(fails("capture", "install", "ledger")).contains("permission denied", "tidemark capture sql ledger");
        source.execute(tidemark("capture", "sql", "ledger").out());
        installAndRun();
        source.execute("update line set amount = 5");
        run();

        assertAgrees();
    }

    @Test
    void aWritersSearchPathDoesNotReachTheTriggerFunction() {
        loaded(2);
        source.execute("""
                create schema own;
                create function own.same(bigint, bigint) returns boolean language sql as 'select true';
                create operator own.= (leftarg = bigint, rightarg = bigint, function = own.same);
                create function own.now() returns timestamptz language sql as 'select (1 / 0)::text::timestamptz';
                create domain own.int8 as text check (false);
                create domain own.oid as text check (false);
                create temp table queue (key_1 bigint, unkeyed oid);
                """);

        source.session()
                .execute(
                        "set search_path = pg_temp, own, pg_catalog, public; update ledger set ledger_id = 9 where amount < 2");
        source.session().execute("reset search_path");
        run();

        assertAgrees();
        assertThat(source.count("pg_temp.queue")).isZero();
    }

    @Test
    void theQueueCannotBeDroppedFromUnderTheTriggers() {
        loaded(1);
        String queue = captureSchema() + ".queue";

        assertThatThrownBy(() -> source.execute("drop table " + queue)).hasMessageContaining("depend");
        source.execute("drop table " + queue + " cascade");
        book(2, 2);

        assertThat(fails("run", "ledger")).contains("capture install ledger", "refresh ledger");
    }

    @Test
    void twoLoadsAndTwoWarehousesEachGetEveryChange() throws IOException {
        createTables();
        book(1, 2);
        declare("");
        String again = "  again: {kind: net-change, source: erp, table: ledger, exports: [{target: ods.again}]}\n";
        String first = Files.readString(home.resolve("tidemark.yaml")).replace("loads:\n", "loads:\n" + again);
        write("tidemark.yaml", first);
        try (Db other = new Db(server.newDatabase())) {
            write("other.yaml", first.replace(warehouse.url(), other.url()));
            List<List<String>> takers = List.of(
                    List.of("ledger", "tidemark.yaml"),
                    List.of("again", "tidemark.yaml"),
                    List.of("ledger", "other.yaml"));
            for (List<String> taker : takers) {
                tidemark("capture", "install", taker.get(0), "--config", taker.get(1));
                tidemark("run", taker.get(0), "--config", taker.get(1));
            }

            source.execute("update ledger set amount = 5");
            takers.forEach(taker -> tidemark("run", taker.get(0), "--config", taker.get(1)));

            assertAgrees();
            assertEqual("ledger", "ods.again");
            assertThat(other.content("ods.ledger")).isEqualTo(source.content("ledger"));
        }
    }
}
