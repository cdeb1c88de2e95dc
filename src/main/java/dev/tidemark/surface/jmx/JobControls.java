package dev.tidemark.surface.jmx;

import dev.tidemark.daemon.Daemon;
import dev.tidemark.job.Overview;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

final class JobControls extends Controls implements JobMBean {
    JobControls(Daemon daemon, String name, Commands commands) {
        super(JobMBean.class, daemon, name, commands);
    }

    private Overview.JobView view() {
        return plainly(() ->
                overview(List.of(daemon.setup().job(name)), List.of()).jobs().get(0));
    }

    @Override
    Optional<Overview.Last> last() {
        return Optional.ofNullable(view().last());
    }

    @Override
    public String pause() {
        return command("pause", name);
    }

    @Override
    public String resume() {
        return command("resume", name);
    }

    @Override
    public String setOverride(String from, String before, String reason) {
        return command(
                "override",
                "set",
                name,
                option("--from", from),
                option("--before", before),
                option("--reason", reason));
    }

    @Override
    public String listOverrides() {
        return command("override", "list", name);
    }

    @Override
    public String resumeRun() {
        return command("run", name, "--resume");
    }

    @Override
    public String clearOverrides() {
        return command("override", "clear", name);
    }

    @Override
    public boolean isPaused() {
        return view().paused();
    }

    @Override
    public String[] getSchedule() {
        return view().schedule().toArray(String[]::new);
    }

    @Override
    public @Nullable String getNextTick() {
        return Objects.toString(view().nextTick(), null);
    }
}
