package dev.tidemark.surface.cli;

import dev.tidemark.Misuse;
import dev.tidemark.job.Request;
import dev.tidemark.job.Setup;
import dev.tidemark.load.Task;
import dev.tidemark.load.netchange.NetChangeLoad;
import dev.tidemark.load.netchange.NetChangeLoad.Batching;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = "Make every export of a net-change load equal to the source, at once or in batches.",
        footer = "%nExample: tidemark refresh ledger --only \"booked >= '2015-01-01'\" --backfill-by \"booked desc\"")
final class RefreshCommand extends NetChangeCommand {
    @Option(
            names = "--only",
            paramLabel = "SQL",
            description = "Refresh these parents now, and make backfill batches of the rest.")
    @Nullable
    String only;

    @Option(names = "--backfill-by", paramLabel = "SQL", description = "The order of those batches. Default: the key.")
    @Nullable
    String order;

    @Option(names = "--batch-size", paramLabel = "N", description = "Keys to a batch. Default: the load's batch_size.")
    @Nullable
    Integer size;

    @Mixin
    WorkOptions options = new WorkOptions();

    @Override
    int call(Setup setup, NetChangeLoad load) {
        boolean atOnce = only == null && order == null;
        if (atOnce && size != null) {
            throw new Misuse("--batch-size is for backfill batches. Give --only or --backfill-by with it.");
        }
        Task task = atOnce
                ? load.refresh()
                : load.refresh(
                        sql(setup, "--only", only),
                        new Batching(null, sql(setup, "--backfill-by", order), positive("--batch-size", size)));
        return send(setup, options.applyTo(Request.of(load, task)));
    }
}
