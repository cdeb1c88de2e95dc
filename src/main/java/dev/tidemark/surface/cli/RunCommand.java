package dev.tidemark.surface.cli;

import dev.tidemark.Failure;
import dev.tidemark.Misuse;
import dev.tidemark.config.Times;
import dev.tidemark.control.Runs;
import dev.tidemark.database.Session;
import dev.tidemark.job.Request;
import dev.tidemark.job.Setup;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = "Run a job or a load, through the same routes as the daemon.",
        footer = "%nExample: tidemark run nightly --resume")
final class RunCommand extends ChainCommand {
    @Option(names = "--resume", description = "Run only the steps that the last run left undone, with its date.")
    boolean resume;

    @Option(names = "--date", paramLabel = "DATE", description = "Label today's snapshots with this date.")
    @Nullable
    String date;

    @Mixin
    WorkOptions options = new WorkOptions();

    @Override
    int call(Setup setup) {
        Request request = options.applyTo(Request.run(setup, name));
        if (date != null && resume) {
            throw new Misuse("--resume keeps the date of the run that it resumes. Leave out --date.");
        }
        if (date != null) {
            request.dated(Times.date(date), true);
        }
        if (resume) {
            Runs.Earlier last = last(setup);
            if (last.state().equals("succeeded")) {
                print(last, () -> "The last run of " + name + " succeeded: there is nothing to resume.");
                return 0;
            }
            request.resuming(last.id());
        }
        return sendChain(setup, request, (next, before) -> options.applyTo(next).dated(before.date(), date != null));
    }

    private Runs.Earlier last(Setup setup) {
        try (Session warehouse = setup.open()) {
            Runs.Earlier last = new Runs(warehouse)
                    .last(name)
                    .orElseThrow(() -> new Failure(name + " has not run yet. To run it: tidemark run " + name));
            if (last.state().equals("running")) {
                throw new Failure(name + " is still running, as run " + last.id() + ". There is nothing to resume.");
            }
            return last;
        }
    }
}
