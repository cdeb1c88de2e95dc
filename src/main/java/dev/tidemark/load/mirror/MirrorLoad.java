package dev.tidemark.load.mirror;

import dev.tidemark.Words;
import dev.tidemark.control.Counts;
import dev.tidemark.control.Fingerprint;
import dev.tidemark.database.Database;
import dev.tidemark.database.TableName;
import dev.tidemark.load.Definition;
import dev.tidemark.load.Findings;
import dev.tidemark.load.Load;
import dev.tidemark.load.LoadRun;
import dev.tidemark.load.LoadStatus;
import dev.tidemark.load.Piece;
import dev.tidemark.load.Verdict;
import dev.tidemark.load.Verdict.Outcome;
import dev.tidemark.transfer.Agreement;
import dev.tidemark.transfer.Checksum;
import dev.tidemark.transfer.Difference;
import dev.tidemark.transfer.Rows;
import dev.tidemark.transfer.Selection;
import dev.tidemark.transfer.Target;
import dev.tidemark.transfer.TargetDesign;
import dev.tidemark.transfer.Writes;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A load that makes its target equal to its source on every run, in one batch, writing only the differences. */
record MirrorLoad(Definition definition, Selection selection, TableName table, Optional<List<String>> key)
        implements Load {

    @Override
    public List<TableName> targets() {
        return List.of(table);
    }

    private Rows rows(LoadRun run) {
        run.holdSnapshot();
        return selection.rows(run.source(), run.properties());
    }

    private TargetDesign design(Rows rows) {
        List<String> columns = key.orElse(rows.primaryKey());
        rows.columns(columns);
        return TargetDesign.of(table, rows.columns(), columns).indexedLater();
    }

    @Override
    public List<Piece> plan(LoadRun run) {
        Rows rows = rows(run);
        Target target = run.prepare(design(rows));
        return List.of(Piece.of("make " + table + " equal to its source", () -> {
            Agreement agreement = Agreement.of(target, rows)
                    .checksumsFirst(null)
                    .guardedBy(run.shrinkGuard("the run", table.toString()));
            Counts counts = agreement.apply(Writes.ALL);
            target.complete();
            Optional<Checksum> last = lastChecksum(run, rows);
            Checksum now = agreement
                    .sourceChecksum()
                    .or(() -> last.filter(unused -> counts.written() == 0))
                    .orElseGet(() -> Checksum.of(target));
            if (!last.equals(Optional.of(now))) {
                save(run, rows, now);
            }
            return counts;
        }));
    }

    /** The source has no stamps to tell a change that is waiting from a fault, but an untouched target has no fault. */
    @Override
    public List<Verdict> verify(LoadRun run) {
        Rows rows = rows(run);
        Target target = run.inspect(design(rows));
        Outcome outcome = !target.exists()
                ? Outcome.missingTable(table, rows.count())
                : run.scratch(() -> {
                    Difference found = Agreement.of(target, rows)
                            .checksumsFirst(null)
                            .likelyEqual()
                            .compare();
                    Outcome plain = Outcome.of(table, found, false);
                    boolean waiting =
                            plain.differences() > 0 && lastChecksum(run, rows).equals(Optional.of(Checksum.of(target)));
                    return waiting
                            ? Outcome.equal(
                                    table,
                                    found.read(),
                                    "it is as the last run left it; " + Words.count(plain.differences(), "change")
                                            + " in the source since then will come with the next")
                            : plain;
                });
        return List.of(new Verdict(outcome, () -> plan(run)));
    }

    private String fingerprint(Rows rows) {
        return Fingerprint.of(
                definition.source().map(Database::identity).orElse(""), rows.query(), rows.names(), table);
    }

    private void save(LoadRun run, Rows rows, Checksum checksum) {
        reset(run);
        run.warehouse()
                .execute(
                        "insert into tidemark.mirror (load, fingerprint, row_count, hashes) values (?, ?, ?, ?)",
                        name(),
                        fingerprint(rows),
                        checksum.rows(),
                        checksum.hashes());
    }

    private Optional<Checksum> lastChecksum(LoadRun run, Rows rows) {
        return run.warehouse()
                .first(
                        "select row_count, hashes from tidemark.mirror where load = ? and fingerprint = ?",
                        row -> new Checksum(row.number(1), row.number(2)),
                        name(),
                        fingerprint(rows));
    }

    @Override
    public LoadStatus status(LoadRun run) {
        Optional<Long> rows = run.warehouse()
                .first("select row_count from tidemark.mirror where load = ?", row -> row.number(1), name());
        return new LoadStatus(
                rows.map(count -> Words.count(count, "row")).orElse("not loaded yet"),
                0,
                "",
                LoadStatus.lackingColumns(run.warehouse(), table, "The next run fills them."),
                List.of(),
                Map.of("rows", rows.orElse(0L)));
    }

    @Override
    public void check(LoadRun run, Findings findings) {
        run.inspect(design(rows(run)));
    }

    @Override
    public void reset(LoadRun run) {
        run.warehouse().execute("delete from tidemark.mirror where load = ?", name());
    }
}
