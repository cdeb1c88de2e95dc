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
record Loading(
        Desk desk, Sighting file, String name, long runId, Optional<Entry> earlier, Header header, Target target) {
    /** Call it outside a batch: changes of the table commit on their own. */
    static Loading prepare(Desk desk, Sighting file, String name, long runId, Optional<Entry> earlier) {
        CsvFile csv = desk.settings().csv(file.path());
        Header header = csv.header(desk.target().names());
        Optional<Entry> model =
                earlier.filter(Entry::isLoaded).or(() -> desk.ledger().before(runId));
        desk.target().requireFit(header, model.map(Entry::columns).orElse(List.of()));
        Target target = desk.target()
                .prepare(
                        header,
                        columns -> desk.run().scratch(() -> {
                            try (OpenFile open = csv.open(header)) {
                                new FileRows(desk.run(), open, open.parse(), name, runId).tryOut(columns);
                                return open;
                            }
                        }));
        return new Loading(desk, file, name, runId, earlier, header, target);
    }

    OpenFile open() {
        return desk.settings().csv(file.path()).open(header);
    }

    /** Writes the rows and the ledgers, inside the batch. */
    Counts write(OpenFile open, Iterator<CSVRecord> records) {
        var rows = new FileRows(desk.run(), open, records, name, runId);
        Optional<Entry> loaded = earlier.filter(Entry::isLoaded);
        if (loaded.isEmpty() && desk.settings().runIdPattern().isPresent() && hasRows()) {
            throw new BadFile(target.name() + " already has rows of run ID " + runId + " that came from no file.");
        }
        Counts counts = loaded.isPresent() ? rows.replace(target, loaded.get().columns()) : rows.append(target);
        desk.ledger().recordLoaded(runId, name, file.size(), open.sha256(), header.columns());
        Deliveries deliveries = desk.deliveries();
        // A new revision makes the run-ID loads downstream read the delivery again.
        if (loaded.isEmpty()
                || counts.written() > 0
                || deliveries
                        .find(runId)
                        .filter(Deliveries.Delivery::isDelivered)
                        .isEmpty()) {
            deliveries.record(runId, counts.read());
        }
        desk.run()
                .event(
                        Event.FILE_LOADED,
                        "loaded " + name + (loaded.isPresent() ? " again" : "") + " as run ID " + runId + ": "
                                + Words.count(counts.read(), "row")
                                + (header.line() > 1 ? " below the header on line " + header.line() : "") + ".",
                        Map.of("file", name, "run_id", runId, "rows", counts.read(), "bytes", file.size()));
        return counts;
    }

    private boolean hasRows() {
        return desk.warehouse().test("select exists (select from " + target.sql() + " where tm_run_id = ?)", runId);
    }
}
