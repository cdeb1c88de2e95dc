package dev.tidemark.load.file.csv;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.zone.ZoneRules;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads dates and times: those of the load's {@code date_format}, and those that can mean only one thing. */
final class Dates implements ValueReader {
    private static final String CLOCK =
            "(?<hour>\\d\\d?):(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?:[.,](?<fraction>\\d++))?)?"
                    + "(?: ?(?<half>[AP]M))?";
    private static final Pattern TIME = Pattern.compile(CLOCK, Pattern.CASE_INSENSITIVE);
    private static final Pattern YEAR_FIRST = Pattern.compile(
            "(?<year>\\d{4})(?<mark>[-/.])(?<month>\\d\\d?)\\k<mark>(?<day>\\d\\d?)" + "(?:(?:T|,? +)" + CLOCK
                    + " ?(?<offset>Z|UTC|GMT|[-+]\\d\\d(?::?\\d\\d){0,2})?)?",
            Pattern.CASE_INSENSITIVE);

    private static final Pattern YEAR_LAST = Pattern.compile("(?<![\\d:])\\d\\d?[-/.]\\d\\d?[-/.]\\d");

    /** How the usual spelling begins, with 0 for any digit. */
    private static final String USUAL = "0000-00-00 00:00:00";

    private static final int DATE_LENGTH = 10;

    /** Other spellings that can mean only one date. */
    private static final class Unambiguous {
        static final List<DatePattern> FORMATS = Stream.of(
                        "yyyyMMdd", "d MMM yyyy", "d-MMM-yyyy", "d MMMM yyyy", "MMM d, yyyy", "MMMM d, yyyy")
                .map(DatePattern::parse)
                .toList();
    }

    enum Type {
        DATE,
        LOCAL,
        INSTANT
    }

    private final Type type;
    private final int secondDigits;
    private final @Nullable DatePattern format;
    private final ZoneId zone;
    private final ZoneRules rules;

    Dates(Type type, int secondDigits, CsvSettings settings) {
        this.type = type;
        this.secondDigits = secondDigits;
        this.format = settings.dateFormat();
        this.zone = settings.zone();
        this.rules = zone.getRules();
    }

    static String timeOfDay(String value, int secondDigits) {
        Matcher parts = TIME.matcher(value);
        if (!parts.matches()) {
            throw new BadValue("it is not a time of day, such as 14:30:00.");
        }
        fraction(parts, secondDigits);
        return value.replace(',', '.');
    }

    /** For an array or a range, whose dates PostgreSQL alone reads. */
    static String yearFirst(String value) {
        if (YEAR_LAST.matcher(value).find()) {
            throw new BadValue("its dates are ambiguous. In an array or a range they must begin with the year.");
        }
        return value;
    }

    @Override
    public String read(String typed) {
        String value = format == null ? typed : Objects.requireNonNullElse(format.toIso(typed), typed);
        if (isUsual(value) || value.equalsIgnoreCase("infinity") || value.equalsIgnoreCase("-infinity")) {
            return value;
        }
        Matcher parts = YEAR_FIRST.matcher(value);
        if (!parts.matches()) {
            Unambiguous.FORMATS.stream()
                    .flatMap(known -> Stream.ofNullable(known.toIso(typed)))
                    .findFirst()
                    .ifPresent(parts::reset);
        }
        if (!parts.matches()) {
            throw new BadValue(refusal(typed));
        }
        try {
            return respell(parts);
        } catch (DateTimeException e) {
            throw new BadValue("there is no such date or time.");
        }
    }

    /** Whether PostgreSQL can have the value as it is. Nearly all are so, and a regular expression is ten times slower. */
    private boolean isUsual(String value) {
        int length = type == Type.DATE ? DATE_LENGTH : USUAL.length();
        if (value.length() < length) {
            return false;
        }
        for (int i = 0; i < length; i++) {
            char wanted = USUAL.charAt(i);
            char found = value.charAt(i);
            if (wanted == '0' ? !isDigit(found) : found != wanted && !(wanted == ' ' && found == 'T')) {
                return false;
            }
        }
        int end = length;
        if (type != Type.DATE && value.startsWith(".", end)) {
            do {
                end++;
            } while (end < value.length() && isDigit(value.charAt(end)));
        }
        if (end - length - 1 > secondDigits) {
            return false;
        }
        int rest = value.length() - end;
        if (type != Type.INSTANT) {
            return rest == 0;
        }
        if (rest != 3 && !(rest == 6 && value.charAt(end + 3) == ':')) {
            return rest == 1 && value.charAt(end) == 'Z';
        }
        char sign = value.charAt(end);
        return (sign == '+' || sign == '-') && isDigit(value.charAt(end + 1)) && isDigit(value.charAt(end + 2));
    }

    private static boolean isDigit(char character) {
        return character >= '0' && character <= '9';
    }

    private String respell(Matcher parts) {
        int hour = number(parts, "hour");
        String half = parts.group("half");
        if (half != null) {
            hour = (int) ChronoField.CLOCK_HOUR_OF_AMPM.checkValidValue(hour) % 12
                    + (half.equalsIgnoreCase("PM") ? 12 : 0);
        }
        LocalDateTime time = LocalDate.of(number(parts, "year"), number(parts, "month"), number(parts, "day"))
                .atTime(hour, number(parts, "minute"), number(parts, "second"), fraction(parts, secondDigits));
        String offset = parts.group("offset");
        if (type == Type.DATE && !time.toLocalTime().equals(LocalTime.MIDNIGHT)) {
            throw new BadValue("its time would be cut: the column is a date.");
        }
        if (type != Type.INSTANT && offset != null) {
            throw new BadValue("its offset would be lost: the column is not a timestamptz.");
        }
        return switch (type) {
            case DATE -> time.toLocalDate().toString();
            case LOCAL -> time.toString();
            case INSTANT -> time + (offset == null ? offsetAt(time).getId() : offset);
        };
    }

    private ZoneOffset offsetAt(LocalDateTime time) {
        List<ZoneOffset> offsets = rules.getValidOffsets(time);
        if (offsets.size() != 1) {
            throw new BadValue((offsets.isEmpty() ? "the clocks skip this time in " : "this time comes twice in ")
                    + zone + ". Write it with its offset, or set the load's `zone` to the one that the file uses.");
        }
        return offsets.get(0);
    }

    private static int number(Matcher parts, String name) {
        String digits = parts.group(name);
        return digits == null ? 0 : Integer.parseInt(digits);
    }

    /** In nanoseconds. */
    private static int fraction(Matcher parts, int secondDigits) {
        String digits = parts.group("fraction");
        if (digits == null) {
            return 0;
        }
        for (int i = secondDigits; i < digits.length(); i++) {
            if (digits.charAt(i) != '0') {
                throw new BadValue("it would be rounded: the column keeps " + secondDigits + " digits of a second.");
            }
        }
        return Integer.parseInt((digits + "000000000").substring(0, 9));
    }

    private String refusal(String typed) {
        if (format != null) {
            return "it is not a date of `date_format: " + format + "`.";
        }
        return (YEAR_LAST.matcher(typed).lookingAt()
                        ? "dates of this form are ambiguous."
                        : "it is not a date such as 2025-04-03.")
                + " Set `date_format`, for example to dd/MM/yyyy or MM/dd/yyyy.";
    }
}
