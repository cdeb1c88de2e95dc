package dev.tidemark.load.file.csv;

import dev.tidemark.database.Column;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the values of one column of one file. PostgreSQL parses them in the end; this stands before it wherever
 * PostgreSQL would guess, round or cut without a word.
 */
@FunctionalInterface
interface ValueReader {
    Pattern MODIFIER = Pattern.compile("\\((\\d+)(?:,(-?\\d+))?\\)");

    /** The text to give PostgreSQL, or null for NULL. */
    @Nullable
    String read(String typed);

    static ValueReader of(Column column, CsvSettings settings) {
        Matcher modifier = MODIFIER.matcher(column.type());
        boolean modified = modifier.find();
        int size = modified ? Integer.parseInt(modifier.group(1)) : Integer.MAX_VALUE;
        int scale = modified && modifier.group(2) != null ? Integer.parseInt(modifier.group(2)) : 0;
        int secondDigits = Math.min(size, 6);
        return switch (column.bareType()) {
            case "text", "citext", "bpchar", "character" -> typed -> typed;
            case "character varying" -> typed -> fitting(typed, size);
            case "smallint", "integer", "bigint" -> trimmed(new Numbers(settings.decimal(), 0));
            case "numeric" -> trimmed(new Numbers(settings.decimal(), modified ? scale : Numbers.ANY_SCALE));
            case "real", "double precision" -> trimmed(new Numbers(settings.decimal(), Numbers.ANY_SCALE));
            case "money" -> trimmed(new Numbers(settings.decimal(), 2));
            case "date" -> trimmed(new Dates(Dates.Type.DATE, 0, settings));
            case "timestamp without time zone" -> trimmed(new Dates(Dates.Type.LOCAL, secondDigits, settings));
            case "timestamp with time zone" -> trimmed(new Dates(Dates.Type.INSTANT, secondDigits, settings));
            case "time without time zone" -> trimmed(typed -> Dates.timeOfDay(typed, secondDigits));
            default ->
                column.bareType().matches("(date|timestamp.*)\\[]|(date|ts|tstz)(multi)?range")
                        ? trimmed(Dates::yearFirst)
                        : typed -> typed.isEmpty() ? null : typed;
        };
    }

    /** Only text has an empty value, so elsewhere {@code ""} is NULL, as programs that quote every field write it. */
    private static ValueReader trimmed(ValueReader values) {
        return typed -> {
            String value = typed.strip();
            return value.isEmpty() ? null : values.read(value);
        };
    }

    /** PostgreSQL refuses a longer value too, unless it can cut blanks from it. */
    private static String fitting(String typed, int size) {
        if (typed.length() > size && typed.codePointCount(0, typed.length()) > size) {
            throw new BadValue("it is longer than the column's " + size + " characters.");
        }
        return typed;
    }
}
