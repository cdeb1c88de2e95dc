package dev.tidemark.surface.demo;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.testing.Launcher;
import dev.tidemark.testing.Scenario.Result;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoIT {
    @TempDir
    Path folder;

    @Test
    void runsAllSixKindsWithNoInstalledPostgresAndCanBeRunAgain() throws Exception {
        Launcher tidemark = Launcher.ofArchive(folder).with("TIDEMARK_PG_BIN", "packed");

        Result demo = tidemark.run("demo").exits(0);

        assertThat(demo.out()).contains("Night 3", "bin/tidemark daemon", "http://127.0.0.1:8680");
        assertThat(demo.err()).isEmpty();
        assertThat(folder.resolve("demo/.tidemark/postgres/data/postmaster.pid"))
                .doesNotExist();
        JsonNode loads = tidemark.in(folder.resolve("docs"))
                .run("status", "--json")
                .exits(0)
                .json()
                .get("loads");
        assertThat(loads.findValuesAsText("kind"))
                .contains("window", "mirror", "file", "run-id", "snapshot", "net-change");
        assertThat(value(tidemark, "select count(distinct tm_snapshot_date) from snap.open_ar"))
                .isEqualTo(3);
        assertThat(value(tidemark, "select count(*) from vault.s_price")).isEqualTo(40 + 2 + 2);
        assertThat(value(tidemark, "select count(*) from tidemark.events where name = 'backfill.done'"))
                .isOne();

        // What it suggests works, and a second demo keeps what the user has made since.
        tidemark.run("sql", "update fact.invoice set total = 0 where invoice_id = 7")
                .exits(0);
        tidemark.run("verify", "invoices", "--repair").exits(0);
        tidemark.run("sql", "create table mine as select 7").exits(0);
        Path note = Files.writeString(folder.resolve("demo/note.txt"), "mine");

        assertThat(tidemark.run("demo").exits(0).out()).contains("still there");

        assertThat(value(tidemark, "table mine")).isEqualTo(7);
        assertThat(note).hasContent("mine");
        assertThat(value(tidemark, "select count(*) from vault.s_price")).isEqualTo(44 + 3 * 2);
    }

    private static int value(Launcher tidemark, String query) throws Exception {
        return tidemark.run("sql", query, "--json")
                .exits(0)
                .json()
                .get(0)
                .elements()
                .next()
                .asInt();
    }
}
