package dev.tidemark.surface.cli;

import dev.tidemark.job.Request;
import dev.tidemark.job.Setup;
import dev.tidemark.load.Task;
import dev.tidemark.load.snapshot.SnapshotLoad;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Check a snapshot's backups, and bring back the postings that the warehouse lacks.",
        footer = "%nExample: tidemark restore open_ar config/backups")
final class RestoreCommand extends SetupCommand {
    @Parameters(index = "0", paramLabel = "LOAD")
    String name = "";

    @Parameters(index = "1", paramLabel = "PATH", description = "A backup, or a folder of them.")
    Path path = Path.of("");

    @Option(names = "--dry-run", description = "Check the backups and say which are missing, but change nothing.")
    boolean dryRun;

    @Option(names = "--show-sql", description = "Log each statement.")
    boolean showSql;

    @Override
    int call(Setup setup) {
        SnapshotLoad load = setup.load(name, SnapshotLoad.class, "a snapshot load");
        Path found = find(setup);
        return send(
                setup,
                Request.of(load, Task.of("restore", run -> load.restore(run, found)))
                        .preview(dryRun)
                        .showSql(showSql));
    }

    /** A path is taken from the current folder, as everywhere. Failing that, it may be typed as the file has it. */
    private Path find(Setup setup) {
        Path here = surroundings().folder().resolve(path).normalize();
        Path atHome = setup.config().home().resolve(path).normalize();
        return !Files.exists(here) && Files.exists(atHome) ? atHome : here;
    }
}
