package dev.tidemark.surface.demo;

import dev.tidemark.database.Session;
import dev.tidemark.job.Setup;
import dev.tidemark.surface.Shell;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Three nights of the worked example, told through the commands that a user would type. It only ever adds: on the data
 * of an earlier demo, the business goes on.
 */
public final class Demo {
    private static final int NIGHTS = 3;

    private final Setup setup;
    private final PrintWriter out;
    private final Consumer<List<String>> commandLine;

    /** @param commandLine runs a command on the example, and throws if it fails */
    public Demo(Setup setup, PrintWriter out, Consumer<List<String>> commandLine) {
        this.setup = setup;
        this.out = out;
        this.commandLine = commandLine;
    }

    public void play() {
        say("Starting a private PostgreSQL in " + setup.config().home() + ".");
        LocalDate today =
                LocalDate.ofInstant(setup.clock().instant(), setup.config().zone());
        try (Session erp =
                Objects.requireNonNull(setup.databases().sources().get("erp")).connect()) {
            var business = new Business(erp, setup.config().home().resolve("inbox/prices"));
            boolean isNew = business.found();
            say((isNew ? "A wholesaler has " : "The wholesaler of the last demo is still there, with ")
                    + business.describe() + ".");
            if (isNew) {
                heading("The ledger is captured by triggers. Its last 90 days load now, and the rest in a backfill.");
            }
            type("capture", "install", "ledger");
            if (isNew) {
                type("refresh", "ledger", "--only", "booked > current_date - 90", "--backfill-by", "booked desc");
            }
            for (int night = 1; night <= NIGHTS; night++) {
                heading("Night " + night + ": " + (isNew && night == 1 ? "the first load." : business.trade() + "."));
                business.sendPrices(setup.clock().instant());
                type("run", "nightly", "--date", today.minusDays(NIGHTS - night).toString());
            }
        }
        heading("The warehouse now knows what the source forgets: what was owed each day, and every price.");
        type("sql", "select tm_snapshot_date, sum(open_amount) from snap.open_ar_latest group by 1 order by 1");
        type("sql", "select product, price, tm_source_run_id from vault.s_price where sku = 'P003' order by 3");
        heading("And it can prove that it agrees with its sources.");
        type("verify", "nightly");
    }

    /**
     * Says what to try next.
     *
     * @param launcher the full path of {@code bin/tidemark}
     * @param here the folder that the user is in
     * @param first a command after which those below find the example; empty if they do already
     */
    public void suggest(Path launcher, Path here, String first) {
        Path near = launcher.equals(here.resolve("bin/tidemark")) ? here.relativize(launcher) : launcher;
        heading("Try next");
        if (!first.isEmpty()) {
            say("  " + first);
        }
        say("""
                  %1$s status            each load's state and freshness
                  %1$s plan nightly      what the next run would do
                  %1$s daemon            runs the schedules; while it does, open http://127.0.0.1:8680

                Damage the warehouse, and have it mended:
                  %1$s sql "update fact.invoice set total = 0 where invoice_id = 7"
                  %1$s verify invoices --repair

                For your own database, in a new folder:
                  %2$s init --source postgresql://user@host/database
                """.formatted(Shell.word(near.toString()), Shell.word(launcher.toString())));
        say("The configuration is " + setup.config().file() + ".");
        say("To remove all that the demo made, delete " + setup.config().home() + ".");
    }

    private void heading(String text) {
        say("\n== " + text);
    }

    private void type(String... words) {
        say("$ tidemark " + List.of(words).stream().map(Shell::word).collect(Collectors.joining(" ")));
        commandLine.accept(List.of(words));
    }

    private void say(String text) {
        out.println(text);
        out.flush();
    }
}
