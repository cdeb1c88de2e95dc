package dev.tidemark.load.snapshot;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.testing.Scenario;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;

/** The load {@code open_ar}, over a source with three open invoices. */
abstract class Receivables extends Scenario {
    static final String BACKUP = "backup: {folder: backups, keep_days: 3}";

    final Path backups = home.resolve("backups");

    @BeforeEach
    void threeInvoices() {
        source.execute("""
                create table receivable (invoice_id integer primary key, note varchar(40), amount numeric(12,2));
                insert into receivable values (1, 'a', 10), (2, '=1+1', -5), (3, null, 30)""");
        clock.set("2024-09-01T02:00:00Z");
        declare(BACKUP);
    }

    /** Declares the load with these further lines. */
    void declare(String lines) {
        declare("", lines);
    }

    void declare(String topLevel, String lines) {
        configure(topLevel + "\nloads:\n  open_ar:\n"
                + ("kind: snapshot\nsource: erp\ntable: receivable\ntarget: snap.open_ar\n" + lines).indent(4));
    }

    /** Runs the load at two in the morning of each date. */
    void nights(String... dates) {
        for (String date : dates) {
            clock.set(date + "T02:00:00Z");
            tidemark("run", "open_ar");
        }
    }

    void loseTheWarehouse() {
        warehouse.execute("drop schema snap, tidemark cascade");
    }

    List<String> files() {
        String[] names = backups.toFile().list();
        return names == null ? List.of() : Stream.of(names).sorted().toList();
    }

    /** The date of each of the load's CSV files. */
    List<String> backedUpDates() {
        return files().stream()
                .filter(name -> name.matches("open_ar_\\d.*Z\\.csv(\\.gz)?"))
                .map(name -> name.substring(8, 18))
                .toList();
    }

    /** The date's first file with that ending. */
    Path file(String date, String ending) {
        return backups.resolve(files().stream()
                .filter(name -> name.startsWith("open_ar_" + date) && name.endsWith(ending))
                .findFirst()
                .orElseThrow());
    }

    /** How many rows {@code _latest} has for each date. */
    List<String> latest() {
        return warehouse.rows("select tm_snapshot_date, count(*) from snap.open_ar_latest group by 1 order by 1");
    }

    JsonNode status() {
        return tidemark("status", "--json").json().at("/loads/0");
    }
}
