package dev.tidemark.database;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A PostgreSQL trigger that runs before each row is written, and what it can be seen to do. Whatever is not plainly
 * right counts as not stamping: the price is a mirror load, where the other mistake would lose changes.
 *
 * @param function the name of its function
 * @param body the function's source
 * @param condition its WHEN clause, or empty
 */
record StampingTrigger(
        String name,
        boolean onInsert,
        boolean onUpdate,
        String function,
        String body,
        String arguments,
        String condition) {

    private static final String NOW = "(?:pg_catalog\\.)?(?:(?:now|clock_timestamp|statement_timestamp"
            + "|transaction_timestamp)\\(\\)|current_timestamp|localtimestamp)";
    private static final String ROW = "(?:row)?\\(?(?:new|old)(?:\\.\\*)?\\)?";
    private static final String ROW_CHANGED = "\\(*" + ROW + "isdistinctfrom" + ROW + "\\)*";
    private static final Pattern ASSIGNMENT = Pattern.compile("new\\.(\"[^\"]+\"|[\\p{L}\\p{N}_$]+):?=(.*)");
    private static final Pattern NOISE = Pattern.compile("(?s)(\"[^\"]*\")|'[^']*'|--[^\\n]*|/\\*.*?\\*/|\\s+|([A-Z])");

    /** Whether a column's default is the present. */
    static boolean isNow(String expression) {
        return bare(expression).matches(NOW);
    }

    /** In lower case, without blanks, comments and strings. */
    private static String bare(String sql) {
        return NOISE.matcher(sql)
                .replaceAll(found -> found.group(2) != null
                        ? found.group(2).toLowerCase(Locale.ROOT)
                        : found.group(1) != null ? Matcher.quoteReplacement(found.group(1)) : "");
    }

    /** Whether it sets the column to the present in every row that it is called for and that changed. */
    boolean stamps(String column) {
        if (!condition.isEmpty() && !bare(condition).matches(ROW_CHANGED)) {
            return false;
        }
        if (function.equals("moddatetime")) {
            return arguments.equals(column + "\\000");
        }
        String statements = bare(body)
                .replaceFirst(
                        "^beginif" + ROW_CHANGED + "then(.*?)(?:returnnew;)?(?:elsereturn(?:old|new|null);)?endif;"
                                + "(?:returnnew;)?end;?$",
                        "begin$1returnnew;end")
                .replaceFirst("^begin(.*)returnnew;end;?$", "$1");
        boolean stamped = false;
        for (String statement : statements.split(";", -1)) {
            Matcher assignment = ASSIGNMENT.matcher(statement);
            if (!assignment.matches() && !statement.isEmpty()) {
                return false;
            }
            if (!statement.isEmpty() && List.of(column, Quote.name(column)).contains(assignment.group(1))) {
                stamped = assignment.group(2).matches(NOW);
            }
        }
        return stamped;
    }
}
