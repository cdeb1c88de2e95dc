package dev.tidemark.surface.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testing.Scenario;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The ordinary slips, each of which must say what to type instead. */
class MistakesTest extends Scenario {
    @BeforeEach
    void twoLoads() {
        configure("""
                loads:
                  invoices: {kind: window, source: erp, table: invoice, target: fact.invoice, time: at}
                  ledger: {kind: net-change, source: erp, table: ledger, exports: [{target: ods.ledger}]}
                jobs: {nightly: {steps: [invoices]}}
                """);
    }

    @Test
    void aLoadWhereAJobIsNeeded() {
        assertThat(misused("pause", "invoices")).contains("is a load", "a step of nightly");
        assertThat(misused("override", "set", "ledger", "--from", "2024-01-01")).contains("No job runs it");
    }

    @Test
    void anotherKindsCommand() {
        assertThat(misused("reload", "ledger", "--from", "2024-01-01")).contains("tidemark refresh ledger");
        assertThat(misused("refresh", "invoices")).contains("tidemark reload invoices --from");
    }

    @Test
    void theEventsOfAMisspeltName() {
        assertThat(misused("events", "invoice")).contains("Did you mean 'invoices'?");
        assertThat(tidemark("events", "invoices").out()).contains("No events.");
    }

    @Test
    void anOptionThatIsNotThere() {
        assertThat(misused("reload", "invoices", "--from", "2024-01-01", "--to", "2024-02-01"))
                .contains("--before");
    }

    @Test
    void aMissingPassword() {
        write("tidemark.yaml", "warehouse: \"" + warehouse.url().replaceFirst("&password=.*", "") + "\"");

        assertThat(fails("status")).contains("PGPASSWORD").doesNotContain("start the server");
    }
}
