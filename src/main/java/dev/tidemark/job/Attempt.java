package dev.tidemark.job;

import dev.tidemark.Failure;
import dev.tidemark.control.Locks;
import dev.tidemark.database.Session;
import dev.tidemark.load.Claim;
import dev.tidemark.load.Load;
import dev.tidemark.load.LoadRun;
import dev.tidemark.load.Piece;
import dev.tidemark.load.RunContext;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** One try at a step that works on loads, holding their locks: the body of the exchange in {@code routes/load.yaml}. */
public final class Attempt {
    private final StepRun step;
    private final Step.Work work;
    private final RunContext context;
    private final Session warehouse;
    private final List<LoadRun> loads;
    private final List<Failure> survived = new ArrayList<>();

    /** Connects. {@link #end} must follow. */
    public Attempt(StepRun step) {
        this.step = step;
        this.work = (Step.Work) step.step().action();
        this.context = step.run().context();
        this.warehouse = context.connections().take(context.warehouse(), false);
        this.loads = work.loads().stream()
                .map(load -> new LoadRun(context, load, warehouse, step.step().name(), step::report))
                .toList();
    }

    /** Takes the locks, in one order everywhere. A preview takes none, and opens a transaction that is never committed. */
    public void lock() {
        loads.get(0).enterZone();
        if (isPreview()) {
            warehouse.begin();
            return;
        }
        var names = new TreeSet<String>();
        for (Load load : work.loads()) {
            names.add("load " + load.name());
            load.targets().forEach(target -> names.add("target " + target));
        }
        Locks.introduce(
                warehouse,
                "tidemark run %d, process %d: %s"
                        .formatted(
                                context.id(),
                                ProcessHandle.current().pid(),
                                step.run().request().name));
        for (String name : names) {
            Locks.take(warehouse, name, holder -> loads.get(0).say("waiting for " + holder));
        }
        switch (work.task().verb()) {
            case "reset", "adopt" -> loads.forEach(Claim::seize);
            // These write no target.
            case "verify", "capture remove" -> {}
            default -> loads.forEach(Claim::keep);
        }
    }

    /** The route that does the work. A preview only plans, whatever the kind. */
    public String route() {
        return isPreview() ? Load.BATCHES : work.task().route();
    }

    public boolean isPreview() {
        return context.isPreview();
    }

    /** The load of a step that has only one. */
    public LoadRun load() {
        return loads.get(0);
    }

    StepRun step() {
        return step;
    }

    Session warehouse() {
        return warehouse;
    }

    /** The batches to run; in a preview there are none, and the pieces are reported instead. */
    public List<Batch> plan() {
        List<Batch.Part> parts = new ArrayList<>();
        for (LoadRun load : loads) {
            if (loads.size() > 1) {
                load.enterZone();
            }
            for (Piece piece : work.task().planner().apply(load)) {
                parts.add(new Batch.Part(load, piece));
            }
        }
        if (isPreview()) {
            parts.forEach(
                    part -> step.report((loads.size() > 1 ? part.load().load().name() + ": " : "")
                            + part.piece().describe()));
            return List.of();
        }
        if (loads.size() > 1) {
            return List.of(new Batch(this, parts, ""));
        }
        List<Batch> batches = new ArrayList<>();
        for (Batch.Part part : parts) {
            String place = parts.size() == 1 ? "" : "batch " + (batches.size() + 1) + " of " + parts.size() + ", ";
            batches.add(new Batch(this, List.of(part), place));
        }
        return batches;
    }

    /** A batch of one piece that a kind's own route has made. */
    public Batch batchOf(Piece piece) {
        return new Batch(this, List.of(new Batch.Part(load(), piece)), "");
    }

    /** Notes a failure that does not stop later batches, but fails the step in the end. */
    public void survive(Failure failure) {
        survived.add(failure);
    }

    /** Lets go of the locks and connections, and throws what was survived if nothing worse happened. */
    public void end(boolean sound) {
        loads.forEach(load -> load.end(sound));
        if (!sound) {
            warehouse.close();
            return;
        }
        warehouse.rollback();
        Locks.releaseAll(warehouse);
        context.connections().giveBack(warehouse);
        if (survived.size() == 1) {
            throw survived.get(0);
        }
        if (!survived.isEmpty()) {
            throw new Failure(
                    survived.stream().limit(10).map(Failure::getMessage).collect(Collectors.joining("\n  "))
                            + (survived.size() > 10 ? "\n  and " + (survived.size() - 10) + " more." : ""));
        }
    }
}
