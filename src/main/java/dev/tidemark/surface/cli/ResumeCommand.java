package dev.tidemark.surface.cli;

import dev.tidemark.database.Session;
import dev.tidemark.job.Pauses;
import dev.tidemark.job.Setup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        description = "Let a paused job run by itself again, from its next tick.",
        footer = "%nExample: tidemark resume nightly")
final class ResumeCommand extends WarehouseCommand {
    @Parameters(paramLabel = "JOB", description = "A job.")
    String job = "";

    @Override
    void call(Setup setup, Session warehouse) {
        boolean changed = new Pauses(setup, warehouse).resume(job);
        print(
                new PauseCommand.Report(job, false, changed),
                () -> changed
                        ? job + " is resumed."
                        : job + " was not paused. To carry on a run that failed: tidemark run " + job + " --resume");
    }
}
