package dev.tidemark.load.file;

import dev.tidemark.Failure;
import dev.tidemark.Words;
import dev.tidemark.control.Deliveries.Delivery;
import dev.tidemark.database.TableName;
import dev.tidemark.load.Piece;
import dev.tidemark.load.Verdict;
import dev.tidemark.load.Verdict.Outcome;
import dev.tidemark.load.file.FileLedger.Entry;
import dev.tidemark.load.file.csv.BadFile;
import dev.tidemark.load.file.csv.CsvFile;
import dev.tidemark.load.file.csv.Header;
import dev.tidemark.load.file.csv.OpenFile;
import dev.tidemark.transfer.Difference;
import dev.tidemark.transfer.Target;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares each run ID's rows with its file in {@code done/} or, where that is gone, their number with the ledger. */
final class Verification {
    private final FileRun run;
    private final TableName table;
    private final List<String> details = new ArrayList<>();
    private final List<Supplier<Piece>> repairs = new ArrayList<>();
    private final List<Piece> beyondRepair = new ArrayList<>();
    private long compared;
    private long missing;
    private long extra;

    Verification(FileRun run) {
        this.run = run;
        this.table = run.settings().target();
    }

    Verdict verdict() {
        Map<Long, Long> stored = storedRows();
        Map<Long, Long> delivered =
                run.deliveries().all().stream().collect(Collectors.toMap(Delivery::runId, Delivery::rows));
        long oldest = stored.keySet().stream().min(Long::compare).orElse(Long.MIN_VALUE);
        long kept = stored.values().stream().mapToLong(Long::longValue).sum();
        int counted = 0;
        int purged = 0;
        for (Entry entry : run.ledger().loaded()) {
            long rows = stored.getOrDefault(entry.runId(), 0L);
            long expected = delivered.getOrDefault(entry.runId(), 0L);
            kept -= rows;
            if (entry.runId() < oldest && expected > 0) {
                purged++;
            } else if (!entry.owed() && !examine(entry, rows, expected)) {
                counted++;
            }
        }
        List<String> said = new ArrayList<>(details.subList(0, Math.min(details.size(), Outcome.MOST_EXAMPLES)));
        if (counted > 0) {
            said.add(
                    "only counted the rows of " + Words.count(counted, "file") + " that done/ no longer has as loaded");
        }
        if (purged > 0) {
            said.add("passed over the oldest " + Words.count(purged, "run ID") + ", purged from the table");
        }
        return new Verdict(
                new Outcome(table.toString(), compared, missing, 0, extra, kept, said),
                () -> Stream.concat(repairs.stream().map(Supplier::get), beyondRepair.stream())
                        .toList());
    }

    /** Rows without a run ID count under the highest, which no file has. */
    private Map<Long, Long> storedRows() {
        if (!run.target().exists()) {
            return Map.of();
        }
        return run.warehouse()
                .map(
                        "select coalesce(tm_run_id, " + Long.MAX_VALUE + "), count(*) from " + table.sql()
                                + " group by 1",
                        row -> row.number(1),
                        row -> row.number(2));
    }

    /** False if there was no file to compare with. */
    private boolean examine(Entry entry, long rows, long expected) {
        Optional<Path> file = run.intact(entry);
        long before = missing + extra;
        if (file.isPresent() && rows > 0) {
            compare(entry, file.get(), found -> {
                compared += found.read();
                missing += found.missing();
                extra += found.extra();
                return found.missing() + found.extra() > 0
                        && details.addAll(found.examples(Outcome.MOST_EXAMPLES, true));
            });
        } else {
            compared += expected;
            missing += Math.max(0, expected - rows);
            extra += Math.max(0, rows - expected);
            if (rows != expected) {
                details.add("run ID " + entry.runId() + " has " + Words.count(rows, "row") + ", and " + entry.name()
                        + " had " + Words.number(expected));
            }
        }
        if (missing + extra > before) {
            var reloads = new SkipAndReload(run);
            file.ifPresentOrElse(
                    path -> repairs.add(() -> reloads.reload(entry, path)),
                    () -> beyondRepair.add(Piece.bookkeeping(entry.name(), () -> {
                        throw reloads.lost(entry);
                    })));
        }
        return file.isPresent();
    }

    /** Looks at how a run ID's rows differ from a file, and changes nothing. */
    <T> T compare(Entry entry, Path path, Function<Difference, T> look) {
        CsvFile csv = run.settings().csv(path);
        try {
            Header header = csv.header(run.target().names());
            Target target = run.load().inspect(run.target().design(List.of()));
            return run.load().scratch(() -> {
                try (OpenFile open = csv.open(header)) {
                    var rows = new FileRows(run.load(), open, open.parse(), entry.name(), entry.runId());
                    return look.apply(rows.agreement(target, entry.columns()).compare());
                }
            });
        } catch (BadFile bad) {
            throw new Failure(
                    run.inbox().relative(path) + " cannot be read as the load is set up now: " + bad.getMessage(), bad);
        }
    }
}
