package dev.tidemark.load.netchange;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testing.Db;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random writes from several connections, among runs, moves and failures, end with every export equal to the source. */
class RandomWritesTest extends Ledger {
    private static final int PARENTS = 60;
    private static final int WRITERS = 3;
    private static final int STEPS = 24;
    private static final int WRITES_A_STEP = 30;
    private static final String TOTALS = "select ledger_id, count(*), sum(amount) from line group by 1";

    /** Cuts, from inside a batch, the connection that a row of the table {@code fault} names, or fails the batch. */
    private static final String FAULTS = """
            checks:
              fault: >-
                select 1 from fault where (select count(*) from ods.line) %% 3 = 0 and case kind
                when 'source' then (select count(pg_terminate_backend(pid, 30000)) < 0 from pg_stat_activity
                  where datname = '%s' and application_name like 'tidemark%%')
                when 'warehouse' then pg_terminate_backend(pg_backend_pid())
                else true end
            """;

    private final AtomicBoolean writing = new AtomicBoolean(true);
    private final Semaphore writes = new Semaphore(0);

    @ParameterizedTest
    @ValueSource(longs = {1, 2})
    void everyExportEndsEqualToTheSource(long seed) {
        var random = new Random(seed);
        createTables();
        book(1, PARENTS / 2);
        warehouse.execute("create table fault (kind text)");
        declare("  - {target: ods.total, query: '" + TOTALS + "', parent_key: ledger_id}\nbatch_size: 15\n"
                + FAULTS.formatted(source.value("select current_database()")));
        installAndRun();
        List<CompletableFuture<Void>> writers = IntStream.range(0, WRITERS)
                .mapToObj(unused -> new Random(random.nextLong()))
                .map(own -> CompletableFuture.runAsync(
                        () -> write(source.session(), own), work -> new Thread(work).start()))
                .toList();

        try {
            for (int step = 0; step < STEPS; step++) {
                writes.release(WRITES_A_STEP);
                operate(random);
            }
        } finally {
            writing.set(false);
            writes.release(WRITERS);
            writers.forEach(CompletableFuture::join);
        }
        run();

        assertAgrees();
        assertEqual(
                "(select t.* from (" + TOTALS + ") t join ledger using (ledger_id) where booked >= '2020-01-01')",
                "ods.total");
        assertThat(status().get("backlog").asLong()).isZero();
    }

    private void operate(Random random) {
        switch (random.nextInt(8)) {
            case 0 -> {
                tidemark("backfill", "cancel", "ledger");
                tidemark("backfill", "make", "ledger", "--order-by", "booked desc", "--allow-shrink");
            }
            case 1 -> tidemark("backfill", "move", "ledger");
            case 2 -> tidemark("verify", "ledger");
            case 3, 4, 5 -> {
                String kind = List.of("source", "warehouse", "check").get(random.nextInt(3));
                warehouse.execute("insert into fault values ('" + kind + "')");
                assertThat(attempt("run", "ledger").err()).doesNotContain("refresh");
                warehouse.execute("delete from fault");
            }
            default -> tidemark("run", "nightly");
        }
    }

    /** A transaction stays open while its writer waits for the next step, and so across runs. */
    private void write(Db session, Random random) {
        session.execute("set lock_timeout = '20ms'; begin");
        for (writes.acquireUninterruptibly(); writing.get(); writes.acquireUninterruptibly()) {
            try {
                session.execute(statement(random));
            } catch (IllegalStateException refused) {
                assertThat(refused).hasMessageFindingMatch("duplicate key|lock timeout|deadlock");
                session.execute("rollback; begin");
            }
        }
        session.execute("commit");
    }

    private static String statement(Random random) {
        int parent = random.nextInt(PARENTS);
        int other = random.nextInt(PARENTS);
        int line = parent * 10 + random.nextInt(2);
        return switch (random.nextInt(14)) {
            case 0, 1 -> "insert into ledger values (%d, '2020-06-01', 1) on conflict do nothing".formatted(parent);
            case 2, 3 -> "insert into line values (%d, %d, 1) on conflict do nothing".formatted(line, other);
            case 4 ->
                "update ledger set amount = amount * 1.0, booked = date '2019-12-20' + %d where ledger_id = %d"
                        .formatted(other, parent);
            case 5 -> "update ledger set ledger_id = %d where ledger_id = %d".formatted(other, parent);
            case 6 -> "update line set ledger_id = nullif(%d, 0) where line_id = %d".formatted(other, line);
            case 7 -> "update line set amount = amount + 1 where ledger_id = " + parent;
            case 8 -> "delete from ledger where ledger_id = " + parent;
            case 9 -> "delete from line where line_id = " + line;
            case 10 -> other % 3 == 0 ? "rollback; begin" : "commit; begin";
            default -> "commit; begin";
        };
    }
}
