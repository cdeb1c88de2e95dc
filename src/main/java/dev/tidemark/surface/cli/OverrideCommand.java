package dev.tidemark.surface.cli;

import dev.tidemark.Words;
import dev.tidemark.config.Times;
import dev.tidemark.control.Overrides;
import dev.tidemark.database.Session;
import dev.tidemark.job.Setup;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Make a job's next run reload a window as well.",
        subcommands = {OverrideCommand.Set.class, OverrideCommand.Show.class, OverrideCommand.Clear.class},
        footer = "%nExample: tidemark override set nightly --from 2024-09-08T14:00 --reason 'ERP restored'")
final class OverrideCommand {
    static String table(List<Overrides.Listed> overrides, ZoneId zone) {
        var table = new TextTable("job", "step", "from", "before", "state", "set by", "set at", "reason");
        for (Overrides.Listed one : overrides) {
            table.add(
                    one.job(),
                    one.step(),
                    Times.show(one.from(), zone),
                    Times.show(one.before(), zone),
                    one.state()
                            + (one.only() ? ", only" : "")
                            + (one.keep() ? ", kept" : "")
                            + (one.allowShrink() ? ", may shrink" : "")
                            + (one.usedByRun() == null ? "" : " (run " + one.usedByRun() + ")"),
                    one.setBy(),
                    Times.clock(one.setAt(), zone),
                    Objects.requireNonNullElse(one.reason(), ""));
        }
        return overrides.isEmpty() ? "No overrides." : table.toString();
    }

    @Command(
            name = "set",
            description = "Set an override, replacing the one for the same job and step.",
            footer = "%nExample: tidemark override set nightly --step invoices --from 2024-09-08T14:00")
    static final class Set extends WarehouseCommand {
        @Parameters(paramLabel = "JOB")
        String job = "";

        @Option(names = "--step", paramLabel = "LOAD", description = "Default: each window load of the job.")
        @Nullable
        String step;

        @Option(names = "--from", paramLabel = "TIME", required = true, description = "The window's first moment.")
        String from = "";

        @Option(names = "--before", paramLabel = "TIME", description = "The first moment after it. Default: now.")
        @Nullable
        String before;

        @Option(names = "--only", description = "Run it in place of the usual window.")
        boolean only;

        @Option(names = "--keep", description = "Apply it to every run until it is cleared.")
        boolean keep;

        @Option(names = "--allow-shrink", description = "Consent to deleting much.")
        boolean allowShrink;

        @Option(names = "--reason", paramLabel = "TEXT", description = "Why, for whoever reads the list.")
        @Nullable
        String reason;

        @Override
        void call(Setup setup, Session warehouse) {
            ZoneId zone = setup.config().zone();
            var request = new Overrides.Request(
                    setup.job(job).name(),
                    step,
                    Times.instant(from, zone),
                    before == null ? null : Times.instant(before, zone),
                    only,
                    keep,
                    allowShrink,
                    reason);
            var overrides = new Overrides(warehouse);
            overrides.set(request, operator());
            List<Overrides.Listed> waiting = overrides.list(job, true);
            print(waiting, () -> table(waiting, zone));
        }
    }

    @Command(
            name = "list",
            description = "List overrides: waiting, used, replaced and cleared.",
            footer = "%nExample: tidemark override list nightly")
    static final class Show extends WarehouseCommand {
        @Parameters(paramLabel = "JOB", arity = "0..1")
        @Nullable
        String job;

        @Override
        void call(Setup setup, Session warehouse) {
            List<Overrides.Listed> all = new Overrides(warehouse)
                    .list(job == null ? null : setup.job(job).name(), false);
            print(all, () -> table(all, setup.config().zone()));
        }
    }

    @Command(
            name = "clear",
            description = "Clear a job's waiting overrides.",
            footer = "%nExample: tidemark override clear nightly --step invoices")
    static final class Clear extends WarehouseCommand {
        @Parameters(paramLabel = "JOB")
        String job = "";

        @Option(names = "--step", paramLabel = "LOAD", description = "Default: all of the job's.")
        @Nullable
        String step;

        @Override
        void call(Setup setup, Session warehouse) {
            long cleared = new Overrides(warehouse).clear(job, step);
            if (cleared == 0) {
                // Only now: an override may outlast the job or the load that it names.
                setup.job(job);
                setup.loadsOf(Objects.requireNonNullElse(step, job));
            }
            print(Map.of("cleared", cleared), () -> "Cleared " + Words.count(cleared, "override") + ".");
        }
    }
}
