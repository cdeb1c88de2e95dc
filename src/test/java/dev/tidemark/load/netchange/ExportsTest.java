package dev.tidemark.load.netchange;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** The shapes that parents and exports take. */
class ExportsTest extends Ledger {
    @Test
    void columnsAndWhereNarrowAnExport() {
        createTables();
        book(1, 3);
        declare("""
                  - {target: ods.large, columns: [amount, ledger_id], where: amount > 2 or amount < 0}
                  - {target: ods.bare, table: line, parent_key: ledger_id, columns: [ledger_id]}
                """);
        installAndRun();

        source.execute("update ledger set amount = 4 - amount; delete from line where line_id = 20");
        run();

        assertThat(warehouse.content("ods.large")).containsExactly("(3,1)");
        assertEqual("(select ledger_id from line)", "ods.bare");
    }

    @Test
    void theTablesBehindAQueryAreCaptured() {
        createTables();
        book(1, 3);
        source.execute("""
                create table note (id serial primary key, about integer references ledger, body text);
                create table tag (ledger_id bigint, tag text);
                create view tags as select ledger_id, count(*) from tag group by 1
                """);
        declare("""
                  - {target: ods.notes, query: 'select about as id, max(body) from note group by 1', parent_key: id, key: id}
                  - {target: ods.tags, table: tags, parent_key: ledger_id}
                """);
        installAndRun();

        source.execute(
                "insert into note (about, body) values (2, 'b'); insert into tag values (3, 'x'), (3000000000, 'y')");
        assertThat(run().err()).contains("3 queued keys");
        assertThat(warehouse.content("ods.notes")).containsExactly("(2,b)");
        assertThat(warehouse.content("ods.tags")).containsExactly("(3,1)");

        source.execute("create or replace view tags as select ledger_id, count(*) * 2 as count from tag group by 1");
        run();
        assertThat(warehouse.content("ods.tags")).containsExactly("(3,2)");
    }

    @Test
    void aChangeToALookupTableRefreshesUnlessItIsUncaptured() {
        createTables();
        book(1, 2);
        source.execute("create table rate (factor numeric); insert into rate values (2)");
        String export =
                "  - {target: ods.worth, query: 'select ledger_id, amount * factor as worth from ledger, rate', parent_key: ledger_id}\n";
        declare(export);
        installAndRun();

        source.execute("update rate set factor = 3");
        tidemark("verify", "ledger");
        assertThat(run().err()).contains("the lookup table public.rate changed");
        assertThat(warehouse.content("ods.worth")).containsExactly("(1,3)", "(2,6)");

        declare(export + "uncaptured: [rate]");
        source.execute("update rate set factor = 4");
        installAndRun();
        assertThat(warehouse.content("ods.worth")).containsExactly("(1,3)", "(2,6)");
        assertThat(source.count("pg_trigger where tgrelid = 'rate'::regclass")).isZero();
    }

    @Test
    void compositeKeysOfOddNamesAndTypesWorkInTheWarehouseItself() {
        warehouse.execute("""
                create type side as enum ('in', 'out');
                create table "Order's $tm$ %s" ("User ID" varchar(9), "order" date, größe side, doc json, primary key ("User ID", "order", größe));
                create table part (s side, d date, u text, n integer);
                """);
        configure("""
                loads:
                  ledger:
                    kind: net-change
                    table: '"Order''s $tm$ %s"'
                    batch_size: 2
                    exports:
                      - target: ods.orders
                      - {target: ods.part, table: part, parent_key: [u, d, s]}
                """);
        installAndRun();

        warehouse.session().execute("""
                insert into "Order's $tm$ %s" select u, '2024-04-03', s, '{}'
                from unnest(array['', 'NULL', 'a"b,\\', ' {x}''?']) u, unnest(enum_range(null::side)) s;
                insert into part select größe, "order", "User ID", 1 from "Order's $tm$ %s", generate_series(1, 2)
                """);
        run();
        assertThat(warehouse.content("ods.part")).hasSize(16).isEqualTo(warehouse.content("part"));

        warehouse.execute("delete from ods.part where s = 'in'");
        tidemark("refresh", "ledger", "--only", "\"User ID\" = ''");
        tidemark("backfill", "move", "ledger", "--all");
        tidemark("verify", "ledger");
        run();
        assertThat(warehouse.content("ods.part")).isEqualTo(warehouse.content("part"));
        assertThat(warehouse.content("ods.orders")).isEqualTo(warehouse.content("\"Order's $tm$ %s\""));
    }

    @Test
    void targetsMayReferToEachOther() {
        warehouse.execute("create schema ods; create table ods.ledger (" + LEDGER + "); create table ods.line (" + LINE
                + ", foreign key (ledger_id) references ods.ledger)");
        loaded(2);

        source.execute("delete from ledger where ledger_id = 1");
        book(3, 3);
        run();

        assertAgrees();
    }

    @Test
    void anAddedExportIsLoadedWholeAndAnAddedColumnByARefresh() {
        loaded(2);

        declare("  - target: ods.again");
        run();
        assertEqual("ledger", "ods.again");

        source.execute("alter table line add note text default 'x'");
        run();
        assertThat(status().get("incomplete").asText()).contains("ods.line lack \"note\"");
        tidemark("refresh", "ledger");
        assertAgrees();
        assertThat(state()).isEqualTo("ok");
    }

    @Test
    void mistakesInAnExportAreNamed() {
        createTables();

        declare("  - {target: ods.x, table: line}");
        assertThat(misused("run", "ledger")).contains("tidemark.yaml:17", "'parent_key' is missing");
        declare("  - target: ods.line");
        assertThat(misused("run", "ledger")).contains("another export has this target");
        declare("  - {target: ods.x, table: line, parent_key: [ledger_id, line_id]}");
        assertThat(fails("capture", "install", "ledger")).contains("has 2 columns");
        declare("  - {target: ods.x, columns: [amount]}");
        assertThat(fails("capture", "install", "ledger")).contains("must include \"ledger_id\"");
        declare("key: [amount]");
        assertThat(fails("capture", "install", "ledger")).contains("may be NULL");
    }
}
