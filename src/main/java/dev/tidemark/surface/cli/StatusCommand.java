package dev.tidemark.surface.cli;

import dev.tidemark.Words;
import dev.tidemark.config.Times;
import dev.tidemark.control.RunQueue;
import dev.tidemark.database.Session;
import dev.tidemark.job.Inspector;
import dev.tidemark.job.Job;
import dev.tidemark.job.Overview;
import dev.tidemark.job.Setup;
import dev.tidemark.load.Load;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(description = "Show each load's state, backlog and freshness.", footer = "%nExample: tidemark status --json")
final class StatusCommand extends WarehouseCommand {
    @Parameters(paramLabel = "NAME", arity = "0..1", description = "Only this job or load.")
    @Nullable
    String name;

    @Override
    void call(Setup setup, Session warehouse) {
        Collection<Job> jobs = name == null
                ? setup.jobs().values()
                : Stream.ofNullable(setup.jobs().get(name)).toList();
        Collection<Load> loads = name == null ? setup.loads().values() : setup.loadsOf(name);
        try (var inspector = new Inspector(setup, warehouse)) {
            Overview overview = Overview.read(setup, warehouse, jobs, loads, inspector::status);
            print(overview, () -> text(overview, setup));
        }
    }

    private static String text(Overview overview, Setup setup) {
        List<String> parts = new ArrayList<>();
        if (!overview.jobs().isEmpty()) {
            parts.add(jobs(overview, setup));
        }
        parts.add(loads(overview, setup.clock().instant()));
        String notes = overview.loads().stream()
                .flatMap(StatusCommand::notes)
                .map(note -> note + "\n")
                .collect(Collectors.joining());
        if (!notes.isEmpty()) {
            parts.add(TerminalConsole.printable(notes));
        }
        if (!overview.queued().isEmpty()) {
            parts.add("Queued runs:\n" + queued(overview, setup));
        }
        if (!overview.overrides().isEmpty()) {
            parts.add("Waiting overrides:\n"
                    + OverrideCommand.table(overview.overrides(), setup.config().zone()));
        }
        return String.join("\n", parts);
    }

    private static Stream<String> notes(Overview.LoadView load) {
        List<String> notes = new ArrayList<>();
        Optional.ofNullable(load.last()).map(Overview.Last::error).ifPresent(notes::add);
        Optional.ofNullable(load.incomplete()).ifPresent(why -> notes.add(load.name() + " is incomplete: " + why));
        load.notes().forEach(note -> notes.add(load.name() + ": " + note));
        return notes.stream();
    }

    private static String jobs(Overview overview, Setup setup) {
        var table = new TextTable("job", "last run", "began", "next tick");
        for (Overview.JobView job : overview.jobs()) {
            Overview.Last last = job.last();
            table.add(
                    job.name(),
                    last == null ? "never" : last.state(),
                    last == null
                            ? ""
                            : Times.clock(last.startedAt(), setup.config().zone()),
                    nextTick(job, setup));
        }
        return table.toString();
    }

    private static String nextTick(Overview.JobView job, Setup setup) {
        Instant next = job.nextTick();
        if (next == null) {
            return job.paused() ? "paused" : "";
        }
        boolean overdue = next.plusSeconds(10).isBefore(setup.clock().instant());
        return Times.clock(next, setup.config().zone()) + (overdue ? " (overdue: is a daemon running?)" : "");
    }

    private static String queued(Overview overview, Setup setup) {
        var table = new TextTable("name", "trigger", "queued", "agent");
        for (RunQueue.Waiting run : overview.queued()) {
            table.add(
                    run.name(),
                    run.trigger(),
                    Times.clock(run.queuedAt(), setup.config().zone()),
                    Optional.ofNullable(setup.jobs().get(run.name()))
                            .flatMap(Job::agent)
                            .orElse("any"));
        }
        return table.toString();
    }

    private static String loads(Overview overview, Instant now) {
        var table = new TextTable("load", "kind", "state", "last good run", "position", "waiting");
        for (Overview.LoadView load : overview.loads()) {
            Instant good = load.succeededAt();
            table.add(
                    load.name(),
                    load.kind(),
                    load.state(),
                    good == null
                            ? "never"
                            : Words.span(Duration.between(good, now).abs()) + " ago",
                    load.position(),
                    load.waiting());
        }
        return table.toString();
    }
}
