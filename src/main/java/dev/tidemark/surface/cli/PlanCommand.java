package dev.tidemark.surface.cli;

import dev.tidemark.job.Request;
import dev.tidemark.job.Setup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(description = "Say what run would do. Changes nothing.", footer = "%nExample: tidemark plan nightly")
final class PlanCommand extends SetupCommand {
    @Parameters(paramLabel = "NAME", description = "A job or a load.")
    String name = "";

    @Override
    int call(Setup setup) {
        return send(setup, Request.run(setup, name).preview(true));
    }
}
