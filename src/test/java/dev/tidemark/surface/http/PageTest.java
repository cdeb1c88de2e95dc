package dev.tidemark.surface.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PageTest extends PageScenario {
    private List<String> nights() {
        return all("<a class=\"cell (\\w+)\"", get("/"));
    }

    @Test
    void itTellsHowTheNightWentAndItsCommandMendsIt() {
        clock.set("2024-09-08T02:00:00Z");
        configure(ANY_PORT + LOADS + NIGHTLY);
        serve();
        assertThat(headline()).isEqualTo("Nothing has run yet");

        tidemark("run", "nightly");
        assertThat(headline()).isEqualTo("Last night worked");
        assertThat(commands("/")).isEmpty();
        assertThat(text("/")).contains("Loads in order 2 of 2", "invoices window fact.invoice ok just now 26h");
        assertThat(text("/runs/1")).containsPattern("invoices succeeded \\S+ \\d+ 1,234 1,234 customers succeeded");

        clock.advance(Duration.ofDays(1));
        source.execute("insert into invoice values (0, -5)");
        fails("run", "nightly");
        assertThat(headline()).isEqualTo("nightly failed");
        assertThat(text("/")).contains("run 2. Nothing else needs you.", "no negative totals");
        assertThat(nights()).containsExactly("succeeded", "failed");
        assertThat(commands("/")).containsExactly("tidemark run nightly --resume");
        assertThat(commands("/runs/2")).isEqualTo(commands("/"));
        assertThat(text("/runs/2"))
                .contains("customers skipped", "check.failed", "run.failed")
                .doesNotContain("run.succeeded");

        source.execute("delete from invoice where id = 0");
        tidemark(commands("/").get(0).substring("tidemark ".length()).split(" ", -1));
        assertThat(headline()).isEqualTo("Last night worked");
        assertThat(nights()).containsExactly("succeeded", "recovered");
        assertThat(text("/")).contains("Failed earlier today, and succeeded since: nightly.");
        assertThat(text("/runs/2")).contains("Run 3 came after it");
        assertThat(commands("/runs/2")).isEmpty();
        assertThat(all("class=\"name\" href=\"/runs/(\\d+)", get("/jobs/nightly?date=2024-09-09")))
                .containsExactly("3", "2");
        assertThat(all("class=\"name\" href=\"/runs/(\\d+)", get("/runs?failed")))
                .containsExactly("2");

        clock.advance(Duration.ofDays(2));
        assertThat(headline()).isEqualTo("invoices is stale");
        assertThat(commands("/")).containsExactly("tidemark run invoices");
    }

    @Test
    void aNightOnWhichNothingRanDidNotWork() {
        clock.set("2024-09-08T01:00:00Z");
        configure(ANY_PORT + LOADS + "jobs:\n  nightly: {schedule: '0 2 * * *', agent: dmz, steps: [invoices]}\n");
        tidemark("run", "nightly");
        tidemark(
                "override",
                "set",
                "nightly",
                "--from",
                "2024-09-01",
                "--before",
                "2024-09-02",
                "--reason",
                "late bookings");
        serve();
        assertThat(text("/"))
                .contains("Override of invoices waits for nightly 2024-09-01 up to 2024-09-02", "late bookings");

        clock.advance(Duration.ofHours(1));
        eventually(() -> assertThat(warehouse.count("tidemark.queue")).isOne());
        clock.advance(Duration.ofHours(1));
        assertThat(headline()).isEqualTo("nightly did not start");
        assertThat(text("/")).contains("--agent dmz");

        tidemark("pause", "nightly");
        assertThat(headline()).isEqualTo("nightly is paused");
        assertThat(commands("/")).containsExactly("tidemark resume nightly");
    }

    @Test
    void aRunShowsWhileItRunsAndAsInterruptedOnceItsProcessIsGone() {
        configure(
                ANY_PORT + LOADS + "jobs:\n  nightly: {retries: 0, steps: [{sql: select pg_advisory_xact_lock(1)}]}\n");
        serve();
        warehouse.execute("select pg_advisory_lock(1)");
        Running run = start("run", "nightly");
        eventually(() -> assertThat(headline()).isEqualTo("nightly is running"));
        warehouse.execute("select pg_advisory_unlock(1)");
        run.await().exits(0);

        warehouse.execute("update tidemark.run set state = 'running', ended_at = null");
        eventually(() -> assertThat(headline()).isEqualTo("nightly was interrupted"));
        assertThat(commands("/runs/1")).containsExactly("tidemark run nightly --resume");
    }

    @Test
    void snapshotsHaveACalendarAndBackfillsTheirProgress() {
        clock.set("2024-09-08T02:00:00Z");
        configure(ANY_PORT + """
                loads:
                  owed: {kind: snapshot, source: erp, table: public.customer, target: snap.owed}
                  ledger: {kind: net-change, source: erp, table: public.invoice, exports: [{target: ods.invoice}]}
                """);
        tidemark("run", "owed");
        clock.advance(Duration.ofDays(2));
        tidemark("run", "owed");
        tidemark("capture", "install", "ledger");
        tidemark("refresh", "ledger", "--only", "id > 1000", "--batch-size", "250");
        tidemark("backfill", "move", "ledger");
        tidemark("run", "ledger");
        tidemark("backfill", "move", "ledger");
        serve();

        for (String path : List.of("/", "/loads/owed")) {
            assertThat(all("class=\"day (?:posted|missed)\"[^>]* title=\"([^,\"]*)", get(path)))
                    .containsExactly("2024-09-08: 2 rows", "2024-09-09: missed", "2024-09-10: 2 rows");
        }
        for (String path : List.of("/", "/loads/ledger")) {
            assertThat(text(path)).contains("Backfill of ledger 25% 1 of 4 batches loaded", "250 keys queued");
        }
        assertThat(headline()).isEqualTo("Last night worked");
    }

    @Test
    void everyLinkLeadsToAPageAndMarkupStaysTextOnAll() {
        String markup = "<img src=x onerror=alert(1)>";
        source.execute("create table odd as select '" + markup + "' as note");
        configure(ANY_PORT + LOADS + """
                  größe:
                    kind: mirror
                    source: erp
                    table: public.odd
                    target: 'dw."%1$s"'
                    checks: {"%1$s": 'select * from dw."%1$s"'}
                  files: {kind: file, folder: inbox, target: stage.file, settle: 0s}
                jobs:
                  nightly: {steps: [invoices, files, größe, {sql: "select '%1$s'::int", always: true}]}
                """.formatted(markup));
        write("inbox/\"" + markup + ".csv", "a\n1\n");
        fails("run", "nightly");
        tidemark("override", "set", "nightly", "--from", "2024-09-01", "--reason", markup);
        serve();

        Deque<String> waiting = new ArrayDeque<>(List.of("/"));
        Set<String> seen = new HashSet<>(waiting);
        while (!waiting.isEmpty()) {
            String body = get(waiting.pop());
            assertThat(body).doesNotContain("<img src=x");
            all("(?:href|src)=\"([^\"]*)\"", body).stream().filter(seen::add).forEach(waiting::add);
        }
        assertThat(seen)
                .allMatch(link -> link.startsWith("/"))
                .contains("/loads/gr%C3%B6%C3%9Fe", "/runs/1", "/events?problems");
        assertThat(text("/")).contains("dw.\"" + markup + "\"", markup + ".csv", ": " + markup);
    }

    @Test
    void aCommandIsOfferedOnlyIfAShellWouldTakeItAsItReads() {
        configure(ANY_PORT + LOADS);
        tidemark("run", "customers");
        serve();
        assertThat(offered("Bad. To set it aside: tidemark skip customers --run-id 7"))
                .containsExactly("tidemark skip customers --run-id 7");
        assertThat(offered("Type: tidemark capture install customers"))
                .containsExactly("tidemark capture install customers");
        assertThat(offered("To mend: tidemark reload invoices --from 2024-09-08T14:00+02:00"))
                .hasSize(1);
        assertThat(offered("bad value: tidemark run customers; echo x")).isEmpty();
        assertThat(offered("bad value: tidemark run customers $(echo x)")).isEmpty();
        assertThat(offered("bad value: tidemark run elsewhere")).isEmpty();
    }

    /** The commands before the one that runs the load again. */
    private List<String> offered(String error) {
        warehouse.execute("update tidemark.run_step set state = 'failed', error = '" + error + "'");
        List<String> commands = commands("/");
        assertThat(commands).endsWith("tidemark run customers");
        return commands.subList(0, commands.size() - 1);
    }
}
