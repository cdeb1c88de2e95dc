package dev.tidemark.surface.cli;

import dev.tidemark.database.Session;
import dev.tidemark.job.Inspector;
import dev.tidemark.job.Request;
import dev.tidemark.job.Setup;
import dev.tidemark.load.netchange.NetChangeLoad;
import java.util.Map;
import picocli.CommandLine.Command;

@Command(
        description = "Manage the queue and triggers of a net-change load in its source.",
        subcommands = {CaptureCommand.Install.class, CaptureCommand.Remove.class, CaptureCommand.Sql.class},
        footer = "%nExample: tidemark capture install ledger")
final class CaptureCommand {
    @Command(
            name = "install",
            description = "Create whatever is missing of the queue and the triggers. Safe to repeat.",
            footer = "%nExample: tidemark capture install ledger")
    static final class Install extends NetChangeCommand {
        @Override
        int call(Setup setup, NetChangeLoad load) {
            return send(setup, Request.of(load, load.installCapture()));
        }
    }

    @Command(
            name = "remove",
            description = "Drop the queue and the triggers. The targets keep their rows.",
            footer = "%nExample: tidemark capture remove ledger")
    static final class Remove extends NetChangeCommand {
        @Override
        int call(Setup setup, NetChangeLoad load) {
            return send(setup, Request.of(load, load.removeCapture()));
        }
    }

    @Command(
            name = "sql",
            description = "Print what install would run, for a DBA.",
            footer = "%nExample: tidemark capture sql ledger > capture.sql")
    static final class Sql extends NetChangeCommand {
        @Override
        int call(Setup setup, NetChangeLoad load) {
            try (Session warehouse = setup.open();
                    var inspector = new Inspector(setup, warehouse)) {
                String script = inspector.look(load, load::captureSql);
                print(Map.of("sql", script), () -> script);
                return 0;
            }
        }
    }
}
