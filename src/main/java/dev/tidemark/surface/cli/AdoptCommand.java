package dev.tidemark.surface.cli;

import dev.tidemark.config.Times;
import dev.tidemark.job.Request;
import dev.tidemark.job.Setup;
import dev.tidemark.load.Adoption;
import dev.tidemark.load.Load;
import dev.tidemark.load.Task;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Take over a target that already has rows, without changing one.",
        footer = "%nExample: tidemark adopt invoices --mark 2024-09-08")
final class AdoptCommand extends SetupCommand {
    @Parameters(paramLabel = "LOAD")
    String name = "";

    @Option(names = "--mark", paramLabel = "TIME", description = "For a window load: the target is whole before this.")
    @Nullable
    String mark;

    @Option(names = "--through-run-id", paramLabel = "N", description = "For a run-ID load: the last that it holds.")
    @Nullable
    Long throughRunId;

    @Override
    int call(Setup setup) {
        Load load = setup.load(name);
        var adoption = new Adoption(
                Optional.ofNullable(mark)
                        .map(time -> Times.instant(time, setup.config().zone())),
                Optional.ofNullable(throughRunId));
        return send(setup, Request.of(load, Task.of("adopt", run -> load.adopt(run, adoption))));
    }
}
