package dev.tidemark.config;

import dev.tidemark.Misuse;
import dev.tidemark.Words;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Times, dates, durations and zones as users type and read them. */
public final class Times {
    /** PostgreSQL reads this pattern too, to check settings. */
    public static final String DURATION_PATTERN = "([0-9]{1,5}) ?([smhd])";

    private static final Pattern DURATION = Pattern.compile(DURATION_PATTERN);
    private static final Pattern TIME = Pattern.compile("(?!0000)(\\d{4}-\\d\\d-\\d\\d)"
            + "(?:[T ](\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d{1,6})?)?) ?(Z|UTC|[+-]\\d\\d(?::?\\d\\d)?)?)?");

    private Times() {}

    public static Duration duration(String text) {
        Matcher parts = DURATION.matcher(text.strip());
        if (!parts.matches()) {
            throw new Misuse(Words.quoted(text) + " is not a duration. Write it like 90s, 15m, 6h or 3d.");
        }
        ChronoUnit unit = switch (parts.group(2)) {
            case "s" -> ChronoUnit.SECONDS;
            case "m" -> ChronoUnit.MINUTES;
            case "h" -> ChronoUnit.HOURS;
            default -> ChronoUnit.DAYS;
        };
        return Duration.of(Long.parseLong(parts.group(1)), unit);
    }

    /** Only named zones: PostgreSQL reads {@code +02:00} with the opposite sign, and {@code CET} without summer time. */
    public static ZoneId zone(String text) {
        List<String> named = ZoneId.getAvailableZoneIds().stream()
                .filter(id -> id.equals("UTC") || (id.contains("/") && !id.startsWith("SystemV")))
                .toList();
        if (!named.contains(text)) {
            throw new Misuse(Words.unknown("zone", text, named) + " Use UTC or a name such as Europe/Berlin.");
        }
        return ZoneId.of(text);
    }

    /** A date or a time in ISO order. Without an offset it is read in the zone, where it must name one moment. */
    public static Instant instant(String text, ZoneId zone) {
        Matcher parts = TIME.matcher(text.strip().toUpperCase(Locale.ROOT));
        if (!parts.matches()) {
            throw new Misuse(Words.quoted(text)
                    + " is not a time. Write it like 2024-09-08, 2024-09-08T14:00 or 2024-09-08T14:00:00+02:00.");
        }
        try {
            LocalDate date = LocalDate.parse(parts.group(1));
            if (parts.group(2) == null) {
                return date.atStartOfDay(zone).toInstant();
            }
            LocalDateTime local = date.atTime(LocalTime.parse(parts.group(2)));
            if (parts.group(3) != null) {
                return local.atZone(ZoneId.of(parts.group(3))).toInstant();
            }
            List<ZoneOffset> offsets = zone.getRules().getValidOffsets(local);
            if (offsets.size() != 1) {
                throw new Misuse(Words.quoted(text) + " happens " + (offsets.isEmpty() ? "never" : "twice") + " in "
                        + zone + ", because the clocks change. Add an offset, as in " + local
                        + zone.getRules().getOffset(local) + ".");
            }
            return local.toInstant(offsets.get(0));
        } catch (DateTimeException e) {
            throw new Misuse(Words.quoted(text) + " is not a time that the calendar has.");
        }
    }

    public static LocalDate date(String text) {
        if (!text.strip().matches("\\d{4}-\\d\\d-\\d\\d")) {
            throw new Misuse(Words.quoted(text) + " is not a date. Write it like 2024-09-08.");
        }
        return LocalDate.ofInstant(instant(text, ZoneOffset.UTC), ZoneOffset.UTC);
    }

    /** A moment as {@link #instant} reads it back. */
    public static String show(Instant instant, ZoneId zone) {
        var time = instant.atZone(zone);
        boolean repeats =
                zone.getRules().getValidOffsets(time.toLocalDateTime()).size() > 1;
        return repeats ? time.toOffsetDateTime().toString() : show(time.toLocalDateTime());
    }

    public static String show(LocalDateTime time) {
        return time.toLocalTime().equals(LocalTime.MIDNIGHT)
                ? time.toLocalDate().toString()
                : time.toString();
    }

    /** A moment to the second, for logs and tables. */
    public static String clock(Instant instant, ZoneId zone) {
        return DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).format(instant.atZone(zone));
    }
}
