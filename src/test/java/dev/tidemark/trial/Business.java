package dev.tidemark.trial;

import dev.tidemark.testing.Db;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/** The application under trial: its tables, its loads, the writers that keep changing them, and the files it drops. */
final class Business {
    static final int RECEIVABLES = 200;

    private static final int WRITERS = 2;
    private static final int KEYS = 300;

    /** A day back, so that marks move at once. Only the open transactions then keep a late commit from being lost. */
    private static final String STAMP = "clock_timestamp() - interval '1 day'";

    private static final String TABLES = """
            create table invoice (id integer primary key, at timestamptz, total numeric);
            create table click (page integer, at timestamptz);
            create table customer (id integer primary key, name text);
            create table receivable as select id, 0 as amount, md5(id::text) as note from generate_series(1, %d) id;
            create table ledger (id integer primary key, amount integer);
            create table ledger_line (id integer primary key, ledger_id integer, amount integer);
            create index on invoice (at); create index on click (at); create index on ledger_line (ledger_id);
            insert into invoice select id, timestamptz '2024-01-01Z' + id * interval '1 hour', id from generate_series(1, 200) id;
            insert into click select id %% 3, timestamptz '2024-01-01Z' + id / 6 * interval '1 hour' from generate_series(1, 200) id;
            insert into customer select id, 'first' from generate_series(1, 200) id;
            insert into ledger select id, id from generate_series(1, 200) id;
            insert into ledger_line select id, id %% 200 + 1, id from generate_series(1, 300) id
            """.formatted(RECEIVABLES);

    /** The audit is off: it would mend a lost row before the trial could see the loss. */
    static final String LOADS = """
            loads:
              invoices: {kind: window, source: erp, table: invoice, target: dw.invoice, time: at, batch_size: 50, audit: false}
              clicks: {kind: window, source: erp, table: click, target: dw.click, time: at, write: append, batch_size: 50, audit: false}
              customers: {kind: mirror, source: erp, table: customer, target: dw.customer, allow_shrink: true}
              files: {kind: file, folder: inbox, target: dw.reading, types: {meter: integer, value: integer}}
              copies: {kind: run-id, table: dw.reading, target: dw.reading_copy, write: append, run_ids_per_transaction: 1}
              history: {kind: run-id, table: dw.reading, target: dw.s_meter, write: satellite, key: [meter], ignore: [file], run_ids_per_transaction: 2}
              ledger:
                kind: net-change
                source: erp
                table: ledger
                where: amount % 10 <> 0
                batch_size: 10
                exports: [{target: dw.ledger}, {target: dw.ledger_line, table: ledger_line, parent_key: [ledger_id]}]
              open_ar: {kind: snapshot, source: erp, table: receivable, target: dw.open_ar, backup: {folder: backups}}
            jobs:
              nightly:
                retries: 0
                steps:
                  - parallel: [invoices, clicks, customers]
                  - files
                  - copies
                  - history
                  - {move_batch: ledger}
                  - ledger
                  - {load: open_ar, always: true}
            """;

    private final Db source;
    private final Path inbox;
    private final Random random;
    private final List<String> dropped = new ArrayList<>();
    private final List<CompletableFuture<Void>> writers = new ArrayList<>();
    private volatile boolean writing;
    private int files;

    Business(Db source, Path home, Random random) {
        this.source = source.execute(TABLES);
        this.inbox = home.resolve("inbox");
        this.random = random;
    }

    /** Every row of every file so far, as {@code file|meter|value}. */
    List<String> dropped() {
        return dropped;
    }

    void dropFiles() {
        try {
            for (int more = random.nextInt(3); more >= 0; more--) {
                String name = "f%05d".formatted(++files);
                var text = new StringBuilder("file,meter,value\n");
                for (int meter = random.nextInt(3); meter < 9; meter += 1 + random.nextInt(3)) {
                    String row = name + "," + meter + "," + random.nextInt(3);
                    text.append(row).append('\n');
                    dropped.add(row.replace(',', '|'));
                }
                Path file = Files.writeString(Files.createDirectories(inbox).resolve(name + ".csv"), text);
                Files.setLastModifiedTime(file, FileTime.from(Instant.now().minusSeconds(60)));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Changes every table once, so that the next run has work whatever the writers do, and sets the writers going. */
    void startWriting() {
        for (int action = 0; action < 24; action++) {
            source.execute(statement(action, random));
        }
        writing = true;
        for (int writer = 0; writer < WRITERS; writer++) {
            var own = new Random(random.nextLong());
            writers.add(CompletableFuture.runAsync(() -> write(own), work -> new Thread(work).start()));
        }
    }

    void stopWriting() {
        writing = false;
        writers.forEach(CompletableFuture::join);
        writers.clear();
    }

    private void write(Random own) {
        while (writing) {
            try (var session = new Db(source.url())) {
                while (writing) {
                    session.execute("begin; set local deadlock_timeout = '20ms'");
                    for (int more = own.nextInt(3); more >= 0; more--) {
                        session.execute(statement(own.nextInt(8), own));
                        LockSupport.parkNanos(own.nextInt(40_000_000));
                    }
                    session.execute(own.nextInt(10) == 0 ? "rollback" : "commit");
                }
            } catch (IllegalStateException lostOrDeadlocked) {
                // The faults hit the application too, and it carries on as one would.
                LockSupport.parkNanos(50_000_000);
            }
        }
    }

    private static String statement(int action, Random random) {
        int key = 1 + random.nextInt(KEYS);
        int value = random.nextInt(1000);
        return switch (action % 8) {
            case 0 ->
                "insert into invoice values (%d, %s, %d) on conflict (id) do update set at = excluded.at, total = excluded.total"
                        .formatted(key, STAMP, value);
            case 1 ->
                "insert into click select %d, at from (select %s as at) one, generate_series(1, 2)"
                        .formatted(value, STAMP);
            case 2 ->
                "insert into customer values (%d, '%d') on conflict (id) do update set name = excluded.name"
                        .formatted(key, value);
            case 3 ->
                "delete from %s where id = %d"
                        .formatted(List.of("customer", "ledger", "ledger_line").get(value % 3), key);
            case 4 -> {
                int from = 1 + key % (RECEIVABLES - 1);
                yield "update receivable set amount = amount + case id when %d then %d else -%2$d end where id in (%1$d, %1$d + 1)"
                        .formatted(from, value);
            }
            case 5, 6 ->
                "insert into ledger values (%d, %d) on conflict (id) do update set amount = excluded.amount"
                        .formatted(key, value);
            default ->
                "insert into ledger_line values (%d, %d, %d) on conflict (id) do update set ledger_id = excluded.ledger_id"
                        .formatted(key, 1 + value % KEYS, value);
        };
    }
}
