package dev.tidemark.surface.cli;

import dev.tidemark.Console;
import dev.tidemark.job.Request;
import dev.tidemark.job.RunReport;
import dev.tidemark.job.Setup;

/** A command that needs the configuration. */
abstract class SetupCommand extends BaseCommand {
    /** Gives the exit code. */
    abstract int call(Setup setup);

    @Override
    public final Integer call() {
        Surroundings around = surroundings();
        try (Setup setup = read(new TerminalConsole(around.err(), around.terminal()))) {
            // Ctrl-C must not leave the private server running. A batch under way is rolled back with its connection.
            return Signals.guard(setup::close, () -> call(setup));
        }
    }

    Setup read(Console console) {
        return Setup.read(configFile(), surroundings().parts(), surroundings().clock(), console);
    }

    /** Sends a request through the routes, prints its report, and gives the exit code. */
    int send(Setup setup, Request request) {
        try (var engine = cli().takeEngine()) {
            RunReport report = engine.run(setup, request);
            print(report, () -> Reports.text(report));
            return conclude(report);
        }
    }

    /** Says why a run failed, if it did, and gives its exit code. */
    int conclude(RunReport report) {
        surroundings().out().flush();
        if (report.error() != null) {
            surroundings().err().println(report.error());
        }
        return report.exitCode();
    }
}
