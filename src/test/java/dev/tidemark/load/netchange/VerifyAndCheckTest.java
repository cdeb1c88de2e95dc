package dev.tidemark.load.netchange;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testing.TestServer;
import org.junit.jupiter.api.Test;

class VerifyAndCheckTest extends Ledger {
    @Test
    void aQueueThatCannotBeReadIsNotShownAsEmpty() {
        loaded(1);
        String database = TestServer.databaseOf(source.url());
        warehouse.execute("alter database " + database + " allow_connections false");

        assertThat(status().get("position").asText()).isEqualTo("unknown");
        assertThat(status().get("figures").has("queue_length")).isFalse();
        assertThat(status().get("notes").toString()).contains("its queue cannot be read");
    }

    @Test
    void queuedChangesAreNotDifferencesButDamageIs() {
        loaded(4);
        book(5, 5);
        source.execute("delete from ledger where ledger_id = 1; update line set ledger_id = 5 where line_id = 20");
        assertThat(tidemark("verify", "ledger").out()).contains("2 changes in the queue");

        warehouse.execute(
                "update ods.ledger set amount = 3.0 where ledger_id = 3; delete from ods.line where line_id = 40");
        assertThat(attempt("verify", "ledger").exits(1).out())
                .contains("(ledger_id)=(3)", "(line_id)=(40) is missing")
                .doesNotContain("=(5)", "=(1)");

        tidemark("verify", "ledger", "--repair");
        assertAgrees();
        tidemark("verify", "ledger");
    }

    @Test
    void repairClosesAGapInTheCapture() {
        loaded(2);
        source.execute("truncate line");

        assertThat(fails("verify", "ledger")).contains("runs are stopped");
        tidemark("verify", "ledger", "--repair");

        run();
        assertAgrees();
    }

    @Test
    void checkReportsTheCaptureAndMissingIndexes() {
        createTables();
        declare("");
        source.execute("drop index line_ledger_id_idx");

        assertThat(attempt("check").exits(1).out())
                .contains("tidemark capture install ledger", "create index on public.line (\"ledger_id\")");

        installAndRun();
        tidemark("check");
        source.execute("truncate ledger");
        assertThat(attempt("check").exits(1).out()).contains("tidemark refresh ledger");
    }
}
