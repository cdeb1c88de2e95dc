package dev.tidemark.surface.cli;

import dev.tidemark.Misuse;
import dev.tidemark.Words;
import dev.tidemark.config.Times;
import dev.tidemark.control.Declarations.Declaration;
import dev.tidemark.control.Settings;
import dev.tidemark.database.Session;
import dev.tidemark.job.Setup;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        description = "Override a property or a load's tuning, without a restart.",
        subcommands = {SettingCommand.Set.class, SettingCommand.Show.class, SettingCommand.Clear.class},
        footer = "%nExample: tidemark setting set ledger_cutoff 2015-01-01")
final class SettingCommand {
    private static void requireKnown(Setup setup, String name) {
        List<String> known = setup.declarations().stream()
                .filter(declared -> declared.kind().equals("setting"))
                .map(Declaration::name)
                .toList();
        if (!known.contains(name)) {
            throw new Misuse(Words.unknown("setting", name, known));
        }
    }

    @Command(
            name = "set",
            description = "Set a value. Runs that begin from now on use it.",
            footer = "%nExample: tidemark setting set invoices.lookback 2h")
    static final class Set extends WarehouseCommand {
        @Parameters(
                index = "0",
                paramLabel = "NAME",
                description =
                        "A property, or LOAD.run_ids_per_transaction, LOAD.keep_days, LOAD.batch_size or LOAD.lookback.")
        String name = "";

        @Parameters(index = "1", paramLabel = "VALUE")
        String value = "";

        @Override
        void call(Setup setup, Session warehouse) {
            requireKnown(setup, name);
            new Settings(warehouse).set(name, value, operator());
            print(Map.of("name", name, "value", value), () -> name + " is now " + value + ".");
        }
    }

    @Command(name = "list", description = "List the settings.", footer = "%nExample: tidemark setting list --json")
    static final class Show extends WarehouseCommand {
        @Override
        void call(Setup setup, Session warehouse) {
            List<Settings.Setting> settings = new Settings(warehouse).list();
            var table = new TextTable("name", "value", "set by", "set at");
            settings.forEach(one -> table.add(
                    one.name(),
                    one.value(),
                    one.setBy(),
                    Times.clock(one.setAt(), setup.config().zone())));
            print(settings, () -> settings.isEmpty() ? "No settings." : table.toString());
        }
    }

    @Command(
            name = "clear",
            description = "Go back to the file's value.",
            footer = "%nExample: tidemark setting clear ledger_cutoff")
    static final class Clear extends WarehouseCommand {
        @Parameters(paramLabel = "NAME")
        String name = "";

        @Override
        void call(Setup setup, Session warehouse) {
            boolean cleared = new Settings(warehouse).clear(name);
            if (!cleared) {
                requireKnown(setup, name);
            }
            print(Map.of("name", name, "cleared", cleared), () -> name + (cleared ? " is cleared." : " was not set."));
        }
    }
}
