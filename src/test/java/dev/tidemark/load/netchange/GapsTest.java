package dev.tidemark.load.netchange;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testing.Db;
import dev.tidemark.testing.TestServer;
import org.junit.jupiter.api.Test;

/** Whatever changes rows behind the triggers' back stops the run, and a refresh gets it going again. */
class GapsTest extends Ledger {
    private void stopsUntilRefreshed(String cause) {
        assertThat(fails("run", "ledger")).contains(cause, "tidemark refresh ledger");
        tidemark("refresh", "ledger");
        assertAgrees();
    }

    private void assertFollowsAgain() {
        source.execute("update ledger set amount = amount + 1");
        assertThat(run().err()).contains("queued key");
        assertAgrees();
    }

    @Test
    void aTruncateStopsTheRunAndItsRefreshNeedsConsent() {
        loaded(10);

        source.execute("truncate line");

        assertThat(fails("run", "ledger")).contains("public.line was truncated", "tidemark refresh ledger");
        assertThat(fails("refresh", "ledger")).contains("20 of 20 rows in ods.line", "--allow-shrink");
        assertThat(fails("refresh", "ledger", "--only", "ledger_id = 1")).contains("--allow-shrink");
        assertThat(fails("run", "ledger")).contains("truncated");
        assertThat(warehouse.count("ods.line")).isEqualTo(20);
        tidemark("refresh", "ledger", "--allow-shrink");
        assertFollowsAgain();
    }

    @Test
    void disabledTriggersAreNoticedEvenOnceTheyAreBack() {
        loaded(2);

        source.execute("alter table line disable trigger all; update line set amount = 9");
        assertThat(fails("run", "ledger")).contains("trigger on public.line", "capture install ledger");
        assertThat(fails("refresh", "ledger")).contains("capture install ledger");
        tidemark("capture", "install", "ledger");
        stopsUntilRefreshed("was disabled");

        String trigger = source.value("select min(tgname::text) from pg_trigger where tgrelid = 'line'::regclass");
        source.execute(
                "alter table line disable trigger %1$s; delete from line where amount = 9 and ledger_id = 1; alter table line enable always trigger %1$s"
                        .formatted(trigger));
        stopsUntilRefreshed("was disabled");
        assertFollowsAgain();
    }

    @Test
    void aRecreatedTableStopsTheRun() {
        loaded(2);

        source.execute("create table newer (" + LINE + "); insert into newer select * from line where amount = 0;"
                + " drop table line; alter table newer rename to line");

        assertThat(fails("run", "ledger")).contains("trigger on public.line is missing");
        tidemark("capture", "install", "ledger");
        stopsUntilRefreshed("made anew");
        assertFollowsAgain();
    }

    @Test
    void migrationsThatRewriteValuesStopTheRunAndHousekeepingDoesNot() {
        loaded(2);

        source.execute("vacuum full")
                .execute("cluster line using line_pkey")
                .execute("grant select on ledger to public");
        assertFollowsAgain();

        source.execute("alter table ledger alter amount type numeric using amount * 100");
        stopsUntilRefreshed("rewrote the rows of public.ledger");

        source.execute("alter table ledger drop amount, add amount numeric default 7");
        stopsUntilRefreshed("column amount of public.ledger was replaced");
    }

    @Test
    void aRenamedKeyDoesNotFailTheApplicationsWrites() {
        loaded(2);

        source.session().execute("alter table line rename ledger_id to parent; update line set amount = 9");
        source.execute("alter table line rename parent to ledger_id");

        stopsUntilRefreshed("its key could not be read");
    }

    @Test
    void aTruncatedQueueStopsTheRun() {
        loaded(2);

        source.execute("update ledger set amount = 9; truncate " + captureSchema() + ".queue");

        stopsUntilRefreshed("its queue was truncated");
    }

    @Test
    void partitionsAreFollowedAndTheirComingsAndGoingsNoticed() {
        source.execute("""
                create table ledger (%s) partition by range (ledger_id); create table line (%s);
                create table low partition of ledger for values from (0) to (3);
                create table high partition of ledger for values from (3) to (6);
                """.formatted(LEDGER, LINE));
        book(1, 4);
        declare("");
        installAndRun();

        source.execute(
                "set session_replication_role = replica; update low set amount = 9; reset session_replication_role");
        source.execute("update ledger set ledger_id = 5 where ledger_id = 1");
        run();
        assertAgrees();

        source.execute("truncate low");
        stopsUntilRefreshed("public.low was truncated");

        source.execute("create table later (" + LEDGER + "); insert into later values (7, '2020-07-07', 7);"
                + " alter table ledger attach partition later for values from (6) to (9)");
        stopsUntilRefreshed("public.later is new");
        assertFollowsAgain();

        source.execute("truncate later");
        stopsUntilRefreshed("public.later was truncated");

        source.execute("drop table high");
        stopsUntilRefreshed("public.high was detached or dropped");
    }

    @Test
    void aWarehouseThatWentBackInTimeStopsTheRun() {
        loaded(2);
        goesBackInTime(warehouse);
    }

    @Test
    void aSourceThatWentBackInTimeStopsTheRun() {
        loaded(2);
        goesBackInTime(source);
    }

    private void goesBackInTime(Db database) {
        String name = TestServer.databaseOf(database.url());
        String disconnect =
                "select pg_terminate_backend(pid, 30000) from pg_stat_activity where datname = '" + name + "'";
        try (Db admin = new Db(server.url("postgres"))) {
            database.close();
            admin.execute(disconnect).execute("create database %1$s_old template %1$s".formatted(name));
            assertFollowsAgain();
            database.close();
            admin.execute("drop database " + name + " (force)")
                    .execute("alter database %1$s_old rename to %1$s".formatted(name));
        }
        stopsUntilRefreshed("was restored");
        assertFollowsAgain();
    }
}
