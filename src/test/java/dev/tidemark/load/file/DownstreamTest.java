package dev.tidemark.load.file;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a satellite makes of files that are corrected, grow or are skipped. */
class DownstreamTest extends FileScenario {
    @BeforeEach
    void addSatellite() {
        configure("""
                loads:
                  people: {kind: file, folder: inbox, target: stage.person, types: {id: integer}}
                  history: {kind: run-id, table: stage.person, target: vault.person, write: satellite, key: [id]}
                """);
    }

    private List<String> history() {
        tidemark("run", "history");
        return warehouse.rows("select tm_source_run_id, name from vault.person order by 1");
    }

    @Test
    void tuesdayStaysCurrentWhenMondayIsCorrected() throws IOException {
        drop("monday.csv", "id,name\none,Ann\n");
        drop("tuesday.csv", "id,name\n1,Bo\n");
        fails("run", "people");
        assertThat(history()).containsExactly("2|Bo");

        drop("monday.csv", "id,name\n1,Ann\n");
        run();

        assertThat(history()).containsExactly("1|Ann", "2|Bo");
        assertThat(warehouse.rows("select name from vault.person_current")).containsExactly("Bo");
    }

    @Test
    void aFileThatGrowsByNoRowIsReadAgain() throws IOException {
        drop("p.csv", "id,name\n1,An");
        run();
        assertThat(history()).containsExactly("1|An");
        append("done/p.csv", "n\n");
        run();
        assertThat(history()).containsExactly("1|Ann");
    }

    @Test
    void aSkippedFileLeavesTheHistoryAndComesBack() throws IOException {
        drop("a.csv", "id,name\n1,Ann\n");
        drop("b.csv", "id,name\n1,Bo\n");
        run();
        assertThat(history()).hasSize(2);
        tidemark("skip", "people", "--run-id", "2");
        assertThat(history()).containsExactly("1|Ann");
        tidemark("reload", "people", "--run-id", "2");
        assertThat(history()).containsExactly("1|Ann", "2|Bo");
    }
}
