package dev.tidemark.load.file;

import dev.tidemark.Words;
import dev.tidemark.control.Counts;
import dev.tidemark.control.Deliveries;
import dev.tidemark.control.Event;
import dev.tidemark.load.file.FileLedger.Entry;
import dev.tidemark.load.file.csv.BadFile;
import dev.tidemark.load.file.csv.CsvFile;
import dev.tidemark.load.file.csv.Header;
import dev.tidemark.load.file.csv.OpenFile;
import dev.tidemark.transfer.Target;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.csv.CSVRecord;

/**
 * A file whose header is read and whose table is ready for it.
 *
 * @param name the name under which it landed
 * @param earlier what the ledger has under its run ID
 */
record PreparedFile(
        FileRun run, FileState file, String name, long runId, Optional<Entry> earlier, Header header, Target target) {
    /** Call it outside a batch: changes of the table commit on their own. */
    static PreparedFile prepare(FileRun run, FileState file, String name, long runId, Optional<Entry> earlier) {
        CsvFile csv = run.settings().csv(file.path());
        Header header = csv.header(run.target().names());
        run.target()
                .requireFit(
                        header,
                        () -> earlier.filter(Entry::isLoaded)
                                .or(() -> run.ledger().before(runId))
                                .map(Entry::columns)
                                .orElse(List.of()));
        Target target = run.target()
                .prepare(
                        header,
                        columns -> run.load().scratch(() -> {
                            try (OpenFile open = csv.open(header)) {
                                new FileRows(run.load(), open, open.parse(), name, runId).tryOut(columns);
                                return open;
                            }
                        }));
        return new PreparedFile(run, file, name, runId, earlier, header, target);
    }

    OpenFile open() {
        return run.settings().csv(file.path()).open(header);
    }

    /** Writes the rows and the ledgers, inside the batch. */
    Counts write(OpenFile open, Iterator<CSVRecord> records) {
        var rows = new FileRows(run.load(), open, records, name, runId);
        Optional<Entry> loaded = earlier.filter(Entry::isLoaded);
        if (loaded.isEmpty() && run.settings().runIdPattern().isPresent() && hasRows()) {
            throw new BadFile(target.name() + " already has rows of run ID " + runId + " that came from no file.");
        }
        Counts counts = loaded.isPresent() ? rows.replace(target, loaded.get().columns()) : rows.append(target);
        run.ledger().recordLoaded(runId, name, file.size(), open.sha256(), header.columns());
        Deliveries deliveries = run.deliveries();
        // A new revision makes the run-ID loads downstream read the delivery again.
        if (loaded.isEmpty()
                || counts.written() > 0
                || deliveries
                        .find(runId)
                        .filter(Deliveries.Delivery::isDelivered)
                        .isEmpty()) {
            deliveries.record(runId, counts.read());
        }
        run.load()
                .event(
                        Event.FILE_LOADED,
                        "loaded " + name + (loaded.isPresent() ? " again" : "") + " as run ID " + runId + ": "
                                + Words.count(counts.read(), "row")
                                + (header.line() > 1 ? " below the header on line " + header.line() : "") + ".",
                        Map.of("file", name, "run_id", runId, "rows", counts.read(), "bytes", file.size()));
        return counts;
    }

    private boolean hasRows() {
        return run.warehouse().test("select exists (select from " + target.sql() + " where tm_run_id = ?)", runId);
    }
}
