package dev.tidemark.surface.cli;

import dev.tidemark.job.Request;
import dev.tidemark.job.Setup;
import dev.tidemark.load.Task;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        description = "Forget a load's progress. Its rows stay, and none is doubled.",
        footer = "%nExample: tidemark reset invoices")
final class ResetCommand extends SetupCommand {
    @Parameters(paramLabel = "LOAD")
    String name = "";

    @Override
    int call(Setup setup) {
        return send(setup, Request.of(setup.load(name), Task.reset()));
    }
}
