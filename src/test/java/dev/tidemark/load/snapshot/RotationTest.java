package dev.tidemark.load.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.app.Main;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RotationTest extends Receivables {
    @Test
    void aBackupGoesOnceItWasPostedMoreThanKeepDaysTimes24HoursAgo() {
        nights("2024-09-01");
        clock.set("2024-09-04T01:55:00Z");
        tidemark("run", "open_ar");
        assertThat(backedUpDates()).containsExactly("2024-09-01", "2024-09-04");

        clock.set("2024-09-04T02:05:00Z");
        assertThat(tidemark("plan", "open_ar").out())
                .contains("a posting for 2024-09-04", "write 1 backup", "delete 1 old one");
        assertThat(files()).hasSize(4);
        tidemark("run", "open_ar");

        assertThat(backedUpDates()).containsExactly("2024-09-04", "2024-09-04");
        assertThat(files()).hasSize(4);
        assertThat(events("backup.deleted")).singleElement().asString().contains("open_ar_2024-09-01_");
        assertThat(latest()).hasSize(2);
        tidemark("verify", "open_ar");
    }

    @Test
    void aSettingChangesHowLongBackupsAreKept() {
        tidemark("setting", "set", "open_ar.keep_days", "10");
        nights("2024-09-01", "2024-09-09");

        assertThat(backedUpDates()).hasSize(2);
    }

    @Test
    void afterNinetyIdleDaysTheNewestBackupIsKept() {
        declare("jobs: {nightly: {steps: [open_ar]}}", BACKUP);
        nights("2024-09-01");
        source.execute("alter table receivable rename to gone");
        clock.set("2024-11-30T02:00:00Z");
        fails("run", "open_ar");
        assertThat(backedUpDates()).containsExactly("2024-09-01");

        // A resumed run rotates without a new posting, so that even its own is old by then.
        source.execute("alter table gone rename to receivable");
        declare("jobs: {nightly: {steps: [open_ar]}}", "backup: {folder: tidemark.yaml}");
        fails("run", "nightly");
        declare("jobs: {nightly: {steps: [open_ar]}}", BACKUP);
        clock.advance(Duration.ofDays(90));
        tidemark("run", "nightly", "--resume");

        assertThat(backedUpDates()).containsExactly("2024-11-30");
    }

    @Test
    void otherFilesAndTheBackupsOfOpenArEuAreUntouched() throws IOException {
        configure("""
                loads:
                  open_ar: {kind: snapshot, source: erp, table: receivable, target: snap.open_ar, %1$s}
                  open_ar_eu: {kind: snapshot, source: erp, table: receivable, target: snap.eu, %1$s}
                """.formatted(BACKUP));
        tidemark("run", "open_ar_eu");
        for (String name : List.of(
                "notes.txt", "open_ar_2020-01-01_old.csv", ".open_ar_eu_2024-09-01_20240901T020000.000000Z.csv.part")) {
            write("backups/" + name, "mine");
        }
        List<String> others = new ArrayList<>(files());
        nights("2024-09-01");
        others.add(Files.copy(file("2024-09-01", ".csv"), Path.of(file("2024-09-01", ".csv") + ".bak"))
                .getFileName()
                .toString());
        write("backups/.open_ar_2024-09-02_20240902T020000.000000Z.csv.part", "left by a killed run");

        nights("2024-12-01");

        assertThat(backedUpDates()).containsExactly("2024-12-01");
        assertThat(files()).containsAll(others).hasSize(others.size() + 2);
    }

    @Test
    void rotationGoesByTheTimePostedNotByFileTimes() throws IOException {
        nights("2024-09-01", "2024-09-03");
        for (String name : files()) {
            Instant time = name.contains("09-01") ? Instant.now() : Instant.EPOCH;
            Files.setLastModifiedTime(backups.resolve(name), FileTime.from(time));
        }
        tidemark("run", "open_ar", "--date", "2020-01-01");

        nights("2024-09-05");

        assertThat(backedUpDates()).containsExactly("2020-01-01", "2024-09-03", "2024-09-05");
    }

    @Test
    void aBackupStaysWhileTheTargetLacksAnyOfItsRows() {
        nights("2024-09-01", "2024-09-02");
        warehouse.execute("delete from snap.open_ar where tm_snapshot_date = '2024-09-01' and invoice_id = 2");

        nights("2024-10-01");

        assertThat(backedUpDates()).containsExactly("2024-09-01", "2024-10-01");
    }

    @Test
    void aRenamedLoadKeepsItsPostingsAndRotatesItsOldBackups() throws IOException {
        nights("2024-09-01");
        write("tidemark.yaml", Files.readString(home.resolve("tidemark.yaml")).replace("  open_ar:", "  ar:"));
        tidemark("verify", "ar");
        clock.set("2024-10-01T02:00:00Z");

        tidemark("run", "ar");

        assertThat(latest()).hasSize(2);
        assertThat(files()).hasSize(2).allMatch(name -> name.startsWith("ar_2024-10-01"));
    }

    @Test
    void anOwedBackupWhoseRowsWereDeletedDoesNotFailEveryLaterRun() {
        declare("");
        nights("2024-09-01");
        warehouse.execute("delete from snap.open_ar where invoice_id = 1");
        declare(BACKUP);
        clock.set("2024-09-02T02:00:00Z");

        assertThat(tidemark("run", "open_ar").err())
                .contains("posting 1 of 2024-09-01 cannot be backed up", "2 of the posting's 3 rows");

        assertThat(backedUpDates()).containsExactly("2024-09-02");
    }

    @Test
    void aSoundBackupThatTheLedgerDoesNotKnowIsNeverOverwritten() throws IOException {
        nights("2024-09-01");
        String sound = Files.readString(file("2024-09-01", ".csv"));
        warehouse.execute("update tidemark.posting set backup = null; update snap.open_ar set amount = 0");

        nights("2024-09-02");

        assertThat(Files.readString(file("2024-09-01", ".csv"))).isEqualTo(sound);
        assertThat(status().get("backlog").asInt()).isZero();
    }

    /** A limit on file size makes the kernel refuse a write halfway, as a full disk does, and any user may set one. */
    @Test
    void theDiskFillsDuringABackup() throws Exception {
        nights("2024-09-01");
        List<String> before = files();
        source.execute("insert into receivable select n, md5(n::text), n from generate_series(4, 20000) n");
        Process full = new ProcessBuilder(
                        "sh",
                        "-c",
                        "ulimit -f 600 && exec \"$@\"",
                        "sh",
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:-UsePerfData",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Main.class.getName(),
                        "run",
                        "open_ar",
                        "--config",
                        home.resolve("tidemark.yaml").toString())
                .redirectErrorStream(true)
                .start();
        String said = new String(full.getInputStream().readAllBytes(), UTF_8);

        assertThat(full.waitFor()).as(said).isEqualTo(1);
        assertThat(said).contains("the backup of posting 2", "could not be written", "The next run writes it");
        assertThat(files()).isEqualTo(before);
        clock.set(Instant.now().toString());
        assertThat(status().get("waiting").asText()).isEqualTo("1 backup");

        tidemark("run", "open_ar");

        assertThat(backedUpDates()).hasSize(2).doesNotContain("2024-09-01");
        assertThat(tidemark("verify", "open_ar").out()).contains("40,003 rows compared, equal");
    }

    /** The contract as a model: what each kind of night must leave in the folder. */
    @Test
    void ninetyNightsWithFailuresLeaveExactlyTheBackupsThatTheyShould() throws IOException {
        declare("backup: {folder: backups, keep_days: 7}");
        var random = new Random(90);
        List<LocalDate> posted = new ArrayList<>();
        List<LocalDate> owed = new ArrayList<>();
        List<LocalDate> kept = new ArrayList<>();
        Files.createDirectories(backups);
        for (int night = 0; night < 90; night++) {
            LocalDate date = LocalDate.parse("2024-09-01").plusDays(night);
            // Later each night, so that a backup of seven nights ago is always just over its time.
            clock.set(
                    Instant.parse(date + "T02:00:00Z").plusSeconds(300L * night).toString());
            int luck = night >= 30 && night < 42 ? 0 : night >= 60 && night < 69 ? 2 : random.nextInt(10);
            LocalDate expired = date.minusDays(7);
            if (luck == 0) {
                continue;
            } else if (luck == 2 || luck == 3) {
                Path away = Files.move(backups, home.resolve("unmounted"));
                Files.createFile(backups);
                fails("run", "open_ar");
                Files.delete(backups);
                Files.move(away, backups);
                posted.add(date);
                owed.add(date);
            } else {
                boolean sourceIsDown = luck == 1;
                if (sourceIsDown) {
                    source.execute("alter table receivable rename to gone");
                    fails("run", "open_ar");
                    source.execute("alter table gone rename to receivable");
                } else {
                    tidemark("run", "open_ar");
                    posted.add(date);
                    owed.add(date);
                    kept.removeIf(day -> !day.isAfter(expired));
                }
                owed.stream().filter(day -> day.isAfter(expired)).forEach(kept::add);
                owed.clear();
            }
            assertThat(backedUpDates())
                    .as("after %s", date)
                    .isEqualTo(kept.stream().map(String::valueOf).toList());
            assertThat(files()).hasSize(2 * kept.size());
        }
        assertThat(latest()).isEqualTo(posted.stream().map(date -> date + "|3").toList());
        assertThat(events("backup.deleted")).hasSize(events("backup.written").size() - kept.size());
        tidemark("verify", "open_ar");
    }
}
