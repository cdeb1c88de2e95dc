package dev.tidemark.surface.cli;

import dev.tidemark.job.Request;
import dev.tidemark.job.Setup;
import dev.tidemark.load.Task;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Compare targets with their sources, and show the keys that differ.",
        footer = "%nExample: tidemark verify invoices --repair")
final class VerifyCommand extends SetupCommand {
    @Parameters(paramLabel = "NAME", description = "A job or a load.")
    String name = "";

    @Option(names = "--repair", description = "Mend the differences.")
    boolean repair;

    @Mixin
    WorkOptions options = new WorkOptions();

    @Override
    int call(Setup setup) {
        return send(setup, options.applyTo(Request.each(setup, name, Task.verify(repair))));
    }
}
