package dev.tidemark.job.check;

import dev.tidemark.Failure;
import dev.tidemark.database.DatabaseFailure;
import dev.tidemark.database.Inventory;
import java.util.List;

/** Words a failure for {@code check}, and adds the fix where a database gave only the fault. */
final class Fixes {
    static final String UNDEFINED_TABLE = "42P01";

    private Fixes() {}

    /** @param sql what the configuration asks to be read */
    static String of(Failure failure, Inventory inventory, String sql) {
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
                    case UNDEFINED_TABLE, "42S02" -> " Mend the table's name, minding its schema and its case.";
                    case "42703", "42S22" -> " Mend the column's name, minding its case.";
                    case "42501" -> " Grant this user that right.";
                    default -> refused.passes() ? " Check again." : " Mend the SQL in the configuration.";
                };
    }
}
