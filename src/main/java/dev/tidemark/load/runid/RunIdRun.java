package dev.tidemark.load.runid;

import dev.tidemark.Failure;
import dev.tidemark.Words;
import dev.tidemark.control.Deliveries;
import dev.tidemark.control.Event;
import dev.tidemark.database.Session;
import dev.tidemark.database.TableName;
import dev.tidemark.load.LoadRun;
import dev.tidemark.load.runid.RunId.State;
import dev.tidemark.transfer.Rows;
import dev.tidemark.transfer.Target;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;

/**
 * A load's staging, progress and backlog, as one attempt found them.
 *
 * @param staging empty for a load that reads its whole source as one delivery
 * @param restarts whether the target was dropped or emptied by hand
 */
record RunIdRun(
        LoadRun run,
        RunIdDefinition definition,
        Optional<Staging> staging,
        Feed feed,
        StagingCount stagingCount,
        Backlog backlog,
        boolean restarts) {
    static final String SATELLITE_AS_SOURCE =
            "a satellite cannot be a run-ID load's source, since its past versions get mended. Read its staging instead.";

    /** Changes nothing, and connects to no other database. */
    static RunIdRun look(LoadRun run, RunIdDefinition definition) {
        return of(run, definition, StagingCount::take, Long.MAX_VALUE, true);
    }

    /** The same, believing no earlier count, and going back at least to that run ID. */
    static RunIdRun backTo(LoadRun run, RunIdDefinition definition, long runId) {
        return of(run, definition, (staging, feed) -> StagingCount.count(staging, feed, runId), runId, true);
    }

    /** The same, holding even an emptied target to all that was loaded. */
    static RunIdRun audit(LoadRun run, RunIdDefinition definition) {
        return of(
                run,
                definition,
                (staging, feed) -> StagingCount.count(staging, feed, Long.MAX_VALUE),
                Long.MAX_VALUE,
                false);
    }

    private static Optional<Staging> staging(LoadRun run, RunIdDefinition definition) {
        if (definition.perTransaction(run) == RunIdDefinition.WHOLE_SOURCE) {
            return Optional.empty();
        }
        if (run.load().definition().source().isPresent()) {
            throw new Failure(
                    "staging with run IDs must be in the warehouse. Nothing was changed. To read the source whole again:"
                            + " tidemark setting clear " + definition.load() + ".run_ids_per_transaction");
        }
        Rows rows = definition.everyColumn().rows(run.source(), run.properties());
        Staging staging = Staging.of(rows, definition.selection(), definition.runId());
        if (staging.table()
                .filter(table -> Feed.isSatellite(run.warehouse(), table))
                .isPresent()) {
            throw new Failure(SATELLITE_AS_SOURCE);
        }
        return Optional.of(staging);
    }

    private static RunIdRun of(
            LoadRun run,
            RunIdDefinition definition,
            BiFunction<Staging, Feed, StagingCount> counter,
            long lowestWanted,
            boolean mayRestart) {
        Optional<Staging> staging = staging(run, definition);
        var feed = new Feed(run.warehouse(), definition, definition.identity(run, staging.flatMap(Staging::table)));
        StagingCount stagingCount =
                staging.map(rows -> counter.apply(rows, feed)).orElseGet(() -> StagingCount.none(feed, lowestWanted));
        boolean restarts = mayRestart && feed.targetHadRows() && !hasRows(run.warehouse(), definition);
        Map<Long, FeedRunIds.Entry> entries = new HashMap<>(feed.runIds().entries(stagingCount.horizon()));
        if (restarts) {
            entries.replaceAll((id, entry) -> entry.unloaded());
        }
        var rules = new Backlog.Rules(
                definition.write(),
                feed.identity().selection(),
                feed.identity().definition(),
                staging.map(Staging::filtered).orElse(false),
                definition.takesEmpty(),
                feed::isUntagged);
        return new RunIdRun(
                run,
                definition,
                staging,
                feed,
                stagingCount,
                new Backlog(rules, stagingCount.rows(), stagingCount.deliveries(), entries),
                restarts);
    }

    static boolean hasRows(Session warehouse, RunIdDefinition definition) {
        return definition
                .target()
                .filter(table -> Target.exists(warehouse, table) && !Target.isEmpty(warehouse, table))
                .isPresent();
    }

    Session warehouse() {
        return run.warehouse();
    }

    /** The source's rows: those of staging, or all of a source that has no run IDs. */
    Rows rows() {
        return staging.map(Staging::rows)
                .orElseGet(() -> definition.everyColumn().rows(run.source(), run.properties()));
    }

    /** Stops where loading into the rows that the target has could double them or mix two histories. */
    void refuseStrangeTarget() {
        if (!hasRows(warehouse(), definition)) {
            return;
        }
        if (!feed.knowsTarget()) {
            throw new Failure(definition.target().orElseThrow()
                    + " holds rows that this load did not write, and loading could double them."
                    + " Nothing was changed. To take the table over, name the last run ID that it has: tidemark adopt "
                    + definition.load() + " --through-run-id N");
        }
        feed.refuseOtherShape();
    }

    /** The lowest waiting run ID at which a run would stop, as far as can be told without reading rows. */
    Optional<BadRunId> obstacle() {
        for (RunId runId : staging.isEmpty() ? List.<RunId>of() : backlog.waiting()) {
            Optional<BadRunId> fault = definition.write() == Write.SQL
                    ? StatementWriter.objection(this, runId)
                    : HistoryWriter.objection(this, runId);
            if (fault.isPresent()) {
                return fault;
            }
        }
        return Optional.empty();
    }

    Optional<String> untaggedRows() {
        return staging.filter(unused -> stagingCount.untagged() > 0)
                .map(rows ->
                        "staging has %s with no whole number in %s, which cannot be loaded. Give each a run ID, or leave them out with 'where'."
                                .formatted(
                                        Words.count(stagingCount.untagged(), "row"),
                                        rows.runId().sql()));
    }

    /** Stores what was found, for a task that goes on to write. */
    void settle() {
        if (run.isPreview()) {
            return;
        }
        List<RunId> purged = staging.isEmpty() ? List.of() : backlog.where(runId -> runId.state() == State.PURGED);
        warehouse().transaction(() -> {
            feed.claim();
            if (restarts) {
                TableName target = definition.target().orElseThrow();
                forgetTarget();
                run.event(
                        Event.LOAD_RESTARTED,
                        target + " was dropped or emptied, so every staged run ID is loaded again.",
                        Map.of());
            }
            if (!purged.isEmpty()) {
                feed.runIds().purged(purged).stream()
                        .filter(runId -> runId.staged() > 0)
                        .forEach(this::sayShrunk);
            }
            stagingCount.keep(warehouse(), feed);
        });
    }

    private void sayShrunk(RunId runId) {
        run.say("run ID %d has only %s left in staging, and the target keeps what was loaded. If it was staged anew: %s"
                .formatted(
                        runId.id(),
                        Words.count(runId.staged(), "row"),
                        BadRunId.reloadIt(definition.load(), runId.id())));
    }

    /** Stores a batch's progress, in its transaction. */
    void record(Change change) {
        feed.runIds().loaded(change.incoming());
        feed.runIds()
                .takenOut(change.runIds().stream()
                        .filter(runId -> !runId.counts())
                        .toList());
        if (definition.target().isPresent()) {
            feed.noteTargetRows(hasRows(warehouse(), definition));
        }
    }

    void forgetTarget() {
        feed.forgetTarget();
        new Deliveries(warehouse(), definition.target().orElseThrow()).forget();
    }
}
