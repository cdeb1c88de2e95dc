package dev.tidemark.load;

import dev.tidemark.database.Quote;
import dev.tidemark.database.Session;
import dev.tidemark.database.TableName;
import dev.tidemark.transfer.TargetRecord;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Where a load stands, as its kind sees it.
 *
 * @param position how far it has come, in a few words: {@code mark 2024-09-08T14:00}
 * @param backlog how many things wait: keys, run IDs or files
 * @param waiting the same in a few words, or empty
 * @param incomplete why a target lacks rows or values that no run will bring by itself, and what to type
 * @param notes anything else that an operator should see
 * @param figures the same facts for programs: numbers, booleans, text, and lists and records of those
 */
public record LoadStatus(
        String position,
        long backlog,
        String waiting,
        Optional<String> incomplete,
        List<String> notes,
        Map<String, Object> figures) {

    /** The position of a load whose backlog could not be looked at. */
    public static final String UNKNOWN = "unknown";

    public static LoadStatus unknown(String why) {
        return new LoadStatus(UNKNOWN, 0, "", Optional.empty(), List.of(why), Map.of());
    }

    /** Words for the columns that a target's older rows lack, if there are any. */
    public static Optional<String> lackingColumns(Session warehouse, TableName target, String cure) {
        return TargetRecord.find(warehouse, target)
                .map(TargetRecord::addedColumns)
                .filter(added -> !added.isEmpty())
                .map(added -> "older rows of " + target + " lack " + Quote.names(added) + ". " + cure);
    }
}
