package dev.tidemark.load.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** What becomes of a file that cannot be loaded. */
class FailedFilesTest extends FileScenario {
    @Test
    void aFaultOnLine9000LoadsNothingAndIsNamed() throws IOException {
        String top = "id,name\n" + "1,Ann\n".repeat(8998);
        drop("a.csv", top + "seven,Bo\n2,Cy\n");
        drop("b.csv", top + "7,Bo,Oslo\n2,Cy\n");
        drop("c.csv", "id,name\n3,Di\n");

        assertThat(fails("run", "people")).contains("a.csv: line 9000", "b.csv: line 9000");

        assertThat(people()).containsExactly("3 3 Di");
        assertThat(note("a.csv")).contains("line 9000, column id, value 'seven'", "keeps run ID 1");
        assertThat(note("b.csv")).contains("line 9000, column 3, value 'Oslo'", "too many fields");
        assertThat(events("file.failed")).hasSize(2);
        assertThat(tidemark("status").out()).contains("2 files failed: failed/a.csv, failed/b.csv");
        run();
    }

    @Test
    void aCorrectedFileGetsTheRunIdThatItHad() throws IOException {
        drop("1-monday.csv", "id,name\nx,Ann\n");
        fails("run", "people");
        drop("2-tuesday.csv", "id,name,city\n1,Bo,Oslo\n");
        run();
        drop("1-monday.csv", "id,name\ny,Ann\n");
        fails("run", "people");
        drop("1-monday.csv", "id,name\n1,Ann\n");

        run();

        assertThat(people()).containsExactly("1 1 Ann", "2 1 Bo");
        assertThat(files())
                .noneMatch(file -> file.endsWith(".error.txt"))
                .contains("failed/1-monday.csv", "failed/1-monday.csv.replaced.txt");
        assertThat(tidemark("status", "--json").json().at("/loads/0/state").asText())
                .isEqualTo("ok");
    }

    @Test
    void aCorrectionInFailedIsNotLostToANewFileOfItsName() throws IOException {
        drop("p.csv", "id,name\nx,Ann\n");
        fails("run", "people");
        drop("failed/p.csv", "id,name\n1,Ann\n");
        drop("p.csv", "id,name\n1,Bo\n");
        run();

        assertThat(people()).containsExactly("1 1 Ann", "2 1 Bo");
    }

    @Test
    void aFileThatIsGivenUpLendsItsRunIdToNoOther() throws IOException {
        drop("p.csv", "id,name\nx,Ann\n");
        fails("run", "people");
        tidemark("skip", "people", "--run-id", "1");
        drop("p.csv", "id,name\n1,Bo\n");
        run();
        assertThat(people()).containsExactly("2 1 Bo");
        assertThat(tidemark("status").out()).doesNotContain("failed/");
    }

    @Test
    void anAmbiguousDateAndAnotherEncodingWaitForTheirSettings() throws IOException {
        declare("types: {born: date}");
        drop("a.csv", "name,born\nAnn,03/04/2025\n");
        age(Files.writeString(inbox.resolve("b.csv"), "name,born\nJ\u00F6rg,\n", ISO_8859_1));
        assertThat(fails("run", "people")).contains("ambiguous. Set `date_format`", "Set `encoding`");

        declare("types: {born: date}\ndate_format: dd/MM/yyyy\nencoding: windows-1252");
        Files.move(inbox.resolve("failed/a.csv"), inbox.resolve("a.csv"));
        Files.move(inbox.resolve("failed/b.csv"), inbox.resolve("b.csv"));
        run();

        assertThat(warehouse.rows("select concat_ws(' ', name, born) from stage.person order by 1"))
                .containsExactly("Ann 2025-04-03", "J\u00F6rg");
    }

    @Test
    void aHeaderAloneIsAnEmptyDeliveryAndNoBytesAreAFailure() throws IOException {
        drop("a.csv", "id,name\n");
        drop("b.csv", "");
        assertThat(fails("run", "people")).contains("b.csv: the file is empty");
        assertThat(warehouse.rows("select run_id || ' ' || row_count from tidemark.delivery"))
                .containsExactly("1 0");
        assertThat(files()).containsExactly("done/a.csv", "failed/b.csv", "failed/b.csv.error.txt");
    }

    @Test
    void aQuoteThatNeverClosesInFiveGigabytesIsRefusedAtTheLimit() throws IOException {
        Path file = drop("p.csv", "id,name\n1,Ann\n2,\"Bo\n");
        try (var sparse = new RandomAccessFile(file.toFile(), "rw")) {
            sparse.setLength(5L << 30);
        }
        age(file);
        fails("run", "people");
        assertThat(note("p.csv")).contains("line 3, column name, value 'Bo", "limit of 4,000,000 characters");
    }

    @Test
    void aBrokenConstraintIsPlacedToo() throws IOException {
        warehouse.execute("create schema stage; create table stage.person"
                + " (id integer primary key, name text not null, tm_run_id bigint, tm_file text)");
        drop("a.csv", "id,name\n1,Ann\n\n2,\n");
        drop("b.csv", "id,name\n1,Ann\n\n1,Bo\n");
        fails("run", "people");
        assertThat(note("a.csv")).contains("line 4, column name, no value");
        assertThat(note("b.csv")).contains("line 4", "(id)=(1)");
    }

    @Test
    void aFaultOfTheWarehouseIsNotTheFiles() throws IOException {
        warehouse.execute("create schema stage; create table stage.person (id integer, name text)");
        drop("a.csv", "id,name\n1,Ann\n");
        assertThat(fails("run", "people")).contains("add column \"tm_run_id\"");
        assertThat(files()).containsExactly("a.csv");
    }
}
