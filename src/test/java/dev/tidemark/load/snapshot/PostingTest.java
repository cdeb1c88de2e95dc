package dev.tidemark.load.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidemark.app.Main;
import dev.tidemark.config.YamlFile;
import dev.tidemark.database.Session;
import dev.tidemark.job.Inspector;
import dev.tidemark.job.Setup;
import dev.tidemark.testing.Db;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PostingTest extends Receivables {
    @Test
    void latestShowsExactlyTheLastPostingOfADateEvenIfItIsEmpty() {
        nights("2024-09-01", "2024-09-02");
        source.execute("delete from receivable where invoice_id > 1");
        tidemark("run", "open_ar");

        assertThat(latest()).containsExactly("2024-09-01|3", "2024-09-02|1");

        source.execute("delete from receivable");
        tidemark("run", "open_ar");

        assertThat(latest()).containsExactly("2024-09-01|3");
        assertThat(warehouse.rows(
                        "select tm_run_id, tm_is_latest, count(*) from snap.open_ar_postings group by 1, 2 order by 1"))
                .containsExactly("1|t|3", "2|f|3", "3|f|1");
        assertThat(events("snapshot.posted")).hasSize(4);
        assertThat(events("snapshot.shrank"))
                .hasSize(2)
                .first()
                .asString()
                .contains("1 row", "skip open_ar --run-id 3");
        assertThat(status().at("/figures/shrunken_dates")).hasToString("[\"2024-09-02\"]");
    }

    @Test
    void aPostingOfExactlyHalfHasNotShrunk() {
        source.execute("delete from receivable where invoice_id = 3");
        nights("2024-09-01");
        source.execute("delete from receivable where invoice_id = 2");
        nights("2024-09-02");

        assertThat(events("snapshot.shrank")).isEmpty();
    }

    @Test
    void theLastCaptureIsTheLatestAfterTheClockWasSetBack() {
        nights("2024-09-01");
        source.execute("delete from receivable where invoice_id = 1");
        clock.set("2024-09-01T01:00:00Z");
        tidemark("run", "open_ar");

        assertThat(latest()).containsExactly("2024-09-01|2");
    }

    @ParameterizedTest
    @CsvSource({"run, 2024-09-08", "capture, 2024-09-09"})
    void aJobThatStartsAt2358AndCapturesAt0003(String dating, String date) {
        declare("""
                zone: America/New_York
                jobs:
                  nightly: {steps: [{sql: "select pg_advisory_xact_lock(7)"}, open_ar]}""", "date: " + dating);
        Db gate = warehouse.session().execute("select pg_advisory_lock(7)");
        clock.set("2024-09-08T23:58:00-04:00");
        Running job = start("run", "nightly");
        await().atMost(Duration.ofMinutes(1))
                .until(() -> warehouse.count("pg_stat_activity where datname = current_database()"
                                + " and wait_event = 'advisory' and query like '%lock(7)%'")
                        > 0);
        clock.set("2024-09-09T00:03:00-04:00");
        gate.close();
        job.await().exits(0);

        assertThat(latest()).containsExactly(date + "|3");
        assertThat(warehouse.value("select distinct to_char(tm_posted_at, 'DD HH24:MI') from snap.open_ar"))
                .isEqualTo("09 04:03");
    }

    @Test
    void missedDatesAreLoggedOnceAndListedUntilOneIsTyped() {
        declare("date: capture");
        nights("2024-09-01", "2024-09-05", "2024-09-05");
        clock.set("2024-09-07T12:00:00Z");

        assertThat(events("snapshot.missed")).containsExactly("there is no posting for 2024-09-02 to 2024-09-04.");
        assertThat(tidemark("status").out()).contains("missed 4 dates: 2024-09-02 to 2024-09-04, 2024-09-06");

        tidemark("run", "open_ar", "--date", "2024-09-03");

        assertThat(latest()).containsExactly("2024-09-01|3", "2024-09-03|3", "2024-09-05|3");
        assertThat(status().at("/figures/missed_dates")).hasToString("[\"2024-09-02\",\"2024-09-04\",\"2024-09-06\"]");
        assertThat(events("snapshot.missed")).hasSize(1);
    }

    @Test
    void theCalendarTellsEachDatesState() {
        nights("2024-09-01", "2024-09-01", "2024-09-03");
        tidemark("skip", "open_ar", "--run-id", "3");
        source.execute("delete from receivable where invoice_id > 1");
        nights("2024-09-04");
        clock.set("2024-09-05T12:00:00Z");

        try (Setup setup =
                        Setup.read(new YamlFile(home.resolve("tidemark.yaml"), Map.of()), Main.parts(), clock, null);
                Session session = setup.open();
                var inspector = new Inspector(setup, session)) {
            var load = (SnapshotLoad) setup.load("open_ar");
            List<SnapshotDay> days = inspector.look(
                    load, run -> load.calendar(run, LocalDate.parse("2024-08-31"), LocalDate.parse("2024-09-05")));

            assertThat(days.stream()
                            .map(day -> day.state() + " " + day.postings() + " " + day.runId() + " " + day.rows()))
                    .containsExactly(
                            "NOT_DUE 0 null 0",
                            "POSTED 2 2 3",
                            "MISSED 0 null 0",
                            "SKIPPED 1 null 0",
                            "SHRANK 1 4 1",
                            "NOT_DUE 0 null 0");
        }
    }

    @Test
    void onlyTheLoadsDaysCanBeMissed() {
        declare("days: [mon, 15, last]");
        nights("2024-09-14", "2024-10-02");

        assertThat(events("snapshot.missed"))
                .containsExactly("there is no posting for 2024-09-15, 2024-09-16, 2024-09-23, 2024-09-30.");
    }

    @Test
    void aDayOnWhichNoScheduleRunsTheLoadIsNotMissed() {
        declare("""
                zone: Asia/Tokyo
                jobs:
                  weekdays: {schedule: "0 0 * * 1-5", steps: [{sql: select 1}], then: snapshots}
                  snapshots: {steps: [open_ar]}""", "");
        nights("2024-09-06", "2024-09-09", "2024-09-17");

        assertThat(events("snapshot.missed"))
                .containsExactly("there is no posting for 2024-09-10 to 2024-09-13, 2024-09-16.");
        assertThat(status().at("/figures/missed_dates")).hasSize(5);
    }

    @Test
    void skipTakesAPostingOutOfLatestAndReloadBringsItBack() {
        nights("2024-09-01");
        source.execute("delete from receivable where invoice_id > 1");
        tidemark("run", "open_ar");

        tidemark("skip", "open_ar", "--run-id", "2");
        assertThat(latest()).containsExactly("2024-09-01|3");
        assertThat(warehouse.count("snap.open_ar_postings")).isEqualTo(4);
        assertThat(status().at("/figures/shrunken_dates")).isEmpty();

        tidemark("skip", "open_ar", "--run-id", "1");
        assertThat(latest()).isEmpty();
        assertThat(status().at("/figures/skipped_dates")).hasToString("[\"2024-09-01\"]");

        tidemark("reload", "open_ar", "--run-id", "2", "--dry-run");
        assertThat(latest()).isEmpty();
        tidemark("reload", "open_ar", "--run-id", "2");
        assertThat(latest()).containsExactly("2024-09-01|1");
        assertThat(fails("skip", "open_ar", "--run-id", "9")).contains("no posting with the run ID 9");
    }

    @Test
    void aResumedRunDoesNotPostAgain() {
        declare("jobs: {nightly: {steps: [open_ar]}}", BACKUP);
        write("backups", "a file where the folder should be");
        assertThat(fails("run", "nightly")).contains("could not be written", "is in the way");
        assertThat(backups.toFile().delete()).isTrue();

        tidemark("run", "nightly", "--resume");

        assertThat(warehouse.count("snap.open_ar")).isEqualTo(3);
        assertThat(backedUpDates()).containsExactly("2024-09-01");
    }

    @Test
    void aStepThatLosesItsConnectionAfterTheCaptureIsRetriedWithoutPostingAgain() {
        declare("jobs: {nightly: {steps: [open_ar]}}", BACKUP);
        tidemark("status");
        warehouse.execute("""
                create sequence public.tries;
                create function die_once() returns trigger language plpgsql as $$
                begin perform pg_terminate_backend(pg_backend_pid()) where nextval('public.tries') = 1; return new; end $$;
                create trigger die before update on tidemark.posting for each row execute function die_once()""");

        assertThat(tidemark("run", "nightly").err()).contains("Trying again", "already captured posting 1");

        assertThat(warehouse.count("snap.open_ar")).isEqualTo(3);
        assertThat(files()).hasSize(2);
        assertThat(events("backup.written")).hasSize(1);
    }

    @Test
    void theViewsFollowAnAddedAndAWidenedColumnAndKeepTheirGrants() {
        nights("2024-09-01");
        warehouse.execute("grant select on snap.open_ar_latest to public");
        source.execute("alter table receivable add due date default '2024-10-01', alter note type varchar(80)");
        nights("2024-09-02");

        assertThat(warehouse.rows(
                        "select tm_snapshot_date, due from snap.open_ar_latest where invoice_id = 1 order by 1"))
                .containsExactly("2024-09-01|null", "2024-09-02|2024-10-01");
        assertThat(warehouse.count("snap.open_ar_postings where tm_is_latest and due is not null"))
                .isEqualTo(3);
        assertThat(warehouse.value("select has_table_privilege('public', 'snap.open_ar_latest', 'select')"))
                .isEqualTo("t");
        assertThat(status().get("state").asText()).isEqualTo("ok");
        tidemark("verify", "open_ar");
    }

    @Test
    void aWarehouseTableWithTagsOfItsOwnCanBeTheSource() {
        warehouse.execute("create table stage as select 7 as \"User ID\", 99::bigint as tm_run_id");
        configure("loads: {open_ar: {kind: snapshot, table: stage, target: snap.open_ar}}");
        nights("2024-09-01");

        assertThat(warehouse.rows("select \"User ID\", tm_run_id from snap.open_ar_latest"))
                .containsExactly("7|1");
    }

    @Test
    void aReportOnOneDateAmongThreeYearsReadsOnlyThatDate() {
        nights("2024-09-01");
        warehouse.execute("""
                insert into tidemark.delivery (target, run_id, row_count, delivered_at)
                select 'snap.open_ar', 10 + n, 50, now() from generate_series(1, 1095) n;
                insert into tidemark.posting (target, run_id, row_run_id, snapshot_date, posted_at)
                select 'snap.open_ar', 10 + n, 10 + n, date '2024-09-01' - n, date '2024-09-01' - n from generate_series(1, 1095) n;
                insert into snap.open_ar
                select i, 'x', 1, snapshot_date, posted_at, run_id from tidemark.posting, generate_series(1, 50) i where run_id > 1;
                analyze snap.open_ar, tidemark.posting, tidemark.delivery""");

        for (String view : new String[] {"snap.open_ar_latest", "snap.open_ar_postings"}) {
            String report = view + " where tm_snapshot_date = '2023-03-01'";
            assertThat(warehouse.count(report)).isEqualTo(50);
            assertThat(String.join("\n", warehouse.rows("explain select * from " + report)))
                    .doesNotContain("Seq Scan on open_ar");
        }
        assertThat(String.join("\n", warehouse.rows("explain select max(tm_snapshot_date) from snap.open_ar_latest")))
                .contains("Scan Backward");
    }

    @Test
    void checkNamesAFolderThatCannotBeWrittenAndAdvisesABackup() {
        write("backups", "a file where the folder should be");
        assertThat(attempt("check").exits(1).out()).contains("backups is not a folder");

        declare("");
        assertThat(tidemark("check").out()).contains("these have no backup");
    }

    @Test
    void badSettingsAreRefusedWithTheirPlace() {
        declare("backup: {folder: backups, keep_day: 3}");
        assertThat(misused("run", "open_ar")).contains("tidemark.yaml:", "keep_days");
        declare("days: [monday]");
        assertThat(misused("run", "open_ar")).contains("'mon'");
        declare("tm_columns: {tm_snapshot_date: a, tm_posted_at: a}");
        assertThat(misused("run", "open_ar")).contains("one column cannot play two parts");
    }
}
