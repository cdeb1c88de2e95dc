package dev.tidemark.load.snapshot;

import dev.tidemark.Console;
import dev.tidemark.database.Quote;
import dev.tidemark.database.Session;
import dev.tidemark.load.snapshot.backup.Backup;
import dev.tidemark.load.snapshot.backup.CsvEncoder;
import dev.tidemark.load.snapshot.backup.Layout;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Streams a posting out of the warehouse as CSV. */
record PostingExport(PostingTable table, Posting posting, Layout layout) implements Backup.Export {
    @Override
    public void to(CsvEncoder csv) throws IOException {
        Session warehouse = table.warehouse();
        String copy = "copy (select %s from %s) to stdout (format csv)"
                .formatted(Quote.names(layout.names()), table.rowsOf(posting));
        var sink = new Sink(csv);
        try (Console.Progress progress =
                table.run().context().console().progress(table.load().name(), posting::rows)) {
            warehouse.transaction(() -> {
                // The text of a backup must not depend on a zone, or it could not be compared with the rows later.
                warehouse.execute("set local timezone = 'UTC'");
                try {
                    warehouse.copyOut(copy, sink, progress::advance);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
        }
        if (sink.fault != null) {
            throw sink.fault;
        }
    }

    /** After a fault it lets the rest of the rows pass: a COPY that is left halfway costs the session, and its lock. */
    private static final class Sink extends OutputStream {
        private final CsvEncoder csv;
        private @Nullable IOException fault;

        Sink(CsvEncoder csv) {
            this.csv = csv;
        }

        @Override
        public void write(byte[] row) {
            try {
                if (fault == null) {
                    csv.row(row);
                }
            } catch (IOException e) {
                fault = e;
            }
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            write(Arrays.copyOfRange(bytes, offset, offset + length));
        }

        @Override
        public void write(int single) {
            throw new UnsupportedOperationException("COPY sends whole rows");
        }
    }
}
