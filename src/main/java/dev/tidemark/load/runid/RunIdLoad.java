package dev.tidemark.load.runid;

import dev.tidemark.Failure;
import dev.tidemark.Words;
import dev.tidemark.database.Catalog;
import dev.tidemark.database.TableName;
import dev.tidemark.load.Adoption;
import dev.tidemark.load.Definition;
import dev.tidemark.load.Delivering;
import dev.tidemark.load.Findings;
import dev.tidemark.load.LoadRun;
import dev.tidemark.load.LoadStatus;
import dev.tidemark.load.Piece;
import dev.tidemark.load.Tunable;
import dev.tidemark.load.Verdict;
import dev.tidemark.transfer.Writes;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A load that takes the run IDs waiting in a staging table, lowest first. */
record RunIdLoad(Definition definition, RunIdDefinition own) implements Delivering {
    @Override
    public boolean sharesTargets() {
        return true;
    }

    @Override
    public Writes writes() {
        return Writes.INSERT;
    }

    @Override
    public List<TableName> targets() {
        return own.target().stream().toList();
    }

    @Override
    public List<Tunable<?>> tunables() {
        return List.of(Tunable.RUN_IDS_PER_TRANSACTION);
    }

    @Override
    public List<Piece> plan(LoadRun run) {
        return missingStaging(run).isPresent() ? List.of() : new Planner(RunIdRun.look(run, own)).waiting();
    }

    @Override
    public List<Piece> skip(LoadRun run, long runId) {
        return new Planner(RunIdRun.backTo(run, own, runId)).skip(runId);
    }

    @Override
    public List<Piece> reload(LoadRun run, long runId) {
        return new Planner(RunIdRun.backTo(run, own, runId)).reload(runId);
    }

    @Override
    public List<Verdict> verify(LoadRun run) {
        return missingStaging(run).isPresent()
                ? List.of()
                : new Verification(RunIdRun.audit(run, own), () -> plan(run)).verdicts();
    }

    @Override
    public LoadStatus status(LoadRun run) {
        return missingStaging(run)
                .map(note -> new LoadStatus(
                        "no run ID yet", 0, "", Optional.empty(), List.of(note), Map.<String, Object>of()))
                .orElseGet(() -> new Inspection(RunIdRun.look(run, own)).status());
    }

    @Override
    public void check(LoadRun run, Findings findings) {
        missingStaging(run)
                .ifPresentOrElse(findings::advice, () -> new Inspection(RunIdRun.look(run, own)).check(findings));
    }

    @Override
    public void reset(LoadRun run) {
        if (own.write() == Write.SQL) {
            throw new Failure(
                    "running the statement of 'write: sql' again could double rows, so its progress is kept. Nothing was"
                            + " changed. To start over, empty the load's 'target'; to repeat one run ID: tidemark reload "
                            + name() + " --run-id N");
        }
        new Feed(run.warehouse(), own, own.identity(run, Optional.empty()))
                .runIds()
                .reset();
    }

    @Override
    public List<Piece> adopt(LoadRun run, Adoption adoption) {
        long through = Adopt.through(name(), adoption);
        return List.of(new Adopt(RunIdRun.backTo(run, own, Long.MIN_VALUE), through).piece());
    }

    /** A chain may run before its first load has had anything to stage. */
    private Optional<String> missingStaging(LoadRun run) {
        return Optional.ofNullable(own.selection().table())
                .filter(table -> !own.stagers().isEmpty() && !Catalog.exists(run.warehouse(), TableName.parse(table)))
                .map(table -> table + " does not exist yet: "
                        + Words.sentence(String.join(" or ", own.stagers()) + " will create it"));
    }
}
