package dev.tidemark.load.file.csv;

import dev.tidemark.Misuse;
import dev.tidemark.Words;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A {@code date_format}, in Java's letters ({@code dd/MM/yyyy}) or PostgreSQL's ({@code DD/MM/YYYY}). */
public final class DatePattern {
    private static final Pattern TOKEN =
            Pattern.compile("'[^']*'|(?:19|20)(?i:yy)|(?i:HH24|HH12|month|mon|mi|[ap]m)|([A-Za-z])\\1*+");
    private static final OffsetDateTime PROBE = OffsetDateTime.of(2025, 11, 23, 14, 35, 46, 0, ZoneOffset.UTC);

    private final String typed;
    private final DateTimeFormatter formatter;

    private DatePattern(String typed, DateTimeFormatter formatter) {
        this.typed = typed;
        this.formatter = formatter;
    }

    public static DatePattern parse(String typed) {
        String refusal = Words.quoted(typed) + " is not a date format. Write it like dd/MM/yyyy or MM/dd/yyyy HH:mm.";
        try {
            String pattern =
                    TOKEN.matcher(typed).replaceAll(token -> Matcher.quoteReplacement(translate(typed, token)));
            var builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
            for (String part : pattern.split("(?<=\0\\d\\d)|(?=\0)", -1)) {
                if (part.startsWith("\0")) {
                    builder.appendValueReduced(ChronoField.YEAR, 2, 2, Integer.parseInt(part.substring(1)) * 100);
                } else {
                    builder.appendPattern(part);
                }
            }
            DateTimeFormatter formatter = builder.toFormatter(Locale.US).withResolverStyle(ResolverStyle.STRICT);
            TemporalAccessor back = formatter.parse(formatter.format(PROBE));
            LocalDate date = back.query(TemporalQueries.localDate());
            boolean losesTime = back.query(TemporalQueries.localTime()) == null
                    && (back.isSupported(ChronoField.HOUR_OF_AMPM) || back.isSupported(ChronoField.MINUTE_OF_HOUR));
            if (date == null || losesTime || typed.contains("%")) {
                throw new Misuse(refusal);
            }
            return new DatePattern(typed, formatter);
        } catch (IllegalArgumentException | DateTimeException e) {
            throw new Misuse(refusal);
        }
    }

    /** A year of two digits comes out as NUL and its century. */
    private static String translate(String typed, MatchResult token) {
        String letters = token.group();
        String before = typed.substring(0, token.start());
        boolean afterHours = before.matches("(?i).*(h|h24|h12):?");
        // Between separators, 3/4/2025 is as good as 03/04/2025.
        boolean apart = !before.matches(".*[A-Za-z0-9]")
                && !typed.substring(token.end()).matches("[A-Za-z0-9].*");
        int digits = apart ? 1 : 2;
        return switch (letters.toLowerCase(Locale.ROOT)) {
            case "yyyy" -> "uuuu";
            case "19yy", "20yy" -> "\0" + letters.substring(0, 2);
            case "y", "yy", "yyy", "u", "uu", "uuu" ->
                throw new Misuse(
                        Words.quoted(typed) + " leaves the century open. Write yyyy for a year of four digits, "
                                + "and 20yy or 19yy for one of two.");
            case "d", "dd" -> "d".repeat(digits);
            case "m", "mm" -> afterHours ? "mm" : "M".repeat(digits);
            case "mon", "mmm" -> "MMM";
            case "month", "mmmm" -> "MMMM";
            case "mi" -> "mm";
            case "h", "hh", "hh12", "hh24" -> (typed.matches("(?i).*(a|[ap]m)\\b.*") ? "h" : "H").repeat(digits);
            case "am", "pm" -> "a";
            case "ss" -> before.matches("(?i).*(mm|mi):?") ? "ss" : letters;
            case "t" -> "'T'";
            default -> {
                if (!letters.matches("'.*'|[aSsXxZzEV]+")) {
                    throw new IllegalArgumentException(letters);
                }
                yield letters;
            }
        };
    }

    /** The value in ISO 8601, or null if it is not of this format. A time may follow a format that has none. */
    @Nullable
    String toIso(String value) {
        try {
            var position = new ParsePosition(0);
            TemporalAccessor parsed = formatter.parse(value, position);
            LocalDate date = LocalDate.from(parsed);
            LocalTime time = parsed.query(TemporalQueries.localTime());
            String rest = value.substring(position.getIndex());
            if (time == null) {
                return date + rest;
            }
            ZoneId zone = parsed.query(TemporalQueries.zone());
            return date + " " + time
                    + (zone == null ? "" : ZonedDateTime.from(parsed).getOffset()) + rest;
        } catch (DateTimeException e) {
            return null;
        }
    }

    @Override
    public String toString() {
        return typed;
    }
}
