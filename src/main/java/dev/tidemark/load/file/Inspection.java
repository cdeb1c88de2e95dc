package dev.tidemark.load.file;

import dev.tidemark.Words;
import dev.tidemark.database.Catalog;
import dev.tidemark.database.Column;
import dev.tidemark.database.TableName;
import dev.tidemark.load.Findings;
import dev.tidemark.load.LoadStatus;
import dev.tidemark.load.file.FileLedger.Entry;
import dev.tidemark.load.file.csv.BadFile;
import dev.tidemark.load.file.csv.Header;
import dev.tidemark.transfer.TargetRecord;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** What {@code status} and {@code check} say of a file load. */
record Inspection(Desk desk) {
    private static final int MOST_NAMED = 5;
    private static final int MOST_HEADERS_CHECKED = 100;

    LoadStatus status() {
        var intake = new Intake(desk);
        List<Sighting> landed = desk.inbox().files();
        int waiting = intake.waiting(landed).size();
        Optional<Entry> last = desk.ledger().newestLoaded();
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
                landed.stream()
                        .flatMap(file -> intake.heldBack(file).stream())
                        .limit(MOST_NAMED)
                        .toList(),
                figures);
    }

    /** The files in {@code failed/} that nobody has corrected, removed or given up. Other loads may share the folder. */
    private List<String> failed() {
        Map<String, Entry> known = new HashMap<>();
        desk.ledger().failed().forEach(entry -> known.put(Objects.requireNonNullElse(entry.keptAs(), ""), entry));
        return desk.inbox().failed().stream()
                .filter(path -> Optional.ofNullable(known.get(desk.inbox().relative(path)))
                        .map(entry -> !entry.skipped())
                        .orElseGet(() -> desk.inbox().matches(path.getFileName().toString())))
                .map(desk.inbox()::relative)
                .toList();
    }

    private static String describe(List<String> failed) {
        return Words.count(failed.size(), "file") + " failed: "
                + String.join(", ", failed.subList(0, Math.min(failed.size(), MOST_NAMED)))
                + (failed.size() > MOST_NAMED ? " and more" : "") + ". The note beside each says what to do.";
    }

    void check(Findings findings) {
        checkFolder(findings);
        FileTarget target = desk.target();
        List<String> unseen = new ArrayList<>(target.declared().keySet());
        boolean sawColumns = target.exists();
        if (sawColumns) {
            unseen.removeAll(desk.run().inspect(target.design(List.of())).columns().stream()
                    .map(Column::name)
                    .toList());
            checkTable(findings);
        }
        List<String> earlier =
                desk.ledger().before(Long.MAX_VALUE).map(Entry::columns).orElse(List.of());
        for (Sighting file :
                desk.inbox().files().stream().limit(MOST_HEADERS_CHECKED).toList()) {
            try {
                Admission admission = Admission.of(desk, file);
                Header header = desk.settings().csv(file.path()).header(target.names());
                target.requireFit(header, admission.entry().isEmpty() ? earlier : List.of());
                unseen.removeAll(header.columns());
                sawColumns = true;
            } catch (BadFile bad) {
                findings.fault(file.name() + " would fail: " + bad.getMessage());
            }
        }
        if (sawColumns && !unseen.isEmpty()) {
            findings.advice(
                    "`types` names " + String.join(", ", unseen) + ", which no file has had. Check the spelling.");
        }
    }

    private void checkFolder(Findings findings) {
        Path folder = desk.inbox().folder();
        for (Path wanted : List.of(folder, folder.resolve(Inbox.DONE), folder.resolve(Inbox.FAILED))) {
            Path nearest = wanted;
            while (!Files.exists(nearest) && nearest.getParent() != null) {
                nearest = nearest.getParent();
            }
            if (!Files.isDirectory(nearest) || !Files.isWritable(nearest)) {
                findings.fault(
                        nearest + " is not a folder that Tidemark's user may write in, and files must move there.");
                return;
            }
        }
    }

    private void checkTable(Findings findings) {
        TableName table = desk.settings().target();
        if (!desk.warehouse().test("select has_table_privilege(?, 'insert')", table.sql())) {
            findings.fault("Tidemark's role may not insert into " + table + ". Grant it INSERT, SELECT and DELETE.");
        }
        boolean made = TargetRecord.find(desk.warehouse(), table)
                .filter(TargetRecord::made)
                .isPresent();
        if (!made
                && Catalog.indexes(desk.warehouse(), table).stream()
                        .noneMatch(index -> index.columns().get(0).equals(FileTarget.RUN_ID.name()))) {
            findings.advice("whatever reads " + table + " by run ID reads all of it. Run: create index on "
                    + table.sql() + " (tm_run_id);");
        }
    }
}
