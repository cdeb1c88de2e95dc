package dev.tidemark.job.check;

import dev.tidemark.Failure;
import dev.tidemark.database.DatabaseFailure;
import dev.tidemark.database.Inventory;
import java.util.List;

/** Words a failure for {@code check}, and adds the fix where a database gave only the fault. */
final class Fixes {
    static final String UNDEFINED_TABLE = "42P01";

    private Fixes() {}

    static String ofConnection(Failure failure) {
        if (!(failure instanceof DatabaseFailure refused) || refused.isExplained()) {
            return String.valueOf(failure.getMessage());
        }
        String fix = switch (refused.state()) {
            case "28P01", "28000" ->
                "Mend the user or the password in its address, or the server's rules for this host.";
            case "3D000" -> "Create the database, or mend its name in the address.";
            case "42501" -> "Grant this user CONNECT on the database.";
            case "42000" -> "Mend the database's name in the address, or grant this user SELECT on its tables.";
            default -> "Mend the host or the port in its address, or start the server.";
        };
        return refused.getMessage() + " " + fix;
    }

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
