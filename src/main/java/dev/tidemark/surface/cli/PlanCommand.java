package dev.tidemark.surface.cli;

import dev.tidemark.job.Request;
import dev.tidemark.job.Setup;
import picocli.CommandLine.Command;

@Command(description = "Say what run would do. Changes nothing.", footer = "%nExample: tidemark plan nightly")
final class PlanCommand extends ChainCommand {
    @Override
    int call(Setup setup) {
        return sendChain(setup, Request.run(setup, name).preview(true), (next, before) -> next.preview(true));
    }
}
