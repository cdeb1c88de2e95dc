package dev.tidemark.load.netchange;

import dev.tidemark.control.Fingerprint;
import dev.tidemark.database.PostgresSource;
import dev.tidemark.database.SqlText;
import dev.tidemark.database.TableName;
import dev.tidemark.load.Definition;
import dev.tidemark.load.Findings;
import dev.tidemark.load.Load;
import dev.tidemark.load.LoadRun;
import dev.tidemark.load.LoadStatus;
import dev.tidemark.load.Piece;
import dev.tidemark.load.Task;
import dev.tidemark.load.Tunable;
import dev.tidemark.load.Verdict;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A load that follows the changes to a parent table and its children, through a queue of keys in the source. */
public final class NetChangeLoad implements Load {
    /** A batch's keys are held in memory, and written into its statements. */
    private static final int MOST_KEYS = 200_000;

    private final Definition definition;
    final TableName table;
    final List<String> key;
    private final Optional<SqlText> where;
    final List<Export> exports;
    private final int batchSize;
    final List<TableName> uncaptured;

    NetChangeLoad(
            Definition definition,
            TableName table,
            List<String> key,
            Optional<SqlText> where,
            List<Export> exports,
            int batchSize,
            List<TableName> uncaptured) {
        this.definition = definition;
        this.table = table;
        this.key = key;
        this.where = where;
        this.exports = List.copyOf(exports);
        this.batchSize = batchSize;
        this.uncaptured = uncaptured;
    }

    /** How to cut parents into backfill batches. What is null is as the load has it: its filter, key and batch size. */
    public record Batching(
            @Nullable SqlText where,
            @Nullable SqlText order,
            @Nullable Integer size) {}

    @Override
    public Definition definition() {
        return definition;
    }

    @Override
    public List<TableName> targets() {
        return exports.stream().map(Export::target).toList();
    }

    @Override
    public List<Tunable<?>> tunables() {
        return List.of(Tunable.BATCH_SIZE);
    }

    /** The condition that picks parents. */
    String filter(LoadRun run) {
        return where.map(sql -> "(" + sql.with(run.properties()) + ")").orElse("true");
    }

    /** Sums up what decides the exports' rows, without asking the source. */
    String fingerprint(LoadRun run) {
        var spelling = new PostgresSource(run.warehouse());
        return Fingerprint.of(
                filter(run),
                exports.stream()
                        .map(export -> export.target() + " " + export.parentKey() + " "
                                + export.selection().sql(spelling, run.properties()))
                        .sorted()
                        .toList());
    }

    int batchSize(LoadRun run, @Nullable Integer asked) {
        return Math.min(
                MOST_KEYS, asked == null ? run.setting(Tunable.BATCH_SIZE).orElse(batchSize) : asked);
    }

    @Override
    public List<Piece> plan(LoadRun run) {
        return new Drain(new NetChangeRun(this, run)).plan();
    }

    @Override
    public List<Verdict> verify(LoadRun run) {
        return new Verification(new NetChangeRun(this, run)).verdicts();
    }

    @Override
    public LoadStatus status(LoadRun run) {
        return Status.of(this, run);
    }

    @Override
    public void check(LoadRun run, Findings findings) {
        new Check(new NetChangeRun(this, run), findings).check();
    }

    @Override
    public void reset(LoadRun run) {
        new Progress(run).forget();
        new Backfill(run).forget();
    }

    public Task installCapture() {
        return Task.of("capture install", run -> List.of(new Installation(new NetChangeRun(this, run)).install()));
    }

    public Task removeCapture() {
        return Task.of("capture remove", run -> List.of(Installation.remove(run)));
    }

    /** What {@link #installCapture} runs, for a DBA. */
    public String captureSql(LoadRun run) {
        return new Installation(new NetChangeRun(this, run)).script();
    }

    public Task refresh() {
        return Task.of("refresh", run -> List.of(new Refresh(new NetChangeRun(this, run)).everything()));
    }

    /** Refreshes the parents that meet {@code only}, none if it is null, and makes batches of the rest. */
    public Task refresh(@Nullable SqlText only, Batching rest) {
        return Task.of("refresh", run -> List.of(new Refresh(new NetChangeRun(this, run)).part(only, rest)));
    }

    public Task makeBackfill(Batching batching) {
        return Task.of("backfill make", run -> List.of(BackfillKeys.make(new NetChangeRun(this, run), batching)));
    }
}
