package dev.tidemark.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidemark.testing.Db;
import dev.tidemark.testing.Scenario;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class JobTest extends Scenario {
    private static final String FAIL = "{sql: select 1 / count(*) from gate}";
    private static final String WAIT = "{sql: select pg_advisory_xact_lock_shared(7)}";

    @BeforeEach
    void tables() {
        warehouse.execute("create table trail (id serial, word text); create table gate ()");
    }

    private static String say(String word) {
        return "{sql: \"insert into trail (word) values ('" + word + "')\"}";
    }

    private static String always(String step) {
        return step.substring(0, step.length() - 1) + ", always: true}";
    }

    private void job(String options, String... steps) {
        configure("jobs: {nightly: {steps: [%s], %s}}".formatted(String.join(", ", steps), options));
    }

    private List<String> trail() {
        return warehouse.rows("select word from trail order by id");
    }

    private static List<String> states(Result result) {
        List<String> states = new ArrayList<>();
        result.json().get("steps").forEach(step -> states.add(step.get("state").asText()));
        return states;
    }

    private long waiting() {
        return warehouse.count("pg_stat_activity where datname = current_database() and wait_event = 'advisory'");
    }

    @Test
    void afterAFailureOnlyAlwaysStepsRunAndResumeDoesTheRest() {
        job("", say("a"), FAIL, say("b"), always(say("c")));
        clock.set("2024-05-01T23:00:00Z");

        Result failed = attempt("run", "nightly", "--json").exits(1);

        assertThat(states(failed)).containsExactly("succeeded", "failed", "skipped", "succeeded");
        assertThat(failed.err()).contains("division by zero", "tidemark run nightly --resume");
        assertThat(events("run.failed")).hasSize(1);

        warehouse.execute("insert into gate default values");
        clock.set("2024-05-02T09:00:00Z");
        Result resumed = tidemark("run", "nightly", "--resume", "--json");

        assertThat(states(resumed)).containsExactly("done", "succeeded", "succeeded", "done");
        assertThat(resumed.json().get("date").asText()).isEqualTo("2024-05-01");
        assertThat(trail()).containsExactly("a", "c", "b");
        assertThat(tidemark("run", "nightly", "--resume").out()).contains("nothing to resume");
    }

    @Test
    void oneFailureInParallelStopsNoOtherButFailsTheJob() {
        job("", "{parallel: [%s, %s, %s], max: 1}".formatted(say("a"), FAIL, say("b")), say("c"));

        fails("run", "nightly");

        assertThat(trail()).containsExactly("a", "b");
    }

    @Test
    void parallelRunsFourAtATime() {
        job("", "{parallel: [%s]}".formatted(String.join(", ", WAIT, WAIT, WAIT, WAIT, say("fifth"))));
        Db gate = warehouse.session().execute("select pg_advisory_lock(7)");
        Running running = start("run", "nightly");

        await().until(() -> waiting() == 4);
        assertThat(trail()).isEmpty();

        gate.close();
        running.await().exits(0);
        assertThat(trail()).containsExactly("fifth");
    }

    @Test
    void aLostConnectionIsTriedAgainAndNothingRunsTwice() {
        job("", say("a"), WAIT, say("b"));
        Db gate = warehouse.session().execute("select pg_advisory_lock(7)");
        Running running = start("run", "nightly");
        await().until(() -> waiting() == 1);

        warehouse.execute("select pg_terminate_backend(pid) from pg_stat_activity"
                + " where datname = current_database() and application_name like 'tidemark%'");
        gate.close();

        assertThat(running.await().exits(0).err()).contains("Trying again");
        assertThat(trail()).containsExactly("a", "b");
        assertThat(warehouse.rows("select state from tidemark.runs")).containsExactly("succeeded");
    }

    @Test
    void aFaultThatWillNotPassIsNotTriedAgain() {
        job("retries: 5", FAIL);

        assertThat(fails("run", "nightly")).doesNotContain("Trying again");
    }

    @Test
    void aTimeoutRollsTheStepBackAndFailsTheRun() {
        job("timeout: 1s", "{sql: \"insert into trail (word) select pg_sleep(600)::text\"}", always(say("late")));

        assertThat(fails("run", "nightly")).contains("passed its timeout of 1.0s");

        assertThat(trail()).isEmpty();
        assertThat(warehouse.rows("select state from tidemark.runs")).containsExactly("failed");
        await().until(() ->
                warehouse.count("pg_stat_activity where datname = current_database() and wait_event = 'PgSleep'") == 0);
    }

    @Test
    void thenRunsTheNextJobWithTheSameDateButOnlyAfterSuccess() {
        configure("jobs: {first: {steps: [%s], then: second}, second: {steps: [%s]}}".formatted(FAIL, say("second")));
        fails("run", "first");
        assertThat(trail()).isEmpty();

        warehouse.execute("insert into gate default values");
        assertThat(tidemark("plan", "first").out()).contains("then second:");
        var report = tidemark("run", "first", "--date", "2024-02-29", "--json").json();

        assertThat(report.get("name").asText()).isEqualTo("first");
        assertThat(report.at("/then/0/state").asText()).isEqualTo("succeeded");
        var logged = tidemark("events", "second", "--json").json();
        assertThat(logged.at("/0/detail/run")).isEqualTo(report.at("/then/0/id"));

        assertThat(warehouse.rows("select run_date from tidemark.runs where name = 'second'"))
                .containsExactly("2024-02-29");
    }

    @Test
    void aStatementThatRefusesATransactionRunsWithoutOne() {
        job("", "{sql: vacuum trail}");

        tidemark("run", "nightly");

        await().until(() ->
                warehouse.count("pg_stat_user_tables where relname = 'trail' and last_vacuum is not null") == 1);
    }

    @Test
    void aUsersOwnRouteIsAStep() throws Exception {
        write("mine/export.yaml", """
                - from:
                    uri: direct:export
                    steps:
                      - setBody: {simple: "${header.TidemarkJob} ${header.TidemarkDate}"}
                      - to: "file:%s?fileName=done.txt"
                - from:
                    uri: direct:broken
                    steps:
                      - throwException: {exceptionType: java.io.IOException, message: the printer is on fire}
                """.formatted(home));
        configure("routes: mine\njobs: {nightly: {steps: [{route: 'direct:export'}, {route: 'direct:broken'}]}}");

        assertThat(fails("run", "nightly", "--date", "2024-02-29"))
                .contains("direct:broken: ", "the printer is on fire");

        assertThat(Files.readString(home.resolve("done.txt"))).isEqualTo("nightly 2024-02-29");
    }

    @Test
    void checkBuildsAUsersRoutesAndRunsNone() throws Exception {
        write("mine/a.yaml", "- from: {uri: 'direct:a', steps: [{to: 'nowhere:x'}]}");
        write("mine/b.yaml", "- from: {uri: 'direct:b', steps: [{sleep: 1}]}");
        write("mine/in/kept.txt", "");
        write(
                "mine/c.yaml",
                "- from: {uri: 'file:%s?delete=true&initialDelay=0', steps: [{log: x}]}"
                        .formatted(home.resolve("mine/in")));
        configure("routes: mine\njobs: {nightly: {steps: [{route: 'direct:a'}, {route: 'direct:export'}]}}");
        assertThat(attempt("check").exits(1).out()).contains("a.yaml", "nowhere", "b.yaml", "sleep", "2 faults");

        write("mine/a.yaml", "- from: {uri: 'direct:a', steps: [{log: x}]}");
        write("mine/b.yaml", "- from: {uri: 'direct:exprot', steps: [{log: x}]}");
        assertThat(attempt("check").exits(1).out()).contains("nightly: no file", "direct:export", "1 fault");

        write("mine/b.yaml", "- from: {uri: 'direct:export', steps: [{log: x}]}");
        assertThat(tidemark("check").out()).contains("No faults");
        assertThat(home.resolve("mine/in/kept.txt")).exists();
    }

    @Test
    void verifyIsAStep() {
        source.execute("create table thing as select 1 as id");
        configure("""
                loads: {things: {kind: mirror, source: erp, table: thing, target: dim.thing}}
                jobs: {nightly: {steps: [things, {sql: update dim.thing set id = 2}, {verify: things}]}}
                """);

        assertThat(fails("run", "nightly")).contains("verify things: found 2 differences");
    }

    @Test
    void planPassesOverATableThatAnEarlierStepHasYetToMake() {
        configure("""
                loads: {copy: {kind: mirror, table: made, target: dim.copy}}
                jobs: {nightly: {steps: [{sql: create table made as select 1 as id}, copy]}}
                """);

        assertThat(tidemark("plan", "nightly").out()).contains("cannot be planned yet", "\"made\" does not exist");
        assertThat(fails("plan", "copy")).contains("does not exist");
    }

    @Test
    void planRunsNoStatementAndRecordsNoRun() {
        job("", say("a"));

        assertThat(tidemark("plan", "nightly").out()).contains("run the statement");

        assertThat(trail()).isEmpty();
        assertThat(warehouse.count("tidemark.runs")).isZero();
    }

    @Test
    void jobsThatCannotWorkAreRefusedWithTheirPlace() {
        configure("jobs:\n  a: {steps: [%s], then: b}\n  b: {steps: [%1$s], then: a}\n  c: {steps: [nowhere]}"
                .formatted(FAIL));

        assertThat(misused("run", "a"))
                .contains("tidemark.yaml:6:", "in a circle", "tidemark.yaml:7:", "unknown load 'nowhere'");
    }

    @Test
    void aWarehouseOfANewerReleaseIsLeftAlone() {
        job("", say("a"));
        tidemark("status");
        warehouse.execute("insert into tidemark.version values (999)");

        assertThat(fails("run", "nightly")).contains("version 999", "newer Tidemark");
    }
}
