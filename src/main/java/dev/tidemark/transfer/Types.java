package dev.tidemark.transfer;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Which of PostgreSQL's types can stand in for which, by their names as {@code format_type} spells them. */
final class Types {
    private static final Pattern TEXT = Pattern.compile("text|character varying(?:\\((\\d+)\\))?");
    private static final Pattern NUMERIC = Pattern.compile("numeric(?:\\((\\d+),(-?\\d+)\\))?");
    private static final List<String> INTEGERS = List.of("smallint", "integer", "bigint", "numeric");

    private Types() {}

    /** Whether a column of the first type keeps every value of the second. */
    static boolean holds(String wide, String narrow) {
        return wide.equals(narrow)
                || widensInPlace(narrow, wide)
                || (INTEGERS.contains(narrow) && INTEGERS.indexOf(wide) > INTEGERS.indexOf(narrow));
    }

    /** Whether PostgreSQL changes a column from the one type to the other without rewriting the table. */
    static boolean widensInPlace(String from, String to) {
        Matcher fromText = TEXT.matcher(from);
        Matcher toText = TEXT.matcher(to);
        if (fromText.matches() && toText.matches()) {
            return size(toText) >= size(fromText);
        }
        Matcher fromNumber = NUMERIC.matcher(from);
        Matcher toNumber = NUMERIC.matcher(to);
        return fromNumber.matches()
                && toNumber.matches()
                && size(toNumber) >= size(fromNumber)
                && (toNumber.group(2) == null || toNumber.group(2).equals(fromNumber.group(2)));
    }

    private static int size(Matcher type) {
        return type.group(1) == null ? Integer.MAX_VALUE : Integer.parseInt(type.group(1));
    }
}
