package dev.tidemark.surface.cli;

import dev.tidemark.Misuse;
import dev.tidemark.database.SqlText;
import dev.tidemark.job.Setup;
import dev.tidemark.load.netchange.NetChangeLoad;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Parameters;

/** A command that takes a net-change load. */
abstract class NetChangeCommand extends SetupCommand {
    @Parameters(paramLabel = "LOAD", description = "A net-change load.")
    String name = "";

    abstract int call(Setup setup, NetChangeLoad load);

    @Override
    final int call(Setup setup) {
        return call(setup, setup.load(name, NetChangeLoad.class, "a net-change load"));
    }

    /** The SQL that was typed after an option, if it was given. */
    static @Nullable SqlText sql(Setup setup, String option, @Nullable String typed) {
        try {
            return typed == null
                    ? null
                    : SqlText.parse(typed, setup.config().properties().keySet());
        } catch (Misuse misuse) {
            throw new Misuse(option + ": " + misuse.getMessage());
        }
    }

    static @Nullable Integer positive(String option, @Nullable Integer typed) {
        if (typed != null && typed < 1) {
            throw new Misuse(option + " must be 1 or more.");
        }
        return typed;
    }
}
