package dev.tidemark.surface.jmx;

import dev.tidemark.daemon.Daemon;
import dev.tidemark.job.Overview;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

final class LoadControls extends Controls implements LoadMBean {
    LoadControls(Daemon daemon, String name, Commands commands) {
        super(LoadMBean.class, daemon, name, commands);
    }

    private Overview.LoadView view() {
        return plainly(() ->
                overview(List.of(), List.of(daemon.setup().load(name))).loads().get(0));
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
    public String restore(String path) {
        return command("restore", "--", name, given(path).orElse(""));
    }

    @Override
    public String adopt(String mark, String throughRunId) {
        return command("adopt", name, option("--mark", mark), option("--through-run-id", throughRunId));
    }

    @Override
    public String installCapture() {
        return command("capture", "install", name);
    }

    @Override
    public String removeCapture() {
        return command("capture", "remove", name);
    }

    @Override
    public String makeBackfill(String where, String orderBy) {
        return command("backfill", "make", name, option("--where", where), option("--order-by", orderBy));
    }

    @Override
    public String backfillStatus() {
        return command("backfill", "status", name);
    }

    @Override
    public String cancelBackfill() {
        return command("backfill", "cancel", name);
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
    public @Nullable Long getBacklog() {
        Overview.LoadView load = view();
        return load.wasInspected() ? load.backlog() : null;
    }
}
