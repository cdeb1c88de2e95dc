package dev.tidemark.load.file;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Every day's file is {@code p.csv}. Sunday's has loaded as run ID 1, and Monday's has failed as run ID 2. */
class DailyNameTest extends FileScenario {
    private static final String BAD = "id,name\nx,Mon\n";

    @BeforeEach
    void mondayFails() throws IOException {
        drop("p.csv", day("Sun"));
        run();
        drop("p.csv", BAD);
        fails("run", "people");
    }

    private static String day(String name) {
        return "id,name\n1," + name + "\n";
    }

    private void putMondayBackCorrected() throws IOException {
        Files.move(drop("failed/p.csv", day("Mon")), inbox.resolve("p.csv"));
    }

    @Test
    void tuesdayLeavesMondayItsRunId() throws IOException {
        drop("p.csv", day("Tue"));
        run();
        assertThat(tidemark("status").out()).contains("1 file failed: failed/p.csv");
        assertThat(note("p.csv")).contains("Correct it here: another p.csv", "keeps run ID 2");

        drop("failed/p.csv", day("Mon"));
        run();

        assertThat(people()).containsExactly("1 1 Sun", "2 1 Mon", "3 1 Tue");
        assertThat(files()).allMatch(file -> file.startsWith("done/"));
    }

    @Test
    void aCorrectionAndTuesdayLoadInOneRun() throws IOException {
        drop("failed/p.csv", day("Mon"));
        drop("p.csv", day("Tue"));
        run();

        assertThat(people()).containsExactly("1 1 Sun", "2 1 Mon", "3 1 Tue");
    }

    @Test
    void aCorrectionThatIsAlsoCopiedToTheFolderLoadsOnce() throws IOException {
        drop("failed/p.csv", day("Mon"));
        drop("p.csv", day("Mon"));
        run();

        assertThat(people()).containsExactly("1 1 Sun", "2 1 Mon");
    }

    @Test
    void mondayPutBackBeforeTuesdayKeepsItsRunId() throws IOException {
        putMondayBackCorrected();
        run();

        assertThat(people()).containsExactly("1 1 Sun", "2 1 Mon");
    }

    @Test
    void mondaySentAgainStaysBelowAFileOfAnotherName() throws IOException {
        drop("q.csv", day("Tue"));
        run();
        drop("p.csv", day("Mon"));
        run();

        assertThat(people()).containsExactly("1 1 Sun", "2 1 Mon", "3 1 Tue");
    }

    @Test
    void mondayPutBackAfterTuesdayCouldBeWednesdayAndStops() throws IOException {
        drop("p.csv", day("Tue"));
        run();
        putMondayBackCorrected();

        assertThat(tidemark("plan", "people").out()).contains("it will stop the run");
        assertThat(fails("run", "people")).contains("failed as run ID 2", "tidemark skip people --run-id 2");
        assertThat(people()).containsExactly("1 1 Sun", "3 1 Tue");

        Files.move(inbox.resolve("p.csv"), inbox.resolve("failed/p.csv"));
        run();
        assertThat(people()).containsExactly("1 1 Sun", "2 1 Mon", "3 1 Tue");
    }

    @Test
    void twoFailedDaysKeepARunIdEach() throws IOException {
        drop("p.csv", BAD.replace("Mon", "Tue"));
        fails("run", "people");
        drop("p.csv", day("Wed"));
        run();
        drop("failed/p.csv", day("Mon"));
        drop("failed/p~3.csv", day("Tue"));
        run();

        assertThat(people()).containsExactly("1 1 Sun", "2 1 Mon", "3 1 Tue", "4 1 Wed");
    }

    @Test
    void aFailureThatWasClearedAwayLendsItsRunIdToNoLaterDay() throws IOException {
        drop("p.csv", day("Tue"));
        run();
        Files.delete(inbox.resolve("failed/p.csv"));
        Files.delete(inbox.resolve("failed/p.csv.error.txt"));
        drop("p.csv", day("Wed"));
        run();

        assertThat(people()).containsExactly("1 1 Sun", "3 1 Tue", "4 1 Wed");
    }
}
