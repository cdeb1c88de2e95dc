package dev.tidemark.surface.demo;

import static dev.tidemark.control.ControlSchema.script;

import dev.tidemark.Failure;
import dev.tidemark.Words;
import dev.tidemark.database.Session;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;

/** The sample business: its database, and the supplier who sends it price files. */
record Business(Session erp, Path inbox) {
    /** Makes the tables and a year of history, unless an earlier demo did. */
    boolean found() {
        boolean isNew = erp.test("select to_regclass('public.day') is null");
        if (isNew) {
            erp.transaction(() -> erp.execute(script(Business.class, "business.sql")));
            erp.execute("analyze");
        }
        return isNew;
    }

    String describe() {
        return Words.count(erp.number("select count(*) from customer"), "customer") + ", "
                + Words.count(erp.number("select count(*) from invoice"), "invoice") + ", their ledger, and "
                + Words.count(erp.number("select count(*) from price_list"), "price") + " that arrive as a file";
    }

    /** Trades for a day, and says what happened. */
    String trade() {
        return erp.transaction(() -> {
            String happened = erp.one(script(Business.class, "day.sql"), row -> row.text(1));
            erp.execute("call book()");
            return happened;
        });
    }

    /** Drops the present prices in the inbox. */
    void sendPrices(Instant now) {
        String name = erp.one("select to_char(nextval('day'), 'FM\"prices_\"0000\".csv\"')", row -> row.text(1));
        try {
            Path part = Files.createDirectories(inbox).resolve(name + ".part");
            try (OutputStream out = Files.newOutputStream(part)) {
                erp.copy().out("copy (table price_list order by sku) to stdout (format csv, header)", out, rows -> {});
            }
            // As if it came during the day, so that the run need not wait for it to settle.
            Files.setLastModifiedTime(part, FileTime.from(now.minusSeconds(3600)));
            Files.move(part, inbox.resolve(name), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new Failure("The demo cannot write its price file: " + e, e);
        }
    }
}
