package dev.tidemark.surface.jmx;

import dev.tidemark.config.Times;
import dev.tidemark.control.RunQueue;
import dev.tidemark.daemon.Daemon;
import dev.tidemark.job.Faults;
import dev.tidemark.job.Job;
import dev.tidemark.job.Overview;
import dev.tidemark.load.Load;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.management.MBeanOperationInfo;
import javax.management.MBeanParameterInfo;
import javax.management.StandardMBean;
import org.jspecify.annotations.Nullable;

/** The MBean of a job or a load. It keeps nothing: each figure is read from the warehouse when it is asked for. */
abstract class Controls extends StandardMBean implements Operations {
    final Daemon daemon;
    final String name;
    private final Commands commands;

    Controls(Class<? extends Operations> type, Daemon daemon, String name, Commands commands) {
        super(type, false);
        this.daemon = daemon;
        this.name = name;
        this.commands = commands;
    }

    abstract Optional<Overview.Last> last();

    /** A client has none of Tidemark's classes, and could not read an exception of one. */
    static <T> T plainly(Supplier<T> work) {
        try {
            return work.get();
        } catch (RuntimeException e) {
            throw new IllegalStateException(Faults.of(e).getMessage());
        }
    }

    static Optional<String> given(@Nullable String argument) {
        return Optional.ofNullable(argument).filter(text -> !text.isBlank());
    }

    /** The option with that value, or for empty text, nothing. */
    static String option(String option, @Nullable String value) {
        return given(value).map(text -> option + "=" + text).orElse("");
    }

    /** Runs the command of those words, without the empty ones. */
    final String command(String... words) {
        return plainly(() ->
                commands.run(Stream.of(words).filter(word -> !word.isEmpty()).toList()));
    }

    final Overview overview(List<Job> jobs, List<Load> loads) {
        return daemon.pool().ask(warehouse -> Overview.read(daemon.setup(), warehouse, jobs, loads, daemon::status));
    }

    @Override
    public String run() {
        return plainly(() -> queue(RunQueue.Order.run(name)));
    }

    @Override
    public String reload(String from, String before) {
        ZoneId zone = daemon.setup().config().zone();
        return plainly(() -> queue(new RunQueue.Order(
                name,
                Optional.of(Times.instant(given(from).orElse(""), zone)),
                given(before).map(time -> Times.instant(time, zone)))));
    }

    private String queue(RunQueue.Order order) {
        daemon.queue(order, RunQueue.JMX, null);
        return name + " is queued.";
    }

    @Override
    public String plan() {
        return command("plan", name);
    }

    @Override
    public String verify() {
        return command("verify", name);
    }

    @Override
    public String repair() {
        return command("verify", name, "--repair");
    }

    @Override
    public int getQueuedRuns() {
        return plainly(() -> daemon.pool()
                .ask(warehouse -> new RunQueue(warehouse).waiting(List.of(name)).size()));
    }

    @Override
    public String getLastState() {
        return last().map(Overview.Last::state).orElse("never");
    }

    @Override
    public @Nullable String getLastStartedAt() {
        return last().map(last -> last.startedAt().toString()).orElse(null);
    }

    @Override
    public long getLastRowsWritten() {
        return last().map(Overview.Last::rowsWritten).orElse(0L);
    }

    @Override
    public @Nullable String getLastError() {
        return last().map(Overview.Last::error).orElse(null);
    }

    @Override
    protected String getParameterName(MBeanOperationInfo operation, MBeanParameterInfo parameter, int position) {
        return Arrays.stream(getMBeanInterface().getMethods())
                .filter(method -> method.getName().equals(operation.getName()))
                .map(method -> method.getParameters()[position]
                        .getAnnotation(Named.class)
                        .value())
                .findFirst()
                .orElseThrow();
    }
}
