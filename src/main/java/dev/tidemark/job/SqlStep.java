package dev.tidemark.job;

import dev.tidemark.control.Counts;
import dev.tidemark.control.Runs;
import dev.tidemark.database.DatabaseFailure;
import dev.tidemark.database.Session;
import dev.tidemark.load.RunContext;
import java.util.Set;

/** The step {@code {sql: STATEMENT}}. It commits with the record of its success, so no retry or resume repeats it. */
public final class SqlStep {
    /** VACUUM and the like, and procedures that commit. */
    private static final Set<String> REFUSES_TRANSACTION = Set.of("25001", "2D000");

    private SqlStep() {}

    public static void run(StepRun step) {
        if (step.isPreview()) {
            step.report("run the statement in the warehouse");
            return;
        }
        RunContext context = step.run().context();
        String sql = ((Step.Sql) step.step().action()).statement().with(context.properties());
        // Closed afterwards, not given back: the statement may have changed the session's settings.
        try (Session warehouse = context.connections().take(context.warehouse(), false)) {
            var runs = new Runs(warehouse);
            if (runs.hasCommitted(step.recordId())) {
                return;
            }
            warehouse.execute(
                    "select set_config('timezone', ?, false)",
                    context.config().zone().getId());
            try {
                warehouse.transaction(() -> {
                    warehouse.execute(sql);
                    Batch.record(warehouse, step, Counts.NONE);
                    runs.endStep(
                            step.recordId(), "succeeded", null, context.clock().instant());
                });
            } catch (DatabaseFailure failure) {
                if (!REFUSES_TRANSACTION.contains(failure.state())) {
                    throw failure;
                }
                warehouse.execute(sql);
            }
            step.committed(Counts.NONE);
        }
    }
}
