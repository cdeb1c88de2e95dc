package dev.tidemark.load.netchange;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.testing.Scenario;

/** The load {@code ledger}: parent n is booked n days into 2020 and has the lines 10n and 10n + 1. */
abstract class Ledger extends Scenario {
    static final String LEDGER = "ledger_id integer primary key, booked date not null, amount numeric";
    static final String LINE = "line_id integer primary key, ledger_id integer, amount numeric";

    void createTables() {
        source.execute("create table ledger (" + LEDGER + "); create table line (" + LINE + ");"
                + " create index on line (ledger_id)");
    }

    void book(int first, int last) {
        source.execute("""
                insert into ledger select n, date '2020-01-01' + n, n from generate_series(%d, %d) n;
                insert into line select n * 10 + i, n, i from generate_series(%1$d, %2$d) n, generate_series(0, 1) i
                """.formatted(first, last));
    }

    /** Declares the load, with more lines after its two exports, indented as if it stood at the margin. */
    void declare(String more) {
        configure("""
                properties: {cutoff: 2020-01-01}
                jobs:
                  off_peak: {steps: [{move_batch: ledger}]}
                  nightly: {steps: [{move_batch: ledger}, ledger]}
                loads:
                  ledger:
                    kind: net-change
                    source: erp
                    table: ledger
                    where: booked >= :#cutoff
                    exports:
                      - target: ods.ledger
                      - {target: ods.line, table: line, parent_key: [ledger_id]}
                """ + more.indent(4));
    }

    /** That many parents, captured and loaded. */
    void loaded(int parents) {
        createTables();
        book(1, parents);
        declare("");
        installAndRun();
    }

    void installAndRun() {
        tidemark("capture", "install", "ledger");
        run();
    }

    Result run() {
        return tidemark("run", "ledger");
    }

    void assertAgrees() {
        assertAgreesFrom("2020-01-01");
    }

    void assertAgreesFrom(String cutoff) {
        String parents = "(select * from ledger where booked >= '" + cutoff + "')";
        assertEqual(parents, "ods.ledger");
        assertEqual("(select * from line where ledger_id in (select ledger_id from " + parents + " p))", "ods.line");
    }

    JsonNode status() {
        return tidemark("status", "--json").json().at("/loads/0");
    }

    String state() {
        return status().get("state").asText();
    }

    String captureSchema() {
        return source.value("select nspname from pg_namespace where nspname like 'tidemark\\_ledger%'");
    }
}
