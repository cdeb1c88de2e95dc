package dev.tidemark.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import org.junit.jupiter.api.Test;

class WatchTest extends DaemonScenario {
    private static final String LOADS = """
            loads:
              zones: {kind: file, folder: inbox, pattern: 'zones*.csv', target: public.zone, settle: 1s}
              rates: {kind: file, folder: inbox, pattern: 'rates*.csv', target: public.rate, done_file: '${file:name}.ok', settle: 1s}
            """;

    @Test
    void aFileThatLandsRunsItsJobOnceAmongTwoDaemons() {
        configure(LOADS
                + "jobs:\n  on_zones: {watch: true, steps: [zones]}\n  on_rates: {watch: true, steps: [rates]}\n");
        daemon();
        daemon();
        write("inbox/rates.csv", "id\n1\n");
        write("inbox/notes.txt", "not for any load");

        write("inbox/zones.csv", "id\n1\n2\n");
        awaitRuns("on_zones|watch|succeeded");
        write("inbox/rates.csv.ok", "");

        awaitRuns("on_zones|watch|succeeded", "on_rates|watch|succeeded");
        awaitEmptyQueue();
        assertThat(warehouse.count("tidemark.runs")).isEqualTo(2);
        assertThat(warehouse.count("zone") + warehouse.count("rate")).isEqualTo(3);
    }

    @Test
    void aFileWaitsOutAPauseAndOneThatAFailedRunLeavesRunsAgainOnlyWhenItLandsAgain() throws Exception {
        configure(LOADS + "jobs:\n  on_zones: {watch: true, steps: [{sql: select from public.missing}, zones]}\n");
        tidemark("pause", "on_zones");
        write("inbox/zones.csv", "id\n1\n");
        daemon();
        awaitRows("select trigger, run from tidemark.queue", "watch|null");

        tidemark("resume", "on_zones");
        awaitRuns("on_zones|watch|failed");
        warehouse.execute("create table public.missing ()");
        Files.move(home.resolve("inbox/zones.csv"), home.resolve("aside.csv"));
        Files.move(home.resolve("aside.csv"), home.resolve("inbox/zones.csv"));

        awaitRuns("on_zones|watch|failed", "on_zones|watch|succeeded");
    }

    @Test
    void aJobWithNothingToWatchIsRefused() {
        configure("jobs:\n  idle: {watch: true, steps: [" + GATE + "]}\n");

        assertThat(misused("status")).contains("tidemark.yaml:", "no folder to watch");
    }
}
