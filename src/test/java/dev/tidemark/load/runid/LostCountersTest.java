package dev.tidemark.load.runid;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidemark.testing.TestServer;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The server's counters start again from zero, and as many rows arrive as they had counted, into the same page. */
class LostCountersTest extends StagingScenario {
    private static final TestServer OWN = TestServer.start(Map.of("full_page_writes", "on"));

    @Override
    protected TestServer server() {
        return OWN;
    }

    @AfterAll
    static void stop() {
        OWN.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"crash", "pg_stat_reset()", "pg_stat_reset_single_table_counters('stage'::regclass)"})
    void stagingIsCountedAgain(String loss) {
        load(APPEND);
        stageOneRow(10);
        await().until(() -> !tidemark("run", "l", "--show-sql").err().contains(ProgressTest.COUNTING));

        if (loss.equals("crash")) {
            server.crash();
            server.restart();
        } else {
            warehouse.execute("select " + loss);
        }
        stageOneRow(20);
        run();

        assertThat(rows()).containsExactly("1=A@10", "1=A@20");
    }

    /** By a session that reports its counts at once, and then leaves. */
    private void stageOneRow(long runId) {
        warehouse.execute("set application_name = 'tidemark test'");
        stage(runId, "1=A");
        warehouse.execute("select pg_stat_force_next_flush()");
        warehouse.close();
    }
}
