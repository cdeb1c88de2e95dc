package dev.tidemark.surface.cli;

import dev.tidemark.database.Session;
import dev.tidemark.job.Setup;

/** A command that reads or changes Tidemark's own tables, and so needs no route. */
abstract class WarehouseCommand extends SetupCommand {
    abstract void call(Setup setup, Session warehouse);

    @Override
    final int call(Setup setup) {
        try (Session warehouse = setup.open()) {
            call(setup, warehouse);
            return 0;
        }
    }
}
