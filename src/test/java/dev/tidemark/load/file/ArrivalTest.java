package dev.tidemark.load.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidemark.testing.Db;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

/** Which files are taken, when, and under which run ID. */
class ArrivalTest extends FileScenario {
    private static final String ANN = "id,name\n1,Ann\n";
    private static final String BO = "id,name\n1,Bo\n";

    @Test
    void filesThatMatchLoadByNameAndMoveToDone() throws IOException {
        drop("b.CSV", BO);
        drop("a.csv", ANN);
        try (OutputStream gzip = new GZIPOutputStream(Files.newOutputStream(inbox.resolve("c.csv.gz")))) {
            gzip.write("id,name\n3,Cy\n".getBytes(UTF_8));
        }
        age(inbox.resolve("c.csv.gz"));
        for (String other : List.of("notes.txt", ".part.csv", "~$a.csv", "old/d.csv")) {
            drop(other, ANN);
        }

        run();

        assertThat(people()).containsExactly("1 1 Ann", "2 1 Bo", "3 3 Cy");
        assertThat(warehouse.rows("select tm_file from stage.person order by tm_run_id"))
                .containsExactly("a.csv", "b.CSV", "c.csv.gz");
        assertThat(files())
                .containsExactly(
                        ".part.csv", "done/a.csv", "done/b.CSV", "done/c.csv.gz", "notes.txt", "old/d.csv", "~$a.csv");
        assertThat(events("file.loaded")).hasSize(3);
    }

    @Test
    void theCatalogueIsAskedNoMoreForFourFilesThanForTwoThoughAColumnIsIgnored() throws IOException {
        warehouse.execute(
                "create schema stage; create table stage.person (id integer, tm_run_id bigint, tm_file text)");
        drop("a.csv", ANN);
        run();
        drop("b.csv", ANN);
        drop("c.csv", ANN);
        long forTwo = catalogueQueries();
        for (String name : List.of("d.csv", "e.csv", "f.csv", "g.csv")) {
            drop(name, ANN);
        }

        assertThat(catalogueQueries()).isPositive().isEqualTo(forTwo);
        assertThat(warehouse.count("stage.person")).isEqualTo(7);
    }

    private long catalogueQueries() {
        return tidemark("run", "people", "--show-sql")
                .err()
                .lines()
                .filter(line -> line.contains("to_regclass"))
                .count();
    }

    @Test
    void aFileWhoseNameGivesASkippedRunIdStaysInTheFolder() throws IOException {
        declare("run_id_pattern: '(\\d+)'");
        tidemark("skip", "people", "--run-id", "2");
        for (String name : List.of("1.csv", "2.csv", "3.csv")) {
            drop(name, ANN);
        }

        assertThat(run().err()).contains("2.csv stays where it is");
        assertThat(people()).containsExactly("1 1 Ann", "3 1 Ann");
    }

    @Test
    void aPlaceThatWasClearedInDoneGoesToTheNextFileOfThatName() throws IOException {
        drop("p.csv", ANN);
        run();
        Files.delete(inbox.resolve("done/p.csv"));
        drop("p.csv", ANN + "2,Bo\n");
        run();
        run();

        assertThat(people()).containsExactly("1 1 Ann", "2 1 Ann", "2 2 Bo");
    }

    @Test
    void aNameIsOnlyEverText() throws IOException {
        List<String> names =
                List.of("${body} {{x}} $simple{a}.csv", "a\\b'c\t.csv", "q?x=1&y=%20#+.csv", "x".repeat(250) + ".csv");
        for (String name : names) {
            drop(name, ANN);
        }
        run();
        assertThat(warehouse.rows("select tm_file from stage.person order by tm_run_id"))
                .isEqualTo(names);
        assertThat(files()).hasSize(4).allMatch(file -> file.matches("done/[^/]+"));
        assertThat(tidemark("verify", "people").out())
                .contains("4 rows compared")
                .doesNotContain("only counted");
    }

    @Test
    void aNameThatIsNotTextHoldsUpNoOtherFile() throws Exception {
        drop("b.csv", BO);
        new ProcessBuilder("sh", "-c", "cp -p b.csv \"$(printf 'a\\344.csv')\"")
                .directory(inbox.toFile())
                .start()
                .waitFor();
        assertThat(fails("run", "people")).contains("its name is not UTF-8");
        assertThat(people()).containsExactly("1 1 Bo");
    }

    @Test
    void aThenBThenAUnderOneNameAreThreeRunIds() throws IOException {
        for (String text : List.of(ANN, BO, ANN)) {
            drop("p.csv", text);
            run();
        }
        assertThat(people()).containsExactly("1 1 Ann", "2 1 Bo", "3 1 Ann");
        assertThat(files()).containsExactly("done/p.csv", "done/p~2.csv", "done/p~3.csv");
    }

    @Test
    void theSameNameAndBytesAgainAreADuplicateEvenForARenamedLoad() throws IOException {
        drop("p.csv", ANN);
        run();
        configure("loads:\n  persons: {kind: file, folder: inbox, target: stage.person}");
        drop("p.csv", ANN);
        drop("q.csv", ANN);

        assertThat(tidemark("plan", "persons").out()).contains("p.csv, run ID 1 (a duplicate)");
        tidemark("run", "persons");

        assertThat(people()).containsExactly("1 1 Ann", "2 1 Ann");
        assertThat(events("file.duplicate")).singleElement().asString().contains("p.csv");
        assertThat(files()).containsExactly("done/p.csv", "done/q.csv");
    }

    @Test
    void aDeathBetweenTheCommitAndTheMoveLoadsTheFileOnce() throws IOException {
        drop("p.csv", ANN);
        drop("q.csv", BO);
        run();
        Files.move(inbox.resolve("done/p.csv"), inbox.resolve("p.csv"));
        Files.move(inbox.resolve("done/q.csv"), inbox.resolve("q.csv"));
        warehouse.execute("update tidemark.file set moved = false");
        append("q.csv", "2,Cy\n");

        run();

        assertThat(people()).containsExactly("1 1 Ann", "2 1 Bo", "2 2 Cy");
        assertThat(files()).containsExactly("done/p.csv", "done/q.csv");
        assertThat(events("file.duplicate")).isEmpty();
    }

    @Test
    void whatAStalledWriterAddsIsLoadedUnderTheSameRunId() throws IOException {
        Path file = drop("p.csv", "");
        try (OutputStream writer = Files.newOutputStream(file)) {
            writer.write("id,name\n1,Ann\n2,B".getBytes(UTF_8));
            age(file);
            run();
            String revision = warehouse.value("select revision from tidemark.delivery");

            writer.write("o\n3,\"C".getBytes(UTF_8));
            age(inbox.resolve("done/p.csv"));
            assertThat(fails("run", "people")).contains("line 4", "never closes");
            assertThat(people()).containsExactly("1 1 Ann", "1 2 B");
            assertThat(note("p.csv")).contains("The rows that run ID 1 had are as they were");

            writer.write("y\"\n".getBytes(UTF_8));
            age(inbox.resolve("failed/p.csv"));
            run();
            assertThat(warehouse.value("select revision from tidemark.delivery"))
                    .isNotEqualTo(revision);
        }
        assertThat(people()).containsExactly("1 1 Ann", "1 2 Bo", "1 3 Cy");
        assertThat(files()).containsExactly("done/p.csv");
    }

    @Test
    void aDuplicateWhoseWriterHadOnlyStalledLosesNothing() throws IOException {
        drop("p.csv", ANN);
        run();
        Path file = drop("p.csv", "");
        try (OutputStream writer = Files.newOutputStream(file)) {
            writer.write(ANN.getBytes(UTF_8));
            age(file);
            run();
            writer.write("2,Bo\n".getBytes(UTF_8));
        }
        age(inbox.resolve("done/p.csv"));
        run();
        assertThat(people()).containsExactly("1 1 Ann", "1 2 Bo");
    }

    @Test
    void aFileThatIsReplacedDuringItsBatchStaysForTheNextRun() throws IOException {
        declare("checks: {gate: \"select 1 where pg_advisory_xact_lock_shared(7)::text = 'never'\"}");
        drop("p.csv", ANN);
        Running first;
        try (Db gate = warehouse.session()) {
            gate.execute("select pg_advisory_lock(7)");
            first = start("run", "people");
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> warehouse.count(
                                    "pg_stat_activity where datname = current_database() and wait_event = 'advisory'")
                            > 0);
            Files.delete(inbox.resolve("p.csv"));
            drop("p.csv", BO);
        }
        first.await().exits(0);
        run();
        assertThat(people()).containsExactly("1 1 Ann", "2 1 Bo");
    }

    @Test
    void aRunWaitsForAFileToSettleEvenIfItsClockIsAhead() throws IOException {
        declare("settle: 1s");
        Files.setLastModifiedTime(
                drop("p.csv", ANN), FileTime.from(Instant.now().plusSeconds(3600)));
        Running run = start("run", "people");
        await().atMost(Duration.ofMinutes(1))
                .pollInterval(Duration.ofMillis(5))
                .until(() -> run.said().toString().contains("waiting for 1 file"));
        Files.writeString(inbox.resolve("p.csv"), "2,Bo\n", StandardOpenOption.APPEND);
        run.await().exits(0);
        assertThat(people()).containsExactly("1 1 Ann", "1 2 Bo");
    }

    @Test
    void withADoneFileOnlyThatCounts() throws IOException {
        declare("settle: 1h\npattern: '*'\ndone_file: '${file:name.noext}.ok'");
        drop("old.csv", BO);
        write("inbox/p.csv", ANN);
        write("inbox/p.ok", "");

        assertThat(run().err()).contains("old.csv waits for old.ok");

        assertThat(people()).containsExactly("1 1 Ann");
        assertThat(files()).containsExactly("done/p.csv", "old.csv");
    }

    @Test
    void oneDoneFileMayStandForAll() throws IOException {
        declare("done_file: READY");
        drop("p.csv", ANN);
        drop("q.csv", BO);
        write("inbox/READY", "");
        run();
        assertThat(files()).containsExactly("done/p.csv", "done/q.csv");
    }

    @Test
    void aRunIdFromTheNameIsOneFilesOwn() throws IOException {
        declare("run_id_pattern: '_(\\d+)'");
        drop("p_20.csv", ANN);
        run();
        drop("p_10.csv", ANN);
        drop("p_20.csv", BO);
        drop("q_20.csv", ANN);
        drop("r.csv", ANN);

        assertThat(fails("run", "people"))
                .contains("q_20.csv: its run ID 20 is that of p_20.csv", "r.csv: `run_id_pattern`");

        assertThat(people()).containsExactly("10 1 Ann", "20 1 Bo");
        declare("");
        drop("s.csv", ANN);
        run();
        assertThat(people()).endsWith("21 1 Ann");
    }

    @Test
    void replacingARunIdWithFarFewerRowsNeedsConsent() throws IOException {
        declare("run_id_pattern: '(\\d+)'");
        drop("1.csv", ANN + "2,Bo\n".repeat(30));
        run();
        drop("1.csv", ANN);
        drop("2.csv", BO);

        assertThat(fails("run", "people")).contains("30 of 31 rows", "--allow-shrink");
        assertThat(people()).hasSize(32);

        tidemark("run", "people", "--allow-shrink");
        assertThat(people()).containsExactly("1 1 Ann", "2 1 Bo");
    }
}
