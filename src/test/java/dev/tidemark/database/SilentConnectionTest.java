package dev.tidemark.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidemark.testing.Db;
import dev.tidemark.testing.Proxy;
import dev.tidemark.testing.Scenario;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SilentConnectionTest extends Scenario {
    @BeforeEach
    void probeOften() {
        System.setProperty("tidemark.probeMillis", "100");
    }

    @AfterEach
    void probeSeldom() {
        System.clearProperty("tidemark.probeMillis");
    }

    private void mirror(String warehouseUrl, String sourceUrl, String wait) {
        write("tidemark.yaml", """
                warehouse: "%s"
                sources: {erp: "%s"}
                loads: {things: {kind: mirror, source: erp, target: dim.thing, query: "select 1 as id, %s::text as note"}}
                jobs: {nightly: {steps: [things]}}
                """.formatted(warehouseUrl, sourceUrl, wait));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSilentConnectionIsCutAndTheStepTriedAgain(boolean ofSource) throws Exception {
        try (var proxy = new Proxy(server.port(), Duration.ZERO)) {
            mirror(
                    ofSource ? warehouse.url() : proxy.before(warehouse.url()),
                    ofSource ? proxy.before(source.url()) : source.url(),
                    "pg_advisory_xact_lock_shared(7)");
            Db gate = source.session().execute("select pg_advisory_lock(7)");
            Running running = start("run", "nightly");
            await().until(() ->
                    source.count("pg_stat_activity where datname = current_database() and wait_event = 'advisory'")
                            > 0);

            proxy.silence();
            gate.close();

            assertThat(running.await().exits(0).err()).contains("went silent");
            assertThat(warehouse.count("dim.thing")).isOne();
        }
    }

    @Test
    void aSlowQueryIsNotSilence() {
        mirror(warehouse.url(), source.url(), "pg_sleep(1)");

        assertThat(tidemark("run", "nightly").err()).doesNotContain("silent");
    }
}
