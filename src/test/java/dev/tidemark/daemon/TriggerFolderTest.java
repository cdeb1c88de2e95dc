package dev.tidemark.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testing.Db;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TriggerFolderTest extends DaemonScenario {
    /** With all that a URI, a placeholder or an expression could mistake for its own. */
    private static final String FOLDER = "in box?#1 100% {{é}} ${x}+/";

    @BeforeEach
    void configureTriggers() {
        source.execute("""
                create table sale (id int primary key, at timestamptz not null);
                insert into sale select n, '2024-01-01Z'::timestamptz + n * interval '1 day' from generate_series(0, 9) n
                """);
        configure("""
                triggers: "%s"
                loads:
                  sales: {kind: window, source: erp, table: sale, target: public.sale, time: at}
                jobs:
                  nightly: {steps: [%s, %s]}
                  broken: {steps: [{sql: select 1 / 0}]}
                """.formatted(FOLDER, GATE, note("nightly")));
    }

    private String awaitResult(String file) throws Exception {
        Path moved = home.resolve(FOLDER + file);
        eventually(() -> assertThat(moved).exists());
        return Files.readString(Path.of(moved + ".result"));
    }

    @Test
    void aFileRunsALoadAndOneWithAWindowReloadsIt() throws Exception {
        daemon();
        write(FOLDER + "sales.run", "");
        assertThat(awaitResult("done/sales.run"))
                .isEqualTo("sales succeeded (run 1): 10 rows inserted, 0 updated, 0 deleted.\n");

        source.execute("delete from sale where id in (2, 8)");
        write(FOLDER + "sales.run", "from: 2024-01-01\nbefore: 2024-01-07\n");

        assertThat(awaitResult("done/sales~2.run")).contains("1 deleted");
        assertThat(warehouse.rows("select id from sale where id in (2, 8)")).containsExactly("8");
    }

    @Test
    void whatFailsOrIsWrongMovesToFailedWithTheCause() throws Exception {
        write(FOLDER + "broken.run", "");
        write(FOLDER + "nihgtly.run", "");
        write(FOLDER + "nightly.run", "from: 2024-01-01");
        write(FOLDER + "sales.run", "from: 01/02/2024");
        write(FOLDER + "${body}.run", "");
        write(FOLDER + "x".repeat(250) + ".run", "");
        Path bystander = write(FOLDER + "nightly.run.tmp", "");
        daemon();

        assertThat(awaitResult("failed/broken.run")).contains("broken failed (run 1)", "division by zero");
        assertThat(awaitResult("failed/nihgtly.run")).contains("Did you mean 'nightly'?");
        assertThat(awaitResult("failed/nightly.run")).contains("no window load");
        assertThat(awaitResult("failed/sales.run")).contains("\nsales.run:1:7: '01/02/2024' is not a time");
        assertThat(awaitResult("failed/${body}.run")).contains("unknown job or load '${body}'");
        assertThat(awaitResult("failed/~" + "x".repeat(26) + ".run")).contains("unknown job or load");
        assertThat(bystander).exists();
        awaitRuns("broken|file|failed");
    }

    @Test
    void aFileOutlastsItsDaemonAndRunsOnceAmongTwo() throws Exception {
        Db gate = holdGate();
        Running first = daemon();
        tidemark("pause", "nightly");
        write(FOLDER + "nightly.run", "");
        awaitAtGate(1);
        first.stop();

        daemon();
        daemon();
        write(FOLDER + "nightly.RUN.txt", "");
        awaitRows("select count(*) from tidemark.queue", "2");
        gate.close();

        assertThat(awaitResult("done/nightly.run")).contains("succeeded (run 2)");
        assertThat(awaitResult("done/nightly.RUN.txt")).contains("succeeded (run 3)");
        assertThat(notes()).hasSize(2);
        assertThat(home.resolve(FOLDER + "queued")).isEmptyDirectory();
    }
}
