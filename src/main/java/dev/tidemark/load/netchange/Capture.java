package dev.tidemark.load.netchange;

import dev.tidemark.database.Column;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a load needs in its source: a queue for the parent's key, and triggers on each watched table.
 *
 * @param key the parent's key
 */
record Capture(CaptureNames names, List<Column> key, List<Watch> watches) {
    /** The function that queues a change which belongs to no key. */
    static final String UNKEYED = "queue_unkeyed";

    /** The key's columns in the queue. They have room for whatever the parent's are widened to. */
    List<Column> queueKey() {
        return IntStream.range(0, key.size())
                .mapToObj(
                        i -> Column.of(keyColumn(i), widest(key.get(i).onWire().bareType())))
                .toList();
    }

    static String keyColumn(int index) {
        return "key_" + (index + 1);
    }

    static String widest(String type) {
        return switch (type) {
            case "smallint", "integer" -> "bigint";
            case "character varying" -> "text";
            default -> type;
        };
    }

    List<String> functions() {
        return Stream.concat(Stream.of(UNKEYED), watches.stream().map(Watch::function))
                .toList();
    }
}
