package dev.tidemark.job;

import dev.tidemark.Failure;
import dev.tidemark.control.Settings;
import dev.tidemark.database.Connections;
import dev.tidemark.database.Session;
import dev.tidemark.load.Load;
import dev.tidemark.load.LoadRun;
import dev.tidemark.load.LoadStatus;
import dev.tidemark.load.RunContext;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Function;

/** Looks at loads without running them: no route, no lock, no record, and nothing committed. */
public final class Inspector implements AutoCloseable {
    private final Session warehouse;
    private final RunContext context;

    /** Works on the caller's session, which must be in no transaction. */
    public Inspector(Setup setup, Session warehouse) {
        this.warehouse = warehouse;
        this.context = new RunContext(
                setup.config(),
                setup.databases().warehouse(),
                new Connections(sql -> {}),
                setup.clock(),
                setup.console(),
                new Timetable(setup)::daysOf,
                0,
                0,
                null,
                LocalDate.ofInstant(setup.clock().instant(), setup.config().zone()),
                false,
                false,
                new Settings(warehouse).values(),
                List.of());
    }

    public <T> T look(Load load, Function<LoadRun, T> question) {
        var run = new LoadRun(context, load, warehouse, load.name(), result -> {});
        try {
            return run.scratch(() -> question.apply(run));
        } finally {
            run.end(true);
        }
    }

    /** One load that cannot be looked at must not hide the others, so its fault becomes its status. */
    public LoadStatus status(Load load) {
        try {
            return look(load, load::status);
        } catch (Failure failure) {
            return LoadStatus.unknown(String.valueOf(failure.getMessage()));
        }
    }

    @Override
    public void close() {
        context.connections().close();
    }
}
