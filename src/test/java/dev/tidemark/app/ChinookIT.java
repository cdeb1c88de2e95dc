package dev.tidemark.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidemark.testing.Launcher;
import dev.tidemark.testing.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The main job on real data: a real daemon, whose only trigger is Quartz on the real clock. */
@Tag("shared")
class ChinookIT extends Scenario {
    private static final String LOADS = """
            http: off
            loads:
              invoices: {kind: window, source: erp, table: invoice, target: fact.invoice, time: invoice_date}
              customers: {kind: mirror, source: erp, table: customer, target: dim.customer}
              tracks: {kind: snapshot, source: erp, table: track, target: snap.track, backup: {folder: backups}}
              sales:
                kind: net-change
                source: erp
                table: invoice
                exports:
                  - target: ods.invoice
                  - {target: ods.invoice_line, table: invoice_line, parent_key: [invoice_id]}
            jobs:
              nightly:
                schedule: "*/3 * * * * ?"
                steps: [{parallel: [invoices, customers]}, sales, tracks]
            """;

    private static final String TRACK =
            "(select track_id, name, album_id, media_type_id, genre_id, composer, milliseconds, bytes, unit_price from %s)";

    @Test
    void everyTargetEqualsItsSourceAfterTheNextTick() throws IOException {
        source.execute(Files.readString(Path.of(System.getProperty("tidemark.shared"), "chinook.sql")));
        configure(LOADS);
        tidemark("capture", "install", "sales");

        try (Launcher.Started daemon = Launcher.ofCheckout(home).start("daemon", "--config", "tidemark.yaml")) {
            daemon.awaitSaying("The daemon is serving");
            awaitAWholeRun();
            assertThat(warehouse.count("fact.invoice")).isEqualTo(412);
            assertThat(warehouse.count("ods.invoice_line")).isEqualTo(2240);
            assertThat(warehouse.count("dim.customer")).isEqualTo(59);
            assertAllEqual();

            source.execute("""
                    insert into customer (customer_id, first_name, last_name, email) values (60, 'Zoë', 'O''Neil', '');
                    update customer set company = null, city = 'Łódź' where customer_id = 1;
                    insert into invoice (invoice_id, customer_id, invoice_date, total) values (413, 60, now(), 1.98);
                    insert into invoice_line values (2241, 413, 1, 0.99, 2);
                    update invoice set total = total + 1, invoice_date = now() where invoice_id = 7;
                    update invoice_line set invoice_id = 8 where invoice_line_id = 1;
                    delete from invoice_line where invoice_id = 9;
                    update track set unit_price = 1.29 where genre_id = 2""");
            awaitAWholeRun();
            assertThat(warehouse.count("fact.invoice")).isEqualTo(413);
            assertAllEqual();
        }
        assertThat(events("run.failed")).isEmpty();
        assertThat(home.resolve("backups")).isDirectoryContaining("glob:**/tracks_*.csv");
    }

    /** Waits for a run that begins after this call. */
    private void awaitAWholeRun() {
        String last = warehouse.value("select coalesce(max(id), 0) from tidemark.runs");
        await().atMost(Duration.ofMinutes(2))
                .until(() -> warehouse.count("tidemark.runs where state = 'succeeded' and id > " + last) > 0);
    }

    private void assertAllEqual() {
        assertEqual("invoice", "fact.invoice");
        assertEqual("customer", "dim.customer");
        assertEqual("invoice", "ods.invoice");
        assertEqual("invoice_line", "ods.invoice_line");
        String newest = "snap.track_latest where tm_snapshot_date = (select max(tm_snapshot_date) from snap.track)";
        assertEqual(TRACK.formatted("track"), TRACK.formatted(newest));
    }
}
