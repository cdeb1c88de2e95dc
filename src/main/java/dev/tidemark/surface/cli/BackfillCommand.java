package dev.tidemark.surface.cli;

import dev.tidemark.database.Session;
import dev.tidemark.job.Request;
import dev.tidemark.job.Setup;
import dev.tidemark.load.netchange.Backfill;
import dev.tidemark.load.netchange.BackfillStatus;
import dev.tidemark.load.netchange.NetChangeLoad;
import dev.tidemark.load.netchange.NetChangeLoad.Batching;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = "Load a net-change load's rows again, a batch of keys at a time.",
        subcommands = {
            BackfillCommand.Make.class,
            BackfillCommand.Move.class,
            BackfillCommand.Status.class,
            BackfillCommand.Cancel.class
        },
        footer = "%nExample: tidemark backfill make ledger --order-by \"booked desc\"")
final class BackfillCommand {
    @Command(
            name = "make",
            description = "Cut the parents' keys into batches.",
            footer =
                    "%nExample: tidemark backfill make ledger --where \"booked < '2015-01-01'\" --order-by \"booked desc\"")
    static final class Make extends NetChangeCommand {
        @Option(
                names = "--where",
                paramLabel = "SQL",
                description = "Picks the parents, in place of the load's filter.")
        @Nullable
        String where;

        @Option(names = "--order-by", paramLabel = "SQL", description = "Their order. Default: the key.")
        @Nullable
        String order;

        @Option(
                names = "--batch-size",
                paramLabel = "N",
                description = "Keys to a batch. Default: the load's batch_size.")
        @Nullable
        Integer size;

        @Mixin
        WorkOptions options = new WorkOptions();

        @Override
        int call(Setup setup, NetChangeLoad load) {
            var batching = new Batching(
                    sql(setup, "--where", where), sql(setup, "--order-by", order), positive("--batch-size", size));
            return send(setup, options.applyTo(Request.of(load, load.makeBackfill(batching))));
        }
    }

    @Command(
            name = "move",
            description = "Make the next batch join the queue. The next run loads it.",
            footer = "%nExample: tidemark backfill move ledger")
    static final class Move extends NetChangeCommand {
        @Option(names = "--all", description = "Move every batch that is left.")
        boolean all;

        @Option(names = "--batches", paramLabel = "N", description = "Move that many. Default: 1.")
        int batches = 1;

        @Override
        int call(Setup setup, NetChangeLoad load) {
            positive("--batches", batches);
            return send(setup, Request.of(load, Backfill.moveTask(all ? Integer.MAX_VALUE : batches)));
        }
    }

    @Command(
            name = "status",
            description = "Show how far the backfill has come, and the time left.",
            footer = "%nExample: tidemark backfill status ledger --json")
    static final class Status extends NetChangeCommand {
        @Override
        int call(Setup setup, NetChangeLoad load) {
            try (Session warehouse = setup.open()) {
                Optional<BackfillStatus> status = BackfillStatus.find(warehouse, name);
                print(
                        status.isPresent() ? status.get() : Map.of("batches", 0),
                        () -> name + ": " + status.map(Object::toString).orElse("no backfill") + ".");
                return 0;
            }
        }
    }

    @Command(
            name = "cancel",
            description = "Drop the batches that have not been moved.",
            footer = "%nExample: tidemark backfill cancel ledger")
    static final class Cancel extends NetChangeCommand {
        @Override
        int call(Setup setup, NetChangeLoad load) {
            return send(setup, Request.of(load, Backfill.cancelTask()));
        }
    }
}
