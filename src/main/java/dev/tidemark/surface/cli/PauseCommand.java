package dev.tidemark.surface.cli;

import dev.tidemark.database.Session;
import dev.tidemark.job.Pauses;
import dev.tidemark.job.Setup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        description = "Stop a job from running by itself, in every daemon. A run under way goes on.",
        footer = "%nExample: tidemark pause nightly")
final class PauseCommand extends WarehouseCommand {
    record Report(String job, boolean paused, boolean changed) {}

    @Parameters(paramLabel = "JOB", description = "A job.")
    String job = "";

    @Override
    void call(Setup setup, Session warehouse) {
        boolean changed = new Pauses(setup, warehouse).pause(job, operator());
        print(
                new Report(job, true, changed),
                () -> job + (changed ? " is paused." : " was paused already.") + " To go on: tidemark resume " + job);
    }
}
