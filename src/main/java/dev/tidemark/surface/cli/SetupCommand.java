package dev.tidemark.surface.cli;

import dev.tidemark.Console;
import dev.tidemark.job.Request;
import dev.tidemark.job.RunReport;
import dev.tidemark.job.Setup;
import dev.tidemark.route.CommandEngine;

/** A command that needs the configuration. */
abstract class SetupCommand extends BaseCommand {
    /** Gives the exit code. */
    abstract int call(Setup setup);

    @Override
    public final Integer call() {
        Surroundings around = surroundings();
        try (Setup setup = read(new TerminalConsole(around.err(), around.terminal()))) {
            // Ctrl-C must not leave the private server running.
            return Signals.guard(() -> onSignal(setup), () -> call(setup));
        }
    }

    Setup read(Console console) {
        return Setup.read(configFile(), surroundings().parts(), surroundings().clock(), console);
    }

    /** Called when the process is told to end. Its connections go with it, and the server rolls their batches back. */
    void onSignal(Setup setup) {
        setup.close();
    }

    /** Sends a request through the routes, prints its report, and gives the exit code. */
    int send(Setup setup, Request request) {
        try (var engine = new CommandEngine(setup)) {
            return show(engine.run(request));
        }
    }

    int show(RunReport report) {
        print(report, () -> Reports.text(report));
        return complain(report);
    }

    int complain(RunReport report) {
        surroundings().out().flush();
        if (report.error() != null) {
            surroundings().err().println(report.error());
        }
        return report.exitCode();
    }
}
