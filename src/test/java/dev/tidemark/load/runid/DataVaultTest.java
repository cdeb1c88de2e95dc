package dev.tidemark.load.runid;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testing.Manual;
import dev.tidemark.testing.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Files that go on into a vault, under the configuration that the manual gives. */
class DataVaultTest extends Scenario {
    private static final String HEADER = "LocationID,Borough,Zone\n";

    private final Manual page = Manual.page("data-vault");

    @BeforeEach
    void configureFromTheManual() {
        configure(page.blocks("yaml")
                .get(0)
                .replace("warehouse: embedded\n", "")
                .replace("folder: inbox", "folder: inbox\n    settle: 0s"));
    }

    private List<String> boroughs() {
        return warehouse.rows("select borough from vault.s_zone order by locationid, tm_source_run_id");
    }

    @Test
    void theManualsExampleGivesWhatItSays() {
        write("inbox/1-monday.csv", page.blocks("csv").get(0));
        write("inbox/2-tuesday.csv", page.blocks("csv").get(1));
        tidemark("run", "zones");
        List<String> shown = page.text()
                .lines()
                .filter(line -> line.matches("\\| \\d.*"))
                .map(line -> line.replace(" ", ""))
                .toList();
        assertThat(warehouse.rows(
                        "select format('|%s|%s|%s|%s|%s|', tm_first_run_id, tm_last_run_id, locationid, borough, tm_deleted)"
                                + " from vault.s_zone_history order by locationid, tm_first_run_id"))
                .isEqualTo(shown);
        assertThat(warehouse.count("vault.h_zone")).isEqualTo(3);
        assertThat(warehouse.count("vault.l_zone_borough")).isEqualTo(4);

        tidemark("skip", "zone_files", "--run-id", "2");
        tidemark("run", "zones");
        assertThat(boroughs()).containsExactly("EWR", "Queens", "Bronx");
        assertThat(warehouse.rows("select borough from vault.h_borough"))
                .containsExactlyInAnyOrder("EWR", "Queens", "Bronx");

        tidemark("reload", "zone_files", "--run-id", "2");
        tidemark("run", "zones");
        assertThat(warehouse.count("vault.l_zone_borough")).isEqualTo(4);
        tidemark("verify", "zones");
    }

    @Test
    void oneFileUnderTwoNamesMakesNoNewVersions() {
        tidemark("run", "zones");
        write("inbox/a.csv", HEADER + "1,EWR,x\n");
        tidemark("run", "zones");
        write("inbox/b.csv", HEADER + "1,EWR,x\n");
        tidemark("run", "zones");
        assertThat(warehouse.count("stage.zone")).isEqualTo(2);
        assertThat(boroughs()).containsExactly("EWR");
    }

    @Test
    void aCorrectedFileTakesItsPlaceBeforeTheNextDays() {
        write("inbox/1-monday.csv", HEADER + "one,Monday,x\n");
        write("inbox/2-tuesday.csv", HEADER + "1,Tuesday,x\n");
        fails("run", "zones");
        tidemark("run", "zones");
        write("inbox/1-monday.csv", HEADER + "1,Monday,x\n");
        tidemark("run", "zones");
        assertThat(boroughs()).containsExactly("Monday", "Tuesday");
        assertThat(warehouse.rows("select borough from vault.s_zone_current")).containsExactly("Tuesday");
    }

    @Test
    @Tag("shared")
    void theTaxiZonesGainTwoVersionsWithEachEdition() throws IOException {
        long versions = 265;
        for (String edition : List.of("old", "new", "old")) {
            write(
                    "inbox/zones.csv",
                    Files.readString(Path.of(System.getProperty("tidemark.shared"), "taxi_zones_" + edition + ".csv")));
            tidemark("run", "zones");
            assertThat(warehouse.count("vault.s_zone")).isEqualTo(versions);
            assertThat(warehouse.count("vault.s_zone_current")).isEqualTo(265);
            versions += 2;
        }
    }
}
