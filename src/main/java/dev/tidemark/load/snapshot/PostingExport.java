package dev.tidemark.load.snapshot;

import dev.tidemark.Console;
import dev.tidemark.database.CopyRows;
import dev.tidemark.database.Quote;
import dev.tidemark.database.Session;
import dev.tidemark.load.snapshot.backup.Backup;
import dev.tidemark.load.snapshot.backup.CsvEncoder;
import dev.tidemark.load.snapshot.backup.Layout;
import java.io.IOException;
import java.util.Optional;

/** Streams a posting out of the warehouse as CSV. */
record PostingExport(PostingTable table, Posting posting, Layout layout) implements Backup.Export {
    private static final int PROGRESS_ROWS = 4096;

    @Override
    public void to(CsvEncoder csv) throws IOException {
        Session warehouse = table.warehouse();
        String copy = "copy (select %s from %s) to stdout (format csv)"
                .formatted(Quote.names(layout.names()), table.rowsOf(posting));
        Optional<IOException> fault = warehouse.transaction(() -> {
            // The text of a backup must not depend on a zone, or it could not be compared with the rows later.
            warehouse.execute("set local timezone = 'UTC'");
            try (CopyRows rows = warehouse.copy().out(copy)) {
                return encode(rows, csv);
            }
        });
        if (fault.isPresent()) {
            throw fault.get();
        }
    }

    private Optional<IOException> encode(CopyRows rows, CsvEncoder csv) {
        try (Console.Progress progress =
                table.run().context().console().progress(table.load().name(), posting::rows)) {
            long count = 0;
            for (byte[] row = rows.next(); row != null; row = rows.next()) {
                csv.row(row);
                if (++count % PROGRESS_ROWS == 0) {
                    progress.advance(PROGRESS_ROWS);
                }
            }
            return Optional.empty();
        } catch (IOException fault) {
            while (rows.next() != null) {
                // A COPY that is left halfway costs the session, and its lock.
            }
            return Optional.of(fault);
        }
    }
}
