package dev.tidemark.load.file;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The commands other than {@code run}, on two files that are loaded. */
class OperationsTest extends FileScenario {
    private static final String[] ALL = {"1 1 Ann", "1 2 Bo", "2 3 Cy"};

    @BeforeEach
    void loadTwoFiles() throws IOException {
        drop("a.csv", "id,name\n1,Ann\n2,Bo\n");
        drop("b.csv", "id,name\n3,Cy\n");
        run();
    }

    @Test
    void verifyFindsAChangedValueAndRepairReadsTheFileAgain() {
        warehouse.execute("update stage.person set name = 'bo' where id = 2; delete from stage.person where id = 3");
        assertThat(attempt("verify", "people").exits(1).out())
                .contains("2 missing", "1 extra", "bo", "run ID 2 has 0 rows");
        tidemark("verify", "people", "--repair");
        assertThat(people()).containsExactly(ALL);
        tidemark("verify", "people");
    }

    @Test
    void withoutItsFileARunIdIsOnlyCounted() throws IOException {
        Files.delete(inbox.resolve("done/a.csv"));
        assertThat(tidemark("verify", "people").out()).contains("only counted the rows of 1 file");
        warehouse.execute("delete from stage.person where id = 2");
        assertThat(fails("verify", "people", "--repair")).contains("done/ no longer has a.csv");
    }

    @Test
    void purgingTheOldestRunIdsIsNoDifference() {
        warehouse.execute("delete from stage.person where tm_run_id = 1");
        assertThat(tidemark("verify", "people").out()).contains("purged");
    }

    @Test
    void skipTakesARunIdOutAndReloadBringsItBack() {
        tidemark("skip", "people", "--run-id", "1");
        run();
        assertThat(people()).containsExactly("2 3 Cy");
        assertThat(tidemark("reload", "people", "--run-id", "1", "--dry-run").out())
                .contains("2 inserted");
        assertThat(people()).containsExactly("2 3 Cy");
        tidemark("reload", "people", "--run-id", "1");
        assertThat(people()).containsExactly(ALL);
        assertThat(warehouse.count("tidemark.delivery where skipped")).isZero();
    }

    @Test
    void skipDeletesNoRowsThatNoFileCouldBringBack() throws IOException {
        Files.delete(inbox.resolve("done/a.csv"));
        assertThat(tidemark("skip", "people", "--run-id", "1").err()).contains("its rows stay");
        assertThat(people()).containsExactly(ALL);
        assertThat(warehouse.count("tidemark.delivery where skipped")).isEqualTo(1);
    }

    @Test
    void afterAResetEveryFileIsReadAgainUnderItsRunId() throws IOException {
        Files.move(inbox.resolve("done/b.csv"), inbox.resolve("b.csv"));
        warehouse.execute("delete from stage.person where id <> 1");
        tidemark("reset", "people");
        run();
        assertThat(people()).containsExactly(ALL);
        assertThat(tidemark("plan", "people").out()).contains("nothing to do");
    }

    @Test
    void aDroppedTargetIsLoadedAgainFromDone() {
        warehouse.execute("drop table stage.person");
        run();
        assertThat(people()).containsExactly(ALL);
        assertThat(warehouse.value("select sum(row_count) from tidemark.delivery"))
                .isEqualTo("3");
    }

    @Test
    void statusCountsWhatWaits() throws IOException {
        drop("c.csv", "id,name\n");
        append("done/a.csv", "4,Di\n");
        assertThat(tidemark("status").out()).contains("run ID 2, b.csv", "2 files");
    }

    @Test
    void checkNamesAFileInTheWayOfTheMovesAndAdvisesAnIndexOnAnothersTable() throws IOException {
        assertThat(tidemark("check").out()).doesNotContain("create index");
        warehouse.execute(
                "drop table stage.person; create table stage.person (id integer, name text, tm_run_id bigint, tm_file text)");
        Files.delete(inbox.resolve("failed"));
        write("inbox/failed", "a file where the folder should be");

        assertThat(attempt("check").exits(1).out())
                .contains("failed is not a folder", "create index on \"stage\".\"person\" (\"tm_run_id\");");
    }

    @Test
    void checkReadsTheHeadersThatWait() throws IOException {
        declare("types: {id: integer, nmae: text}");
        assertThat(tidemark("check").out()).contains("`types` names nmae");
        drop("c.csv", "id,id\n");
        assertThat(attempt("check").exits(1).out()).contains("c.csv would fail: line 1, column 2");
    }
}
