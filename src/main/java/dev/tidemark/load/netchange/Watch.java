package dev.tidemark.load.netchange;

import dev.tidemark.database.Quote;
import dev.tidemark.database.TableName;
import java.util.List;

/**
 * A source table whose changes are captured.
 *
 * @param columns those that hold the parent's key; none for a lookup table, whose rows may bear on any parent
 */
record Watch(TableName table, List<String> columns) {
    boolean keyed() {
        return !columns.isEmpty();
    }

    String tag() {
        return CaptureNames.tag(table.sql() + " " + Quote.names(columns));
    }

    String function() {
        return "queue_" + tag();
    }
}
