package dev.tidemark.surface.cli;

import dev.tidemark.Misuse;
import dev.tidemark.config.Times;
import dev.tidemark.job.Reloads;
import dev.tidemark.job.Request;
import dev.tidemark.job.Setup;
import dev.tidemark.load.Delivering;
import dev.tidemark.load.Task;
import java.time.ZoneId;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Make a window equal to the source, deletes included, or load a run ID again.",
        footer = "%nExample: tidemark reload nightly --from 2024-09-01 --before 2024-10-01 --dry-run")
final class ReloadCommand extends SetupCommand {
    @Parameters(paramLabel = "NAME", description = "A load, or a job: all its window loads, in one transaction.")
    String name = "";

    @Option(names = "--from", paramLabel = "TIME", description = "The first moment of the window.")
    @Nullable
    String from;

    @Option(names = "--before", paramLabel = "TIME", description = "The first moment after it. Default: no end.")
    @Nullable
    String before;

    @Option(names = "--run-id", paramLabel = "N", description = "The run ID or posting to bring back.")
    @Nullable
    Long runId;

    @Option(names = "--dry-run", description = "Give exact counts, and change nothing.")
    boolean dryRun;

    @Mixin
    WorkOptions options = new WorkOptions();

    @Override
    int call(Setup setup) {
        return send(setup, options.applyTo(request(setup)).preview(dryRun));
    }

    private Request request(Setup setup) {
        if (from != null && runId == null) {
            ZoneId zone = setup.config().zone();
            return Reloads.of(
                    setup,
                    name,
                    Times.instant(from, zone),
                    Optional.ofNullable(before).map(time -> Times.instant(time, zone)));
        }
        if (runId == null || from != null || before != null) {
            throw new Misuse("give either --from, with or without --before, or --run-id.");
        }
        long id = runId;
        Delivering load = setup.load(name, Delivering.class, "a load with run IDs");
        return Request.of(load, Task.of("reload", run -> load.reload(run, id)));
    }
}
