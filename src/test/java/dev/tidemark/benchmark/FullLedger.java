package dev.tidemark.benchmark;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;

/** A ledger of 10M rows with five exports, refreshed newest first in batches while an application writes to it. */
final class FullLedger {
    private static final int BATCH_KEYS = 20_000;
    private static final int BATCHES_A_RUN = 20;
    private static final int BATCHES_COMPARED = 9;
    private static final int MILLIS_BETWEEN_WRITES = 10;
    private static final String OPEN = "select id, customer_id, amount from sale where status = 'open'";
    private static final String LARGE = "select line_id, sale_id, amount from line where quantity > 8";
    private static final String TOTALS =
            "select sale_id, count(*) as lines, sum(amount) as amount from line group by 1";

    private static final String MORE_EXPORTS = """
                  - {target: public.open_sale, columns: [id, customer_id, amount], where: "status = 'open'"}
                  - {target: public.large_line, table: public.line, parent_key: [sale_id],
                     columns: [line_id, sale_id, amount], where: quantity > 8}
                  - {target: public.sale_total, query: "%s", parent_key: [sale_id], key: [sale_id]}
            """.formatted(TOTALS);

    /** Changes a sale, gives it another's line, and deletes a third with its lines. */
    private static final String WRITE = """
            with k (changed, robbed, deleted) as (values (?::bigint, ?::bigint, ?::bigint)),
            a as (update sale set amount = amount + 1, status = 'open' from k where id = changed and id <> deleted returning id),
            b as (update line set sale_id = a.id from k, a where line_id = robbed * 2 and sale_id <> deleted),
            c as (delete from line using k where sale_id = deleted)
            delete from sale using k where id = deleted
            """;

    private FullLedger() {}

    static void run(Bench bench) throws Exception {
        long parents = bench.scaled(10_000_000);
        Ledgers source = Ledgers.make(bench.database(), parents);
        Db warehouse = bench.database();
        Tidemark tidemark = bench.tidemark(warehouse, source.db(), Ledgers.LOAD + MORE_EXPORTS);
        tidemark.run("capture", "install", "sales");

        var writing = new AtomicBoolean(true);
        ExecutorService application = Executors.newSingleThreadExecutor();
        Future<Long> writes = application.submit(() -> write(source, writing));
        long start = System.nanoTime();
        try {
            refresh(tidemark, source, warehouse);
        } finally {
            writing.set(false);
            application.shutdown();
        }
        System.err.printf(
                "The refresh took %d s, beside %d transactions of the application.%n",
                (System.nanoTime() - start) / 1_000_000_000, writes.get());
        tidemark.run("run", "sales");

        source.requireIn(warehouse);
        warehouse.require("open_sale", source.db().digest("(" + OPEN + ")"));
        warehouse.require("large_line", source.db().digest("(" + LARGE + ")"));
        warehouse.require("sale_total", source.db().digest("(" + TOTALS + ")"));
        bench.report(
                "Refresh " + Bench.count(parents) + " parents in five exports under writes: a last batch",
                typicalBatch(warehouse, "desc"),
                Baseline.real("a first batch", typicalBatch(warehouse, "asc")),
                Goal.within(1));
    }

    private static void refresh(Tidemark tidemark, Ledgers source, Db warehouse) throws Exception {
        long parents = source.parents();
        String queue = source.db().value("select oid::regclass from pg_class where relname = 'queue'");
        tidemark.run(
                "refresh",
                "sales",
                "--only",
                "updated_at > '" + Sales.timeOf(parents - parents / 100) + "'",
                "--backfill-by",
                "updated_at desc",
                "--batch-size",
                String.valueOf(Math.min(BATCH_KEYS, parents / BATCHES_A_RUN + 1)));
        while (warehouse
                .value("select count(*) from tidemark.events where name = 'backfill.done'")
                .equals("0")) {
            tidemark.run("backfill", "move", "sales", "--batches", String.valueOf(BATCHES_A_RUN));
            tidemark.run("run", "sales");
            // The queue is made to be vacuumed every 10,000 entries, but this server has no autovacuum.
            source.db().execute("vacuum " + queue);
        }
    }

    /** The median of the full batches at one end, each timed from the end of the one before it in the same run. */
    private static Timing typicalBatch(Db warehouse, String end) throws SQLException {
        return new Timing(Double.parseDouble(warehouse.value("""
                select percentile_cont(0.5) within group (order by seconds) from (
                    select seconds from (
                        select number, key_count = max(key_count) over () as is_full,
                            extract(epoch from loaded_at - lag(loaded_at) over (order by number)) as seconds
                        from tidemark.backfill_batch) timed
                    where is_full and number %% %d <> 1 order by number %s limit %d) one_end
                """.formatted(BATCHES_A_RUN, end, BATCHES_COMPARED))), 0);
    }

    private static long write(Ledgers source, AtomicBoolean writing) throws SQLException, InterruptedException {
        var random = new Random(1);
        long transactions = 0;
        try (Connection connection = source.db().connect();
                PreparedStatement write = connection.prepareStatement(WRITE)) {
            for (; writing.get(); transactions++) {
                for (int key = 1; key <= 3; key++) {
                    write.setLong(key, 1 + random.nextLong(source.parents()));
                }
                write.execute();
                Thread.sleep(MILLIS_BETWEEN_WRITES);
            }
        }
        return transactions;
    }
}
