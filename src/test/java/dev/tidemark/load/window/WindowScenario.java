package dev.tidemark.load.window;

import dev.tidemark.testing.Scenario;
import java.util.List;

/** A source table {@code invoice}, and the window load {@code invoices} that fills {@code fact.invoice} from it. */
public abstract class WindowScenario extends Scenario {
    protected static final String LOAD = "kind: window, source: erp, table: invoice, target: fact.invoice, time: at";

    protected void invoices() {
        invoices("timestamptz", "");
    }

    protected void invoices(String timeType, String options) {
        source.execute("create table invoice (id integer primary key, at " + timeType + ", total numeric)");
        load(options);
    }

    /** The audit is off unless asked for, so that it cannot hide a row that the window itself lost. */
    protected void load(String options) {
        configure("""
                loads:
                  invoices: {%s%s%s}
                jobs:
                  nightly: {steps: [invoices], retries: 0}
                """.formatted(
                LOAD, options.contains("audit") ? "" : ", audit: false", options.isEmpty() ? "" : ", " + options));
    }

    protected void insert(String values) {
        source.execute("insert into invoice values " + values);
    }

    /** One invoice a day from the first of January 2024, with IDs from 1. */
    protected void insertDays(int days) {
        source.execute("insert into invoice select n, timestamptz '2023-12-31 12:00Z' + n * interval '1 day', n"
                + " from generate_series(1, " + days + ") n");
    }

    protected Result run() {
        return tidemark("run", "nightly", "--json");
    }

    /** One of the counts of a run's first step: read, inserted, updated or deleted. */
    protected static long rows(Result result, String count) {
        return result.json().at("/steps/0/rows/" + count).asLong(-1);
    }

    protected List<String> ids() {
        return warehouse.rows("select id from fact.invoice order by id");
    }

    protected String mark() {
        return tidemark("status", "--json").json().at("/loads/0/figures/mark").asText();
    }

    protected void assertEqual() {
        assertEqual("invoice", "fact.invoice");
    }
}
