package dev.tidemark.surface.jmx;

import dev.tidemark.daemon.Daemon;
import dev.tidemark.database.Session;
import dev.tidemark.job.Overview;
import dev.tidemark.job.Setup;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

final class LoadSubject extends Subject implements LoadMBean {
    LoadSubject(Daemon daemon, String name, Commands commands) {
        super(LoadMBean.class, daemon, name, commands);
    }

    /** Not on the daemon's own connections: a load's status may take long, and may change its session's settings. */
    private Overview.LoadView view() {
        Setup setup = daemon.setup();
        return plainly(() -> {
            try (Session warehouse = setup.open()) {
                return Overview.read(setup, warehouse, List.of(), List.of(setup.load(name)))
                        .loads()
                        .get(0);
            }
        });
    }

    @Override
    Optional<Overview.Last> last() {
        return Optional.ofNullable(view().last());
    }

    @Override
    public String reloadRunId(long runId) {
        return command("reload", name, "--run-id=" + runId);
    }

    @Override
    public String skip(long runId) {
        return command("skip", name, "--run-id=" + runId);
    }

    @Override
    public String refresh() {
        return command("refresh", name);
    }

    @Override
    public String moveBatch() {
        return command("backfill", "move", name);
    }

    @Override
    public String reset() {
        return command("reset", name);
    }

    @Override
    public String set(String setting, String value) {
        return given(value)
                .map(text -> command("setting", "set", "--", name + "." + setting, text))
                .orElseGet(() -> command("setting", "clear", name + "." + setting));
    }

    @Override
    public String getKind() {
        return plainly(() -> daemon.setup().load(name).definition().kind());
    }

    @Override
    public String getState() {
        return view().state();
    }

    @Override
    public boolean isStale() {
        return view().stale();
    }

    @Override
    public @Nullable String getSucceededAt() {
        return Objects.toString(view().succeededAt(), null);
    }

    @Override
    public String getPosition() {
        return view().position();
    }

    @Override
    public long getBacklog() {
        return view().backlog();
    }
}
