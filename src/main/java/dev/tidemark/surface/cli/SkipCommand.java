package dev.tidemark.surface.cli;

import dev.tidemark.job.Request;
import dev.tidemark.job.Setup;
import dev.tidemark.load.Delivering;
import dev.tidemark.load.Task;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Set a bad run ID or posting aside, loaded or not. `reload --run-id` brings it back.",
        footer = "%nExample: tidemark skip zone_history --run-id 42")
final class SkipCommand extends SetupCommand {
    @Parameters(paramLabel = "LOAD")
    String name = "";

    @Option(
            names = "--run-id",
            paramLabel = "N",
            required = true,
            description = "The run ID, as the rows are tagged with it.")
    long runId;

    @Mixin
    WorkOptions options = new WorkOptions();

    @Override
    int call(Setup setup) {
        Delivering load = setup.load(name, Delivering.class, "a load with run IDs");
        return send(setup, options.applyTo(Request.of(load, Task.of("skip", run -> load.skip(run, runId)))));
    }
}
