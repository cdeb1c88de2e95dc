package dev.tidemark.job.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testing.Db;
import dev.tidemark.testing.Scenario;
import dev.tidemark.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CheckTest extends Scenario {
    private static final String ITEMS = "kind: mirror, source: erp, table: item";
    private static final String EVERYTHING =
            "select nspname, relname, relnatts from pg_namespace n left join pg_class on relnamespace = n.oid"
                    + " where nspname !~ '^pg_' order by 1, 2";

    @BeforeEach
    void createSource() {
        source.execute("create table item (id int primary key, total numeric, stamp timestamptz)");
        source.execute("insert into item values (1, 2, '2024-01-01')");
    }

    private List<String> findings(int exit) {
        return attempt("check").exits(exit).out().lines().toList();
    }

    @Test
    void adviceAloneSucceedsAndNothingIsLeftBehind() {
        configure("""
                loads:
                  items:
                    {kind: window, source: erp, table: item, target: dw.item, time: stamp,
                     checks: {positive: select id from dw.item where total < 0}}
                  totals: {kind: mirror, query: select sum(total) from dw.item, target: mart.total}
                  report: {kind: mirror, query: "select * from mart.total, dw.item", target: report}
                jobs:
                  nightly: {steps: [items, totals, report, {sql: delete from report where id < 0}]}
                """);
        List<String> before = warehouse.rows(EVERYTHING);

        List<String> found = findings(0);

        assertThat(found)
                .containsExactly(
                        "advice  items: every run scans all of item, since no index begins with stamp. In the source:"
                                + " create index concurrently on item (stamp);",
                        "No faults in 3 loads and 1 job.");
        assertThat(warehouse.rows(EVERYTHING)).isEqualTo(before);
        tidemark("run", "nightly");
        List<String> written = warehouse.versions("report");
        source.execute("alter table item add column note text");
        assertThat(findings(0)).isEqualTo(found);
        assertThat(warehouse.versions("report")).isEqualTo(written);
        assertThat(warehouse.content("dw.item")).containsExactly("(1,2,\"2024-01-01 00:00:00+00\")");
    }

    @Test
    void everyFaultComesAtOnce() {
        source.execute("create view recent as select * from item");
        warehouse.execute(
                "create view a_view as select 1 as id; create table strict (id int, total date, region text not null)");
        configure("""
                  gone: "%s"
                loads:
                  typo: {kind: mirror, source: erp, tabel: item, target: typo}
                  unreachable: {kind: mirror, source: gone, table: item, target: unreachable}
                  no_table: {kind: mirror, source: erp, table: itme, target: no_table}
                  columns: {kind: window, source: erp, table: item, target: columns, key: [ib], time: stomp}
                  of_view: {kind: window, source: erp, table: recent, target: of_view, time: stamp}
                  into_view: {%2$s, target: a_view}
                  strict: {%2$s, target: strict}
                  checked: {%2$s, target: dw.item, checks: {a: selct 1, b: select totl from dw.item, c: select from dw.items}}
                  twin: {%2$s, target: twin}
                  twin_too: {%2$s, target: twin}
                  chained: {kind: mirror, table: dw.item, key: [di], target: chained}
                jobs:
                  nightly: {steps: [chained, checked, {sql: update dw.item set totl = 0}]}
                """.formatted(server.url("gone"), ITEMS));

        Result result = attempt("check").exits(2);

        assertThat(result.err()).contains(":6:37: unknown key 'tabel'", "the load twin fills public.twin too");
        assertThat(result.out().lines())
                .satisfiesExactlyInAnyOrder(
                        line -> assertThat(line).contains("source gone: no connection", "Create the database"),
                        line -> assertThat(line)
                                .contains("no_table: ", "\"itme\" does not exist", "Did you mean 'public.item'?"),
                        line -> assertThat(line).contains("columns: ", "'ib'. Did you mean 'id'?"),
                        line -> assertThat(line).contains("columns: ", "'stomp'. Did you mean 'stamp'?"),
                        line -> assertThat(line).contains("of_view: ", "key"),
                        line -> assertThat(line).contains("into_view: public.a_view is not a table"),
                        line -> assertThat(line).contains("strict: ", "\"region\"", "takes no NULL"),
                        line -> assertThat(line)
                                .contains("strict: ", "is date, which cannot take the source's numeric"),
                        line -> assertThat(line).contains("checked: the check 'a'", "syntax error"),
                        line -> assertThat(line).contains("checked: the check 'b'", "\"totl\" does not exist"),
                        line -> assertThat(line)
                                .contains(
                                        "checked: the check 'c'",
                                        "\"dw.items\" does not exist",
                                        "Did you mean 'dw.item'?"),
                        line -> assertThat(line).contains("chained: ", "'di'. Did you mean 'id'?"),
                        line -> assertThat(line).contains("nightly: chained reads a table that checked will create"),
                        line -> assertThat(line).contains("nightly: the step", "\"totl\""),
                        line -> assertThat(line).isEqualTo("16 faults."));
        assertThat(attempt("check", "--json").json().get("faults")).hasSize(14);
    }

    @Test
    void aFaultInADaemonsKeyHidesNoOther() {
        configure("""
                max_runs: 0
                keep_history: 0d
                jmx: {port: 9010}
                loads: {a: {kind: mirror, source: erp, table: nothing_like_it, target: a}}
                """);

        Result result = attempt("check").exits(2);

        assertThat(result.err()).contains("from 1 to 100", "would keep nothing", "'password' is missing");
        assertThat(result.out()).contains("Mend the table's name", "4 faults.");
    }

    @Test
    void twoLoadsOnOneTargetDoNotRun() {
        configure("loads:\n  a: {%s, target: t}\n".formatted(ITEMS));
        tidemark("run", "a");
        configure("loads:\n  a: {%1$s, target: t}\n  b: {%1$s, where: id > 1, target: public.T}\n".formatted(ITEMS));

        assertThat(misused("run", "b")).contains("the load a fills public.t too");
        assertEqual("item", "t");
    }

    @Test
    void norDoTwoInDifferentFilesUntilOneIsToldToTakeOver() throws IOException {
        configure("loads:\n  a: {%s, target: t}\n".formatted(ITEMS));
        tidemark("run", "a");
        String first = Files.readString(home.resolve("tidemark.yaml"));
        write("moved.yaml", first);
        write("rival.yaml", first.replace("  a: {", "  b: {where: id > 1, "));

        assertThat(fails("run", "b", "--config", "rival.yaml")).contains("filled by the load a of", "tidemark reset b");
        assertThat(attempt("check", "--config", "rival.yaml").exits(1).out()).contains("filled by the load a");
        tidemark("run", "a", "--config", "moved.yaml");
        assertEqual("item", "t");

        tidemark("reset", "b", "--config", "rival.yaml");
        tidemark("run", "b", "--config", "rival.yaml");
        assertThat(fails("run", "a")).contains("filled by the load b");
    }

    @Test
    void sourcesAreCheckedWhileTheWarehouseIsOutOfReach() {
        write("tidemark.yaml", """
                warehouse: "%s"
                sources: {erp: "%s", unset: "{{env:UNSET}}"}
                loads:
                  a: {%s, columns: [totl], target: a}
                  b: {kind: mirror, source: unset, table: item, target: b}
                """.formatted(
                        TestServer.as(warehouse.url(), "tidemark", "hunter2"), source.url(), ITEMS));

        Result result = attempt("check").exits(2);

        assertThat(result.err()).contains("UNSET is not set");
        assertThat(result.out())
                .contains("warehouse: no connection", "password", "a: source erp: column \"totl\"", "3 faults.")
                .doesNotContain("hunter2");
    }

    @Test
    void aFileThatCannotBeReadIsBadConfiguration() {
        assertThat(misused("check")).contains("tidemark init");
        write("tidemark.yaml", "warehouse: [");

        assertThat(attempt("check", "--json")
                        .exits(2)
                        .json()
                        .at("/configuration/0")
                        .asText())
                .contains("not valid YAML");
    }

    @Test
    void oneRoundOfTheGrantsThatItPrintsIsEnough() {
        source.execute("""
                create role check_reader login password 'x'; create schema "Sales"; create table "Sales".deal (id int);
                create table guarded (id int); alter table guarded enable row level security;
                create table unrelated (id int); create table "Sales".item (id int)""");
        warehouse.execute("""
                create role check_writer login password 'x'; create schema old; create table old.item (id int);
                revoke temporary on database %s from public""".formatted(TestServer.databaseOf(warehouse.url())));
        write("tidemark.yaml", """
                warehouse: "%s"
                sources: {erp: "%s"}
                loads:
                  existing: {%s, target: old.item}
                  joined: {kind: mirror, source: erp, query: 'select * from "Sales".deal join guarded using (id)', target: new.deal}
                  plain: {%3$s, target: public.item}
                jobs: {all: {steps: [existing, joined, plain]}}
                """.formatted(
                        TestServer.as(warehouse.url(), "check_writer", "x"),
                        TestServer.as(source.url(), "check_reader", "x"),
                        ITEMS));

        String found = attempt("check").exits(1).out();
        obey(found, "As its administrator, run: ", source);
        obey(found, "In the warehouse, run: ", warehouse);

        assertThat(found).doesNotContain("unrelated", "\"Sales\".item");
        assertThat(findings(0)).containsExactly("No faults in 3 loads and 1 job.");
        tidemark("run", "all");
        assertThat(warehouse.content("old.item")).containsExactly("(1)");
    }

    private static void obey(String findings, String lead, Db administrator) {
        Pattern.compile(lead + "(.*)").matcher(findings).results().forEach(fix -> administrator.execute(fix.group(1)));
    }
}
