package dev.tidemark.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testing.Db;
import dev.tidemark.testing.Launcher;
import dev.tidemark.testing.Launcher.Started;
import dev.tidemark.testing.TestServer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Real processes and real signals, on a warehouse of their own. */
class TwoDaemonsIT extends DaemonScenario {
    private static final TestServer OWN = TestServer.start();

    private final List<Started> processes = new ArrayList<>();

    @Override
    protected TestServer server() {
        return OWN;
    }

    @AfterEach
    void killAll() throws IOException {
        for (Started daemon : processes) {
            daemon.kill();
            daemon.close();
        }
    }

    @AfterAll
    static void stopServer() {
        OWN.close();
    }

    private Started launch() throws IOException {
        Started daemon = Launcher.daemon(home);
        processes.add(daemon);
        return daemon;
    }

    private static void awaitServing(Started daemon) throws IOException {
        daemon.awaitSaying("The daemon is serving");
    }

    /** The daemon whose run is held between its two notes. */
    private Started holder() {
        awaitAtGate(1);
        String process = warehouse.value("select process from tidemark.runs where state = 'running'");
        return processes.stream()
                .filter(daemon -> process.equals("process " + daemon.process().pid()))
                .findFirst()
                .orElseThrow();
    }

    private void awaitMoreTicks() {
        String done = "tidemark.queue where outcome = 'succeeded'";
        long before = warehouse.count(done);
        eventually(() -> assertThat(warehouse.count(done)).isGreaterThanOrEqualTo(before + 2));
    }

    @Test
    void eachTickRunsOnceThroughKillsAndRestartsOfTheWarehouse() throws Exception {
        configure("jobs:\n  beat: {schedule: '* * * * * ?', steps: [%s, %s, %s]}\n"
                .formatted(note("in"), GATE, note("out")));
        Started first = launch();
        awaitServing(launch());
        awaitServing(first);
        awaitMoreTicks();

        Db gate = holdGate();
        holder().kill();
        gate.close();
        awaitMoreTicks();

        holdGate();
        Started survivor = holder();
        server.crash();
        warehouse.close();
        Started late = launch();
        awaitServing(late);
        server.restart();
        awaitMoreTicks();
        for (Started daemon : List.of(survivor, late)) {
            eventually(
                    () -> assertThat(daemon.said()).contains("The daemon keeps trying", "The daemon is working again"));
        }

        gate = holdGate();
        Started stopped = holder();
        stopped.process().destroy();
        assertThat(stopped.process().waitFor(30, TimeUnit.SECONDS)).isTrue();
        assertThat(stopped.said()).contains("was interrupted").endsWith("The daemon has stopped.\n");
        gate.close();
        awaitMoreTicks();

        gate = holdGate();
        holder().kill();
        gate.close();
        launch();
        awaitMoreTicks();

        tidemark("pause", "beat");
        awaitEmptyQueue();
        int ticks = (int) warehouse.count("(select distinct tick from tidemark.queue) ticks");
        assertThat(String.join(" ", notes()) + " ").isEqualTo("in out ".repeat(ticks));
        assertThat(warehouse.rows("select state, count(*) from tidemark.runs group by 1 order by 1"))
                .containsExactly("interrupted|4", "succeeded|" + ticks);
        String password = warehouse.url().replaceFirst(".*password=", "");
        for (Started daemon : processes) {
            assertThat(daemon.said()).doesNotContain(password, "\tat ", "WARN");
        }
    }
}
