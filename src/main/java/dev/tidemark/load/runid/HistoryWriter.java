package dev.tidemark.load.runid;

import dev.tidemark.Failure;
import dev.tidemark.Words;
import dev.tidemark.control.Counts;
import dev.tidemark.database.Column;
import dev.tidemark.load.LoadRun;
import dev.tidemark.load.runid.History.Wanted;
import dev.tidemark.load.runid.RunId.State;
import dev.tidemark.transfer.Agreement;
import dev.tidemark.transfer.Difference;
import dev.tidemark.transfer.Rows;
import dev.tidemark.transfer.Writes;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Makes a satellite, a hub or an append agree with what its staging implies. */
record HistoryWriter(RunIdRun attempt, Layout layout, Staging staging) implements Writer {
    @Override
    public Counts write(Change change, long targetRunId) {
        Wanted wanted = wanted(change);
        Map<Column, String> stamps = layout.stamps(targetRunId, attempt.run().now());
        var ledger = new TargetLedger(layout, attempt.definition().write());
        Counts counts;
        if (wanted.scope() == null) {
            Rows rows = layout.rows(wanted.query());
            for (Map.Entry<Column, String> stamp : stamps.entrySet()) {
                rows = rows.with(stamp.getKey(), stamp.getValue());
            }
            counts = Counts.appended(layout.target().append(rows));
            ledger.added(change);
        } else {
            Difference difference = compare(wanted);
            guard(change, difference);
            List<Long> touched = ledger.runIdsOf(difference);
            counts = difference.write(Writes.ALL, stamps);
            ledger.mended(change, touched);
        }
        if (wanted.scope() != null || layout.isFull()) {
            refuseLostRows(wanted.read());
        }
        return new Counts(RunId.stagedRows(change.incoming()), counts.inserted(), counts.updated(), counts.deleted());
    }

    /** What {@link #write} would do. It writes only temporary tables. */
    Difference compare(Change change) {
        return compare(wanted(change));
    }

    private Difference compare(Wanted wanted) {
        return layout.joiningInBulk(Agreement.of(layout.target(), layout.rows(wanted.query()))
                .within(Objects.requireNonNullElse(wanted.scope(), "false"))::compare);
    }

    private Wanted wanted(Change change) {
        change.runIds()
                .forEach(runId -> objection(attempt, runId).ifPresent(fault -> {
                    throw fault;
                }));
        layout.refuseLoss(staging, change.incoming());
        History history = switch (attempt.definition().write()) {
            case SATELLITE -> new Satellite(layout, staging, attempt.run().allowsShrink());
            case NEW_KEYS -> new NewKeys(layout, staging, attempt.feed());
            default -> new Append(layout, staging, attempt.feed());
        };
        return history.after(change);
    }

    /** What stands in the way of a run ID, as far as can be told without reading its rows. */
    static Optional<BadRunId> objection(RunIdRun attempt, RunId runId) {
        String load = attempt.definition().load();
        long id = runId.id();
        long loaded = Objects.requireNonNullElse(runId.loaded(), 0L);
        String keep = BadRunId.keepHistory(
                load, attempt.backlog().highestLoaded().map(RunId::id).orElse(id));
        if (runId.isLoaded() && attempt.feed().isUntagged(id)) {
            return Optional.of(new BadRunId(
                    id,
                    "run ID %d was adopted with rows that do not name it, so they cannot be replaced or taken out. Nothing was changed."
                            .formatted(id),
                    keep));
        }
        if (runId.state() == State.REFILLED) {
            return Optional.of(new BadRunId(
                    id,
                    "run ID %d was loaded with %s and then purged from staging, where it now has %s again. Nothing was changed."
                            .formatted(id, Words.count(loaded, "row"), Words.count(runId.staged(), "row")),
                    "If they add to it, stage them under a new run ID. If they replace it: "
                            + BadRunId.reloadIt(load, id)));
        }
        if (runId.state() == State.REPLACED) {
            return attempt.run()
                    .shrinkGuard("loading run ID " + id + " again", "that run ID")
                    .refusal(0, loaded - runId.staged(), () -> loaded)
                    .map(refusal -> new BadRunId(id, refusal, keep));
        }
        return Optional.empty();
    }

    /** An edit may fill history in, but rewrites it only with consent. */
    private void guard(Change change, Difference difference) {
        LoadRun run = attempt.run();
        long rewritten = difference.extra() + difference.changed();
        boolean edited = change.runIds().stream().anyMatch(runId -> runId.state() == State.EDITED);
        if (edited && rewritten > 0 && layout.target().addedColumns().isEmpty() && !run.allowsShrink()) {
            throw new Failure(
                    "the load was edited, and loading its run IDs again would delete or change %s of %s. Nothing was changed."
                                    .formatted(
                                            Words.count(rewritten, "row"),
                                            layout.target().name())
                            + " To rewrite the history, add --allow-shrink. "
                            + BadRunId.keepHistory(
                                    layout.load(),
                                    attempt.backlog()
                                            .highestLoaded()
                                            .orElseThrow()
                                            .id()));
        }
        if (edited || change.sweeps()) {
            run.shrinkGuard(
                            edited ? "the edited load" : "the repair",
                            layout.target().name().toString())
                    .check(
                            difference.missing(),
                            difference.extra(),
                            () -> attempt.warehouse()
                                    .number("select count(*) from "
                                            + layout.target().sql() + " where " + change.replaced(layout.runId())));
        }
    }

    /** Rows that were purged after they were counted would look as if their run ID never had them. */
    private void refuseLostRows(List<RunId> read) {
        Map<Long, Long> now = staging.recount(read);
        for (RunId runId : read) {
            if (now.getOrDefault(runId.id(), 0L) < runId.staged()) {
                throw new StagingMoved(runId);
            }
        }
    }
}
