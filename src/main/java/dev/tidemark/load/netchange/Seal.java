package dev.tidemark.load.netchange;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * What the source's catalogue says of one watched table or partition. Rows can change unseen only in ways that change
 * this too, so a run compares it with what the last one saw.
 *
 * @param watch the tag of the {@link Watch}
 * @param rowTrigger the identity and catalogue version of the trigger and its function; empty unless it always fires
 * @param truncateTrigger the same for TRUNCATE
 * @param storage the number of the table's file, which a TRUNCATE or a rewrite changes
 * @param columns the names by column number, empty for a dropped one
 * @param columnVersions the catalogue version of each
 */
record Seal(
        String watch,
        String table,
        String rowTrigger,
        String truncateTrigger,
        long storage,
        List<String> columns,
        List<String> columnVersions) {

    boolean isOf(Seal other) {
        return watch.equals(other.watch) && table.equals(other.table);
    }

    /** How a change may have escaped capture since the table was as {@code before}. */
    Optional<String> brokenSince(Seal before) {
        if (!rowTrigger.equals(before.rowTrigger)) {
            return Optional.of("the capture trigger on " + table + " was disabled or made anew");
        }
        if (storage != before.storage) {
            // VACUUM FULL and CLUSTER give a new file too, but leave the triggers and the columns alone.
            if (truncateTrigger.isEmpty() || !truncateTrigger.equals(before.truncateTrigger)) {
                return Optional.of(table + " was truncated or rewritten while it had no trigger for TRUNCATE");
            }
            if (!columnVersions.subList(0, before.columnVersions.size()).equals(before.columnVersions)) {
                return Optional.of("ALTER TABLE rewrote the rows of " + table);
            }
        }
        return IntStream.range(0, before.columns.size())
                .filter(i -> !before.columns.get(i).equals(columns.get(i)))
                .mapToObj(before.columns::get)
                .filter(name -> !name.isEmpty() && columns.contains(name))
                .map(name -> "the column " + name + " of " + table + " was replaced by another")
                .findFirst();
    }
}
