package dev.tidemark.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HousekeepingTest extends DaemonScenario {
    @BeforeEach
    void makeSource() {
        source.execute(
                "create table sale (id int primary key, at timestamptz not null); insert into sale values (1, '2024-01-01Z')");
        clock.set("2024-09-01T12:00:00Z");
    }

    @Test
    void eachLapseIsLoggedOnceByTwoDaemons() {
        configure("""
                loads:
                  sales: {kind: mirror, source: erp, table: sale, target: public.sale, fresh_within: 2h}
                  unrun: {kind: mirror, source: erp, table: sale, target: public.unrun, fresh_within: 5h}
                """);
        String stale = "select load from tidemark.events where name = 'load.stale' order by id";
        tidemark("run", "sales");
        daemon();
        daemon();
        awaitRows("select count(*) from tidemark.lapse", "2");
        assertThat(events("load.stale")).isEmpty();

        clock.advance(Duration.ofHours(3));
        awaitRows(stale, "sales");
        clock.advance(Duration.ofHours(3));
        awaitRows(stale, "sales", "unrun");
        assertThat(tidemark("status", "--json").json().get("loads").findValuesAsText("stale"))
                .containsExactly("true", "true");

        tidemark("run", "sales");
        clock.advance(Duration.ofHours(3));
        awaitRows(stale, "sales", "unrun", "sales");
        assertThat(events("load.stale").get(1)).contains("unrun is stale: it has had no good run since");
    }

    @Test
    void anAlertOutlastsItsEvent() {
        configure("jobs:\n  nightly: {steps: [" + GATE + "]}\n");
        tidemark("run", "nightly");
        tidemark("run", "nightly");
        warehouse.execute("""
                insert into tidemark.alert (filter, id, at, name, level, message, detail)
                select 'of another daemon', id, at, name, level, message, detail from tidemark.event where id = 2
                """);
        clock.advance(Duration.ofDays(91));

        daemon();

        awaitRows("select id from tidemark.events");
        assertThat(warehouse.rows("select id, name from tidemark.alert")).containsExactly("2|run.succeeded");
    }

    @Test
    void oldRunsAndEventsGoWhileProgressAndWhatCanBeResumedStay() {
        configure("""
                keep_history: 30d
                loads:
                  sales: {kind: window, source: erp, table: sale, target: public.sale, time: at}
                jobs:
                  broken: {steps: [%s, {sql: select from missing}]}
                  recent: {steps: [%s]}
                """.formatted(note("first step"), GATE));
        tidemark("run", "sales");
        tidemark("run", "sales");
        fails("run", "broken");
        fails("run", "broken");
        fails("run", "broken", "--resume");
        tidemark("run", "recent");
        clock.advance(Duration.ofDays(20));
        tidemark("run", "recent");
        tidemark("run", "recent");
        clock.advance(Duration.ofDays(20));
        String position =
                tidemark("status", "--json").json().at("/loads/0/position").asText();

        daemon();

        awaitRows("select id from tidemark.runs order by id", "2", "4", "5", "7", "8");
        awaitRows("select job from tidemark.events", "recent", "recent");
        assertThat(tidemark("status", "--json").json().at("/loads/0/position").asText())
                .isEqualTo(position)
                .isNotEmpty();
        warehouse.execute("create table public.missing ()");
        tidemark("run", "broken", "--resume");
        assertThat(notes()).hasSize(2);
    }
}
