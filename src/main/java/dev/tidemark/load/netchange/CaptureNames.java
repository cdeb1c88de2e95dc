package dev.tidemark.load.netchange;

import dev.tidemark.load.LoadRun;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.UUID;

/**
 * The names of a load's capture in its source. Each load of each warehouse has a schema of its own, so that each gets
 * every change and none needs rights on another's. No name here needs quotes.
 */
record CaptureNames(String load, String warehouse) {
    private static final int LONGEST_LOAD = 20;

    static CaptureNames of(LoadRun run) {
        return new CaptureNames(
                run.load().name(),
                run.warehouse().one("select id::text from tidemark.capture_owner", row -> row.text(1)));
    }

    String schema() {
        String readable = load.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "_");
        return "tidemark_" + readable.substring(0, Math.min(readable.length(), LONGEST_LOAD)) + "_"
                + tag(warehouse + " " + load);
    }

    String queue() {
        return schema() + ".queue";
    }

    /** One row, that names the last batch taken from the queue. */
    String position() {
        return schema() + ".queue_position";
    }

    String function(String name) {
        return schema() + "." + name + "()";
    }

    String rowTrigger(Watch watch) {
        return schema() + "_" + watch.tag();
    }

    String truncateTrigger(Watch watch) {
        return rowTrigger(watch) + "_truncate";
    }

    /** Eight hex digits that stand for a text in a name. */
    static String tag(String text) {
        return UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8))
                .toString()
                .substring(0, 8);
    }
}
