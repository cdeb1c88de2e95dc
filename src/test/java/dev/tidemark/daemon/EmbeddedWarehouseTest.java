package dev.tidemark.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class EmbeddedWarehouseTest extends DaemonScenario {
    private static final String CONFIG =
            "warehouse: embedded\nhttp: off\ntriggers: triggers\njobs:\n  %s: {steps: [{sql: select 1}]}\n";

    @Test
    void outlastsAnEditComesBackIfItDiesAndStopsWithTheDaemon() throws Exception {
        Path pidFile = home.resolve(".tidemark/postgres/data/postmaster.pid");
        write("tidemark.yaml", CONFIG.formatted("first"));
        Running daemon = daemon();
        long pid = Long.parseLong(Files.readAllLines(pidFile).get(0));

        write("tidemark.yaml", CONFIG.formatted("second"));
        daemon.awaitSaying("The edited configuration is in force");
        write("triggers/second.run", "");
        daemon.awaitSaying("run 1 succeeded");
        assertThat(Files.readAllLines(pidFile).get(0)).isEqualTo(String.valueOf(pid));

        ProcessHandle.of(pid).orElseThrow().destroyForcibly();
        write("triggers/second.run", "");
        eventually(() -> assertThat(home.resolve("triggers/done")).isDirectoryContaining("glob:**/second~*.run"));

        daemon.stop().exits(0);
        assertThat(pidFile).doesNotExist();
    }
}
