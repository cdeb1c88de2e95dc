package dev.tidemark.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testing.Db;
import dev.tidemark.testing.TestServer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class QueueTest extends DaemonScenario {
    private static final String THREE_STEPS = "jobs:\n  nightly: {schedule: '0 2 * * *', steps: [" + note("one") + ", "
            + GATE + ", " + note("three") + "]}\n";

    @BeforeEach
    void beginAtNoon() {
        clock.set("2024-09-01T12:00:00Z");
    }

    private void tick(String job) {
        awaitNextTick(job, "2024-09-02 02:00");
        clock.set("2024-09-02T02:00:05Z");
    }

    /** Ends the connection that holds the running run's lock, and no other. */
    private void cutRunsLock() {
        warehouse.execute("select pg_terminate_backend(pid) from pg_locks l join pg_database d on d.oid = l.database"
                + " where datname = current_database() and locktype = 'advisory' and classid = 1953328385");
    }

    @Test
    void thenPassesTheDateToAnotherAgent() {
        configure("""
                jobs:
                  first: {schedule: '0 2 * * *', then: second, steps: [%s]}
                  second: {agent: dmz, then: third, steps: [%s]}
                  third: {steps: [{sql: select 1 / 0}], then: never}
                  never: {steps: [%s]}
                """.formatted(note("first"), note("second"), note("never")));
        Running plain = daemon();
        tick("first");
        awaitRows("select name from tidemark.queue where outcome is null", "second");
        assertThat(tidemark("status").out()).containsPattern("Queued runs:\n.*\nsecond +then .* dmz");

        clock.set("2024-09-03T01:00:00Z");
        Running dmz = daemon("--agent", "dmz");

        awaitRuns("first|schedule|succeeded", "second|then|succeeded", "third|then|failed");
        awaitEmptyQueue();
        assertThat(warehouse.rows("select distinct run_date from tidemark.runs"))
                .containsExactly("2024-09-02");
        assertThat(notes()).containsExactly("first", "second");
        assertThat(dmz.said().toString()).contains("second: run 2 began");
        assertThat(plain.said().toString()).doesNotContain("second: run");
    }

    @Test
    void aRunThatAStopInterruptsIsResumedAtTheNextStart() {
        configure(THREE_STEPS);
        Db gate = holdGate();
        Running first = daemon();
        tick("nightly");
        awaitAtGate(1);

        first.stop().exits(0);
        awaitRuns("nightly|schedule|interrupted");
        gate.close();
        daemon();

        awaitRuns("nightly|schedule|interrupted", "nightly|schedule|succeeded");
        assertThat(notes()).containsExactly("one", "three");
        assertThat(events("run.failed")).isEmpty();
    }

    @Test
    void aRunThatIsResumedDaysLaterTakesThatDaysDate() {
        configure(THREE_STEPS);
        Db gate = holdGate();
        Running first = daemon();
        tick("nightly");
        awaitAtGate(1);
        first.stop().exits(0);
        gate.close();

        clock.set("2024-09-05T01:00:00Z");
        daemon();

        awaitRows("select run_date from tidemark.runs where resumes is not null", "2024-09-05");
    }

    @Test
    void aDaemonThatLosesItsLockCommitsNothingMoreOfThatRun() {
        configure("""
                jobs:
                  nightly:
                    schedule: '0 2 * * *'
                    steps: [{sql: "insert into note (text) select 'once' from pg_advisory_xact_lock_shared(7)"}]
                """);
        Db gate = holdGate();
        daemon();
        tick("nightly");
        awaitAtGate(1);

        cutRunsLock();
        gate.close();

        awaitRuns("nightly|schedule|interrupted", "nightly|schedule|succeeded");
        assertThat(notes()).containsExactly("once");
    }

    @Test
    void aRunThatKeepsDyingFailsInTheEnd() {
        configure(THREE_STEPS);
        holdGate();
        daemon();
        tick("nightly");

        for (int attempt = 1; attempt <= 5; attempt++) {
            awaitRows(
                    "select run from tidemark.run_step where state = 'running' and tidemark.is_alive(run) and id > 1",
                    "" + attempt);
            cutRunsLock();
        }

        awaitEmptyQueue();
        assertThat(events("run.failed"))
                .singleElement()
                .asString()
                .contains("5 times", "tidemark run nightly --resume");
        assertThat(notes()).containsExactly("one");
    }

    @Test
    void aRunThatEndedJustBeforeItsDaemonDiedIsNotRunAgain() {
        configure("jobs:\n  first: {then: second, steps: [%s]}\n  second: {steps: [%s]}\n"
                .formatted(note("first"), note("second")));
        tidemark("status");
        warehouse.execute("""
                insert into tidemark.run (name, is_job, verb, trigger, run_date, date_given, process, state, started_at, ended_at)
                values ('first', true, 'run', 'jmx', '2024-08-31', false, 'gone', 'succeeded', now(), now());
                insert into tidemark.queue (name, trigger, queued_at, run) values ('first', 'jmx', now(), 1)
                """);

        daemon();

        awaitRuns("first|jmx|succeeded", "second|then|succeeded");
        assertThat(notes()).containsExactly("second");
    }

    @Test
    void worksOnNoMoreRunsAtATimeThanItMay() {
        String job = ": {schedule: '0 2 * * *', steps: [" + GATE + "]}\n";
        configure("max_runs: 2\njobs:\n  a" + job + "  b" + job + "  c" + job);
        Db gate = holdGate();
        daemon();
        tick("c");
        awaitAtGate(2);
        awaitRows("select count(*) from tidemark.queue", "3");
        gate.close();

        awaitEmptyQueue();
        assertThat(warehouse.value("select max(started_at) >= min(ended_at) from tidemark.runs"))
                .isEqualTo("t");
    }

    @Test
    void anEditedRouteOfTheUsersAppliesToTheNextRun() {
        String route =
                "- from: {uri: 'direct:mine', steps: [{to: \"sql:insert into public.note (text) values ('%s')\"}]}";
        write("routes/mine.yaml", route.formatted("as it was"));
        configure("routes: routes\njobs:\n  nightly: {schedule: '0 2 * * *', steps: [{route: 'direct:mine'}]}\n");
        daemon();
        tick("nightly");
        awaitRuns("nightly|schedule|succeeded");

        write("routes/mine.yaml", route.formatted("edited"));
        clock.set("2024-09-03T02:00:05Z");

        awaitRuns("nightly|schedule|succeeded", "nightly|schedule|succeeded");
        assertThat(notes()).containsExactly("as it was", "edited");
    }

    @Test
    void aWrongPasswordEndsTheDaemonAndIsNotShown() {
        write("tidemark.yaml", "warehouse: \"" + TestServer.as(warehouse.url(), "tidemark", "hunter2") + "\"\n");

        assertThat(fails("daemon")).contains("password authentication failed").doesNotContain("hunter2");
    }
}
