package dev.tidemark.load.file;

import dev.tidemark.Words;
import dev.tidemark.database.Column;
import dev.tidemark.database.TableName;
import dev.tidemark.load.Findings;
import dev.tidemark.load.LoadStatus;
import dev.tidemark.load.Storage;
import dev.tidemark.load.file.FileLedger.Entry;
import dev.tidemark.load.file.csv.BadFile;
import dev.tidemark.load.file.csv.Header;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** What {@code status} and {@code check} say of a file load. */
record Inspection(FileRun run) {
    private static final int MOST_NAMED = 5;
    private static final int MOST_HEADERS_CHECKED = 100;

    LoadStatus status() {
        var files = new WaitingFiles(run);

        int waiting = files.list().size();
        Optional<Entry> last = run.ledger().newestLoaded();
        List<String> failed = failed();
        Map<String, Object> figures = new LinkedHashMap<>(Map.of("waiting_files", waiting));
        figures.put("failed_files", failed);
        last.ifPresent(entry -> {
            figures.put("last_file", entry.name());
            figures.put("last_run_id", entry.runId());
        });
        return new LoadStatus(
                last.map(entry -> "run ID " + entry.runId() + ", " + entry.name())
                        .orElse("no file yet"),
                waiting,
                waiting == 0 ? "" : Words.count(waiting, "file"),
                failed.isEmpty() ? Optional.empty() : Optional.of(describe(failed)),
                files.heldBack().stream().limit(MOST_NAMED).toList(),
                figures);
    }

    /** The files in {@code failed/} that nobody has corrected, removed or given up. Other loads may share the folder. */
    private List<String> failed() {
        Map<String, Entry> known = new HashMap<>();
        run.ledger().failed().forEach(entry -> known.put(Objects.requireNonNullElse(entry.keptAs(), ""), entry));
        return run.inbox().failed().stream()
                .filter(path -> Optional.ofNullable(known.get(run.inbox().relative(path)))
                        .map(entry -> !entry.skipped())
                        .orElseGet(() -> run.inbox().matches(path.getFileName().toString())))
                .map(run.inbox()::relative)
                .toList();
    }

    private static String describe(List<String> failed) {
        return Words.count(failed.size(), "file") + " failed: "
                + String.join(", ", failed.subList(0, Math.min(failed.size(), MOST_NAMED)))
                + (failed.size() > MOST_NAMED ? " and more" : "") + ". The note beside each says what to do.";
    }

    void check(Findings findings) {
        checkFolder(findings);
        FileTarget target = run.target();
        List<String> unseen = new ArrayList<>(target.declared().keySet());
        boolean sawColumns = target.exists();
        if (sawColumns) {
            unseen.removeAll(run.load().inspect(target.design(List.of())).columns().stream()
                    .map(Column::name)
                    .toList());
            checkTable(findings);
        }
        List<String> earlier =
                run.ledger().before(Long.MAX_VALUE).map(Entry::columns).orElse(List.of());
        for (FileState file :
                run.inbox().files().stream().limit(MOST_HEADERS_CHECKED).toList()) {
            try {
                Arrival arrival = Arrival.of(run, file);
                Header header = run.settings().csv(file.path()).header(target.names());
                target.requireFit(header, () -> arrival.entry().isEmpty() ? earlier : List.of());
                unseen.removeAll(header.columns());
                sawColumns = true;
            } catch (BadFile | Arrival.Unclear bad) {
                findings.fault(file.name() + " would fail: " + bad.getMessage());
            }
        }
        if (sawColumns && !unseen.isEmpty()) {
            findings.advice(
                    "`types` names " + String.join(", ", unseen) + ", which no file has had. Check the spelling.");
        }
    }

    private void checkFolder(Findings findings) {
        Path folder = run.inbox().folder();
        Stream.of(folder, folder.resolve(Inbox.DONE), folder.resolve(Inbox.FAILED))
                .flatMap(wanted -> Storage.whyUnwritable(wanted).stream())
                .findFirst()
                .ifPresent(why -> findings.fault("files cannot be moved in " + folder + ": " + why));
    }

    private void checkTable(Findings findings) {
        TableName table = run.settings().target();
        if (!run.warehouse().test("select has_table_privilege(?, 'insert')", table.sql())) {
            findings.fault("Tidemark's role may not insert into " + table + ". Grant it INSERT, SELECT and DELETE.");
        }
        Storage.adviseIndex(run.warehouse(), table, FileTarget.RUN_ID, findings);
    }
}
