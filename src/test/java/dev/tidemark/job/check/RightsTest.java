package dev.tidemark.job.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.testing.Db;
import dev.tidemark.testing.Scenario;
import dev.tidemark.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Runs every kind under roles that were given the SQL of the page on rights, and nothing else. */
class RightsTest extends Scenario {
    private static final String LOADS = """
            loads:
              invoices:  {kind: window, source: erp, table: sales.invoice, target: fact.invoice, time: stamp}
              customers: {kind: mirror, source: erp, table: sales.customer, target: legacy.customer}
              open_ar:   {kind: snapshot, source: erp, table: sales.invoice, target: fact.open_ar, backup: {folder: backups}}
              whole:
                {kind: run-id, source: erp, table: sales.customer, target: fact.whole, write: append, run_ids_per_transaction: -1}
              prices:    {kind: file, folder: inbox, target: fact.price, settle: 0s}
              history:   {kind: run-id, table: fact.price, target: fact.s_price, write: satellite, key: [sku]}
              ledger:
                kind: net-change
                source: erp
                table: sales.invoice
                exports: [{target: fact.ledger}, {target: fact.line, table: sales.line, parent_key: [invoice]}]
            jobs:
              nightly: {steps: [invoices, customers, open_ar, whole, prices, history, {move_batch: ledger}, ledger]}
            """;

    private List<String> grants() throws IOException {
        return Pattern.compile("(?s)```sql\n(.*?)```")
                .matcher(Files.readString(Path.of("docs/rights.md")))
                .results()
                .map(block -> block.group(1)
                        .replace("database erp", "database " + TestServer.databaseOf(source.url()))
                        .replace("database dw", "database " + TestServer.databaseOf(warehouse.url())))
                .toList();
    }

    private static String as(Db database, String role) {
        return TestServer.as(database.url(), role, "x");
    }

    private void makeDatabasesThatGrantNothing() {
        for (String role : List.of("tm_reader", "tm_owner", "tm_application", "tm_loader", "tm_analyst")) {
            source.execute("create role " + role + " login password 'x'");
        }
        for (Db database : List.of(source, warehouse)) {
            database.execute("revoke all on schema public from public; revoke all on database %s from public"
                    .formatted(TestServer.databaseOf(database.url())));
        }
        source.execute("""
                create schema sales authorization tm_owner; set role tm_owner;
                create table sales.invoice (id int primary key, total int, stamp timestamptz);
                create table sales.line (id int primary key, invoice int); create table sales.customer (id int primary key);
                insert into sales.invoice values (1, 10, '2024-01-01'), (2, 20, '2024-01-02'), (3, 30, '2024-01-03');
                insert into sales.line values (1, 1), (2, 2); insert into sales.customer values (1), (2);
                grant usage on schema sales to tm_application; grant all on all tables in schema sales to tm_application;
                reset role""");
        warehouse.execute("""
                create schema fact; create schema legacy;
                create table legacy.customer (id int primary key); insert into legacy.customer values (9)""");
    }

    @Test
    void thePageGrantsEnoughForEveryKind() throws IOException {
        List<String> grants = grants();
        assertThat(grants).hasSize(6);
        makeDatabasesThatGrantNothing();
        source.execute(grants.get(0)).execute(grants.get(1));
        warehouse.execute(grants.get(2)).execute(grants.get(3));
        write(
                "tidemark.yaml",
                "warehouse: \"%s\"\nsources: {erp: \"%s\"}\n%s"
                        .formatted(as(warehouse, "tm_loader"), as(source, "tm_reader"), LOADS));
        write("inbox/monday.csv", "sku,price\na,1\n");

        assertThat(attempt("check").exits(1).out()).contains("capture install ledger", "1 fault.");
        source.execute(
                "set role tm_owner;" + tidemark("capture", "sql", "ledger").out() + "; reset role");
        tidemark("check");
        tidemark("run", "nightly");

        warehouse.execute(grants.get(4)).execute(grants.get(5));
        try (var analyst = new Db(as(warehouse, "tm_analyst"))) {
            analyst.execute("select tidemark.set_setting('invoices.lookback', '1h')");
            analyst.execute("select tidemark.set_override('nightly', '2024-01-01Z')");
            source.execute("""
                    set role tm_application; delete from sales.invoice where id = 2; delete from sales.line where id = 2;
                    update sales.invoice set total = 11 where id = 1; insert into sales.customer values (3); reset role""");
            write("inbox/tuesday.csv", "sku,price\na,2\n");
            tidemark("backfill", "make", "ledger");
            tidemark("run", "nightly");

            assertThat(analyst.rows("select state from tidemark.runs where name = 'nightly'"))
                    .containsExactly("succeeded", "succeeded");
            assertThat(analyst.count("tidemark.events, tidemark.overrides, tidemark.settings"))
                    .isPositive();
            assertThat(analyst.rows("select price from fact.s_price_current")).containsExactly("2");
            assertThat(analyst.count("fact.open_ar_latest")).isEqualTo(2);
            assertThatThrownBy(() -> analyst.execute("delete from fact.invoice"))
                    .hasMessageContaining("permission denied");
        }
        assertEqual("sales.invoice", "fact.invoice");
        assertEqual("sales.invoice", "fact.ledger");
        assertEqual("sales.line", "fact.line");
        assertEqual("sales.customer", "legacy.customer");
        assertThat(warehouse.count("fact.whole")).isEqualTo(5);

        String tuesday = warehouse.value("select max(tm_run_id) from fact.price");
        tidemark("skip", "history", "--run-id", tuesday);
        tidemark("reload", "history", "--run-id", tuesday);
        tidemark("refresh", "ledger");
        warehouse.execute("drop table fact.open_ar cascade");
        tidemark("restore", "open_ar", "backups");
        assertThat(warehouse.count("fact.open_ar")).isEqualTo(5);
        tidemark("verify", "nightly");
        tidemark("check");
    }
}
