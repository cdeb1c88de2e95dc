package dev.tidemark.surface.jmx;

import dev.tidemark.daemon.Daemon;
import dev.tidemark.job.Overview;
import dev.tidemark.job.Setup;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

final class JobSubject extends Subject implements JobMBean {
    JobSubject(Daemon daemon, String name, Commands commands) {
        super(JobMBean.class, daemon, name, commands);
    }

    private Overview.JobView view() {
        Setup setup = daemon.setup();
        return plainly(() -> daemon.pool()
                .ask(warehouse -> Overview.read(setup, warehouse, List.of(setup.job(name)), List.of()))
                .jobs()
                .get(0));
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
        List<String> words = new ArrayList<>(
                List.of("override", "set", name, "--from=" + given(from).orElse("")));
        given(before).ifPresent(time -> words.add("--before=" + time));
        given(reason).ifPresent(text -> words.add("--reason=" + text));
        return command(words.toArray(String[]::new));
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
