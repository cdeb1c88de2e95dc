package dev.tidemark.load.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class RestoreTest extends Receivables {
    private static final String FIRST = "(select * from snap.open_ar where tm_snapshot_date = '2024-09-01')";

    @Test
    void aFolderComesBackIntoAnEmptyWarehouseWithoutTheSource() throws IOException {
        nights("2024-09-01", "2024-09-02");
        source.execute("delete from receivable");
        tidemark("run", "open_ar");
        List<String> before = warehouse.content("snap.open_ar_postings");
        write("backups/notes.csv", "not,ours");
        write("backups/open_ar_eu_2024-09-01_20240901T020000.000000Z.csv", "nor,this");
        loseTheWarehouse();
        write(
                "tidemark.yaml",
                Files.readString(home.resolve("tidemark.yaml"))
                        .replace(source.url(), source.url().replace("?", "_gone?")));

        assertThat(tidemark("restore", "open_ar", "backups", "--dry-run").out()).contains("3 to restore");
        assertThat(warehouse.value("select to_regclass('snap.open_ar')")).isEqualTo("null");
        tidemark("restore", "open_ar", "backups");

        assertThat(warehouse.content("snap.open_ar_postings")).isEqualTo(before);
        assertThat(latest()).containsExactly("2024-09-01|3");
        assertThat(warehouse.count("pg_indexes where schemaname = 'snap'")).isEqualTo(1);
        List<String> versions = warehouse.versions("snap.open_ar");
        assertThat(tidemark("restore", "open_ar", "backups").out()).contains("0 to restore", "3 already there");
        assertThat(warehouse.versions("snap.open_ar")).isEqualTo(versions);
        tidemark("verify", "open_ar");
    }

    @Test
    void aTargetThatWasEmptiedOrDroppedComesBackThoughTheLedgerKnowsItsPostings() {
        nights("2024-09-01", "2024-09-02");
        List<String> before = warehouse.content("snap.open_ar_latest");

        for (String accident : List.of(
                "truncate snap.open_ar",
                "drop table snap.open_ar cascade",
                "alter table snap.open_ar rename to aside")) {
            warehouse.execute(accident);
            assertThat(status().get("incomplete").asText()).contains("tidemark restore open_ar " + backups);
            tidemark("restore", "open_ar", file("2024-09-02", ".csv").toString());
            assertThat(latest()).containsExactly("2024-09-02|3");
            tidemark("restore", "open_ar", file("2024-09-01", ".json").toString());
            assertThat(warehouse.content("snap.open_ar_latest")).isEqualTo(before);
            assertThat(status().get("state").asText()).isEqualTo("ok");
        }
    }

    @Test
    void theScheduleFiresBeforeTheRestoreOfALostWarehouse() {
        nights("2024-09-01", "2024-09-02");
        List<String> before = warehouse.content("snap.open_ar");
        loseTheWarehouse();

        nights("2024-10-01");
        assertThat(backedUpDates()).containsExactly("2024-09-01", "2024-09-02", "2024-10-01");
        assertThat(status().get("state").asText()).isEqualTo("incomplete");
        tidemark("restore", "open_ar", "backups");
        nights("2024-10-02");

        assertThat(warehouse.content("snap.open_ar")).containsAll(before);
        assertThat(warehouse.rows("select distinct tm_snapshot_date, tm_run_id from snap.open_ar_latest order by 1"))
                .containsExactly("2024-09-01|1", "2024-09-02|2", "2024-10-01|3", "2024-10-02|4");
        assertThat(backedUpDates()).containsExactly("2024-10-01", "2024-10-02");
    }

    @Test
    void aPostingWhoseRunIdWasTakenMeanwhileGetsANewOne() throws IOException {
        nights("2024-09-01", "2024-09-02");
        Files.move(backups, home.resolve("offsite"));
        loseTheWarehouse();
        source.execute("delete from receivable where invoice_id = 1");
        clock.set("2024-09-02T09:00:00Z");
        tidemark("run", "open_ar");

        assertThat(tidemark("restore", "open_ar", "offsite").err()).contains("becomes 3");
        tidemark("restore", "open_ar", "offsite");
        nights("2024-09-03");

        assertThat(
                        warehouse.rows(
                                "select tm_snapshot_date, tm_run_id, tm_is_latest, count(*) from snap.open_ar_postings group by 1, 2, 3 order by 1, 2"))
                .containsExactly("2024-09-01|3|t|3", "2024-09-02|1|t|2", "2024-09-02|2|f|3", "2024-09-03|4|t|2");
        assertThat(backedUpDates()).hasSize(4);
    }

    @Test
    void aBackupThatWasCutShortOrEditedIsRefusedByNameAndTheOthersComeBack() throws IOException {
        declare("backup: {folder: backups}");
        nights("2024-09-01", "2024-09-02", "2024-09-03", "2024-09-04", "2024-09-05", "2024-09-06");
        List<Path> bad = List.of(
                file("2024-09-01", ".csv"),
                file("2024-09-02", ".csv"),
                file("2024-09-03", ".json"),
                file("2024-09-04", ".csv"),
                file("2024-09-05", ".csv"));
        Files.write(bad.get(0), Files.readAllLines(bad.get(0)).subList(0, 3));
        Files.writeString(bad.get(1), Files.readString(bad.get(1)).replace("30.00", "31.00"));
        Files.writeString(bad.get(2), Files.readString(bad.get(2)).replace("(12,2)", "(12,0)"));
        Files.delete(file("2024-09-04", ".json"));
        Files.delete(bad.get(4));
        assertThat(fails("restore", "open_ar", bad.get(1).toString())).contains(bad.get(1) + " was edited");
        loseTheWarehouse();

        assertThat(fails("restore", "open_ar", "backups"))
                .contains(
                        bad.get(0) + " was cut short",
                        bad.get(1) + " was edited",
                        bad.get(2) + " was edited",
                        bad.get(3) + " has no manifest",
                        bad.get(4) + " is missing");

        assertThat(latest()).containsExactly("2024-09-06|3");
    }

    @Test
    void aPathWithNothingOfThisLoadsIsRefused() throws IOException {
        nights("2024-09-01");
        write("tidemark.yaml", Files.readString(home.resolve("tidemark.yaml")).replace("open_ar", "open"));

        assertThat(fails("restore", "open", "backups")).contains("It has backups of: open_ar.");
        assertThat(fails("restore", "open", file("2024-09-01", ".csv").toString()))
                .contains("a backup of the load 'open_ar'");
        assertThat(fails("restore", "open", "nowhere")).contains("there is no file or folder");
        assertThat(warehouse.value("select to_regclass('snap.open')")).isEqualTo("null");
    }

    @Test
    void backupsFromBeforeAndAfterAColumnWasAddedOrWidenedBothRestore() {
        nights("2024-09-01");
        source.execute("alter table receivable add due date default '2024-10-01', alter note type text");
        nights("2024-09-02");
        List<String> before =
                warehouse.content("(select invoice_id, note, amount, due, tm_posted_at from snap.open_ar_latest)");

        loseTheWarehouse();
        tidemark("restore", "open_ar", "backups");
        assertThat(warehouse.content("(select invoice_id, note, amount, due, tm_posted_at from snap.open_ar_latest)"))
                .isEqualTo(before);
        tidemark("verify", "open_ar");
    }

    @Test
    void aColumnThatTheSourceHasLostIsRestoredAndDoesNotStopTheNextCapture() {
        nights("2024-09-01");
        source.execute("alter table receivable drop note");

        for (boolean captureFirst : new boolean[] {false, true}) {
            loseTheWarehouse();
            if (captureFirst) {
                nights("2024-09-02");
            }
            tidemark("restore", "open_ar", file("2024-09-01", ".csv").toString());
            nights("2024-09-03");

            assertThat(warehouse.rows(
                            "select note from snap.open_ar_latest where note is not null order by invoice_id"))
                    .containsExactly("a", "=1+1");
        }
    }

    @Test
    void aValueThatTheTargetWouldRoundStopsTheRestore() {
        source.execute("update receivable set amount = 0.25");
        nights("2024-09-01");
        loseTheWarehouse();
        warehouse.execute("create schema snap; create table snap.open_ar (invoice_id bigint, amount numeric(12,1))");

        assertThat(fails("restore", "open_ar", "backups")).contains("'0.25' would become '0.3'");
        assertThat(warehouse.count("snap.open_ar")).isZero();
    }

    @Test
    void aSkippedPostingIsStillSkippedAfterTheWarehouseWasLost() {
        nights("2024-09-01");
        source.execute("delete from receivable where invoice_id > 1");
        tidemark("run", "open_ar");
        tidemark("skip", "open_ar", "--run-id", "2");
        loseTheWarehouse();

        tidemark("restore", "open_ar", "backups");
        assertThat(latest()).containsExactly("2024-09-01|3");

        tidemark("reload", "open_ar", "--run-id", "2");
        loseTheWarehouse();
        tidemark("restore", "open_ar", "backups");
        assertThat(latest()).containsExactly("2024-09-01|1");
    }

    @Test
    void verifyShowsTheRowsThatLeftTheirBackupAndRepairWritesOnlyThose() {
        nights("2024-09-01", "2024-09-02");
        List<String> before = warehouse.content(FIRST);
        warehouse.execute("update snap.open_ar set amount = amount where invoice_id = 1");
        assertThat(tidemark("verify", "open_ar").out()).contains("6 rows compared, equal");
        List<String> untouched = warehouse.versions("snap.open_ar where invoice_id = 1");
        warehouse.execute("""
                update snap.open_ar set amount = 5 where tm_run_id = 1 and invoice_id = 2;
                delete from snap.open_ar where tm_run_id = 1 and invoice_id = 3""");

        assertThat(attempt("verify", "open_ar").exits(1).out())
                .contains("2 missing", "1 extra", "posting 1 of 2024-09-01 differs", "(2, =1+1, -5.00) is missing");
        tidemark("verify", "open_ar", "--repair");

        assertThat(warehouse.content(FIRST)).isEqualTo(before);
        assertThat(warehouse.versions("snap.open_ar")).containsAll(untouched);
        tidemark("verify", "open_ar");
    }

    @Test
    void repairWritesADamagedOrMissingBackupAgain() throws IOException {
        nights("2024-09-01", "2024-09-02");
        Path first = file("2024-09-01", ".csv");
        String sound = Files.readString(first);
        Files.writeString(first, sound.replace("30.00", "31.00"));
        Files.delete(file("2024-09-02", ".csv"));
        Files.delete(file("2024-09-02", ".json"));

        assertThat(attempt("verify", "open_ar").exits(1).out()).contains(first + " was edited", "is missing");
        tidemark("verify", "open_ar", "--repair");

        assertThat(Files.readString(first)).isEqualTo(sound);
        assertThat(Files.readString(Path.of(first + ".damaged"))).contains("31.00");
        assertThat(backedUpDates()).hasSize(2);
        tidemark("verify", "open_ar");
    }

    @Test
    void postingsThatWerePurgedWithNoBackupLeftDifferUntilAResetForgetsThem() {
        nights("2024-09-01", "2024-10-01");
        warehouse.execute("delete from snap.open_ar where tm_snapshot_date = '2024-09-01'");

        assertThat(fails("verify", "open_ar", "--repair")).contains("had 3 rows and has 0", "tidemark reset open_ar");
        tidemark("reset", "open_ar");

        tidemark("verify", "open_ar");
        assertThat(latest()).containsExactly("2024-10-01|3");
    }
}
