package dev.tidemark.job.check;

import dev.tidemark.Failure;
import dev.tidemark.database.DatabaseFailure;
import dev.tidemark.database.Inventory;
import dev.tidemark.database.TableName;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;

/** Words a failure for {@code check}, and adds the fix where a database gave only the fault. */
final class Fixes {

    /** The table that a server says it lacks, without its schema. */
    private static final Pattern MISSING = Pattern.compile("[\"'](?:[^\"'.]*\\.)?([^\"']+)[\"']");

    private Fixes() {}

    /**
     * @param sql what the configuration asks to be read
     * @param toCome the tables that loads will make in this database
     */
    static String of(Failure failure, Inventory inventory, String sql, List<TableName> toCome) {
        // A run's message says what became of the data. Here that goes without saying.
        String message = String.valueOf(failure.getMessage()).replace(" Nothing was changed.", "");
        if (!(failure instanceof DatabaseFailure refused) || refused.isExplained()) {
            return message;
        }
        List<String> grants = inventory.grants(refused, sql);
        if (!grants.isEmpty()) {
            return message + " As its administrator, run: " + String.join(" ", grants);
        }
        return message
                + switch (refused.state()) {
                    case DatabaseFailure.UNDEFINED_TABLE, "42S02" ->
                        nearest(refused, inventory, toCome)
                                .map(table -> " Did you mean '" + table + "'?")
                                .orElse(" Mend the table's name, minding its schema and its case.");
                    case "42703", "42S22" -> " Mend the column's name, minding its case.";
                    case "42501" -> " Grant this user that right.";
                    default -> refused.passes() ? " Check again." : " Mend the SQL in the configuration.";
                };
    }

    /** Only a close one: views are not in the inventory, so the nearest table may be nothing like what was meant. */
    private static Optional<TableName> nearest(DatabaseFailure refused, Inventory inventory, List<TableName> toCome) {
        Matcher missing = MISSING.matcher(refused.reason());
        if (!missing.find()) {
            return Optional.empty();
        }
        String typed = missing.group(1).toLowerCase(Locale.ROOT);
        ToIntFunction<TableName> distance = table ->
                new DamerauLevenshteinDistance().apply(typed, table.name().toLowerCase(Locale.ROOT));
        return Stream.concat(toCome.stream(), inventory.tables().stream().map(Inventory.Table::name))
                .filter(table -> distance.applyAsInt(table) <= Math.max(1, typed.length() / 3))
                .min(Comparator.comparingInt(distance));
    }
}
