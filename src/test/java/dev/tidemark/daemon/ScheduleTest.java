package dev.tidemark.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.testing.Db;
import java.lang.management.ManagementFactory;
import java.util.List;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;

class ScheduleTest extends DaemonScenario {
    private static String daily(String job, String cron) {
        return "jobs:\n  " + job + ": {schedule: '" + cron + "', steps: [" + GATE + ", " + note(job) + "]}\n";
    }

    private static List<String> routes() throws Exception {
        return ManagementFactory.getPlatformMBeanServer()
                .queryNames(new ObjectName("org.apache.camel:type=routes,*"), null)
                .stream()
                .map(name -> ObjectName.unquote(name.getKeyProperty("name")))
                .filter(id -> id.startsWith("job-") || id.startsWith("tick-"))
                .toList();
    }

    @Test
    void aBadScheduleIsRefusedWithItsPlace() {
        configure("jobs:\n  nightly:\n    schedule: ['0 2 * * *', '0 25 * * *']\n    steps: [" + GATE + "]\n");

        assertThat(misused("daemon"))
                .containsPattern("tidemark.yaml:\\d+:29: '0 25 \\* \\* \\*' is not a schedule: the hour");
    }

    @Test
    void runsOnceOnBothDaylightSavingDays() {
        configure("zone: Europe/Berlin\nkeep_history: 365d\n" + daily("nightly", "30 2 * * *"));
        clock.set("2024-03-30T12:00:00Z");
        daemon();
        awaitNextTick("nightly", "2024-03-31 01:00");

        clock.set("2024-03-31T01:00:05Z");
        awaitNextTick("nightly", "2024-04-01 00:30");
        awaitEmptyQueue();

        assertThat(ticks()).containsExactly("03-31 01:00");

        tidemark("pause", "nightly");
        clock.set("2024-10-26T12:00:00Z");
        tidemark("resume", "nightly");
        clock.set("2024-10-27T00:30:05Z");
        awaitNextTick("nightly", "2024-10-28 01:30");
        awaitEmptyQueue();

        assertThat(ticks()).containsExactly("03-31 01:00", "10-27 00:30");
        assertThat(notes()).hasSize(2);
    }

    @Test
    void threeMissedTicksMakeOneRun() {
        configure(daily("nightly", "0 2 * * *"));
        clock.set("2024-09-01T12:00:00Z");
        Running first = daemon();
        awaitNextTick("nightly", "2024-09-02 02:00");
        first.stop().exits(0);
        assertThat(ticks()).as("a new schedule owes nothing").isEmpty();

        clock.set("2024-09-04T12:00:00Z");
        assertThat(tidemark("status").out()).contains("2024-09-02 02:00:00 (overdue: is a daemon running?)");
        daemon();

        awaitNextTick("nightly", "2024-09-05 02:00");
        awaitEmptyQueue();
        awaitRuns("nightly|schedule|succeeded");
    }

    @Test
    void aScheduleEditedWhileNoDaemonRanOwesNothing() {
        configure(daily("nightly", "0 2 * * *"));
        clock.set("2024-09-01T12:00:00Z");
        Running first = daemon();
        awaitNextTick("nightly", "2024-09-02 02:00");
        first.stop();

        configure(daily("nightly", "0 3 * * *"));
        clock.set("2024-09-04T12:00:00Z");
        daemon();

        awaitNextTick("nightly", "2024-09-05 03:00");
        assertThat(ticks()).isEmpty();
    }

    @Test
    void ticksDuringARunMergeIntoOne() {
        configure(daily("nightly", "0 2 * * *"));
        clock.set("2024-09-01T12:00:00Z");
        daemon();
        awaitNextTick("nightly", "2024-09-02 02:00");
        Db gate = holdGate();

        for (int day = 2; day <= 5; day++) {
            clock.set("2024-09-0" + day + "T02:00:05Z");
            awaitNextTick("nightly", "2024-09-0" + (day + 1) + " 02:00");
            awaitAtGate(1);
        }
        JsonNode queued = tidemark("status", "--json").json().get("queued");
        gate.close();

        assertThat(queued.findValuesAsText("name")).containsExactly("nightly");
        awaitEmptyQueue();
        assertThat(ticks()).containsExactly("09-02 02:00", "09-03 02:00");
        assertThat(notes()).hasSize(2);
    }

    @Test
    void aTickWaitsForARunThatSomeoneTyped() {
        configure(daily("nightly", "0 2 * * *") + "  other: {schedule: '1 2 * * *', steps: [" + note("other") + "]}\n");
        clock.set("2024-09-01T12:00:00Z");
        daemon();
        awaitNextTick("other", "2024-09-02 02:01");
        Db gate = holdGate();
        Running typed = start("run", "nightly");
        awaitAtGate(1);

        clock.set("2024-09-02T02:01:05Z");
        awaitRuns("nightly|command|running", "other|schedule|succeeded");
        gate.close();

        typed.await().exits(0);
        awaitRuns("nightly|command|succeeded", "other|schedule|succeeded", "nightly|schedule|succeeded");
    }

    @Test
    void aPauseOutlastsARestartAndOwesNothing() {
        configure(daily("nightly", "0 2 * * *"));
        clock.set("2024-09-01T12:00:00Z");
        Running first = daemon();
        awaitNextTick("nightly", "2024-09-02 02:00");
        assertThat(tidemark("pause", "nightly").out()).contains("nightly is paused");
        first.awaitSaying("nightly is paused").stop();

        clock.set("2024-09-03T12:00:00Z");
        Running second = daemon().awaitSaying("nightly is paused");
        assertThat(tidemark("status", "--json").json().at("/jobs/0/paused").asBoolean())
                .isTrue();
        tidemark("resume", "nightly");
        second.awaitSaying("nightly is resumed");
        assertThat(tidemark("status").out()).contains("2024-09-04 02:00:00");

        clock.set("2024-09-04T02:00:05Z");
        awaitRuns("nightly|schedule|succeeded");
        assertThat(ticks()).containsExactly("09-04 02:00");
        assertThat(misused("pause", "nihgtly")).contains("Did you mean 'nightly'?");
    }

    @Test
    void aRenamedJobLosesItsTriggerAndItsRunEndsAsItBegan() throws Exception {
        configure(daily("old", "0 2 * * *"));
        clock.set("2024-09-01T12:00:00Z");
        Running daemon = daemon();
        awaitNextTick("old", "2024-09-02 02:00");
        Db gate = holdGate();
        clock.set("2024-09-02T02:00:05Z");
        awaitAtGate(1);
        clock.set("2024-09-03T02:00:05Z");
        awaitNextTick("old", "2024-09-04 02:00");

        configure(daily("new", "0 2 * *"));
        daemon.awaitSaying("the earlier one stays in force").awaitSaying("it has 4 fields");
        assertThat(routes()).containsExactlyInAnyOrder("job-old", "tick-old.1");

        configure(daily("new", "0 2 * * *"));
        awaitRows("select job from tidemark.schedule", "new");
        assertThat(routes()).containsExactlyInAnyOrder("job-new", "tick-new.1");
        gate.close();
        awaitEmptyQueue();
        clock.set("2024-09-04T02:00:05Z");

        awaitRuns("old|schedule|succeeded", "new|schedule|succeeded");
        assertThat(notes()).containsExactly("old", "new");
        assertThat(warehouse.count("tidemark.pause")).isZero();
    }

    /** The sweep takes only ticks that are a second old, so a younger one came through Quartz. */
    @Test
    void quartzDeliversTicksAsTheyFall() {
        configure(
                "zone: Etc/GMT+5\njobs:\n  café: {schedule: ['* * * * * ?', '0 0 1 ? * 6#3', '0 0 0 1 1 ? 2001'], steps: ["
                        + note("tick") + "]}\n");
        daemon();

        awaitRows(
                "select exists (select from tidemark.queue where outcome = 'succeeded' and queued_at < tick + '1s')",
                "t");
    }
}
