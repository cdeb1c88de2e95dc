package dev.tidemark.job;

import dev.tidemark.Misuse;
import dev.tidemark.Words;
import java.time.DayOfWeek;
import java.time.Month;
import java.util.List;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A field of a cron line. It is read here and handed to Quartz as plain numbers, because Quartz passes over what it does
 * not understand: it reads {@code 2am} as 2, and {@code MON-FRI/2} as every working day.
 *
 * @param names of the values from 1 on
 */
record CronField(String title, int least, int most, List<Enum<?>> names) {
    private static final List<Enum<?>> FROM_SUNDAY = List.of(
            DayOfWeek.SUNDAY,
            DayOfWeek.MONDAY,
            DayOfWeek.TUESDAY,
            DayOfWeek.WEDNESDAY,
            DayOfWeek.THURSDAY,
            DayOfWeek.FRIDAY,
            DayOfWeek.SATURDAY);

    static final CronField SECOND = new CronField("second", 0, 59, List.of());
    static final CronField MINUTE = new CronField("minute", 0, 59, List.of());
    static final CronField HOUR = new CronField("hour", 0, 23, List.of());
    static final CronField DAY = new CronField("day of the month", 1, 31, List.of());
    static final CronField MONTH = new CronField("month", 1, 12, List.of(Month.values()));
    static final CronField QUARTZ_WEEKDAY = new CronField("day of the week", 1, 7, FROM_SUNDAY);
    static final CronField UNIX_WEEKDAY = new CronField("day of the week", 0, 7, List.of(DayOfWeek.values()));
    static final CronField YEAR = new CronField("year", 1970, 2099, List.of());

    private static final Pattern ITEM = Pattern.compile("(?:\\*|(\\w+)(?:-(\\w+))?)(?:/([0-9]{1,4}))?");

    /** The field as Quartz is to read it. */
    String forQuartz(String text) {
        if (text.equals("*")) {
            return text;
        }
        var values = new TreeSet<Integer>();
        for (String item : text.split(",", -1)) {
            Matcher parts = ITEM.matcher(item);
            if (!parts.matches()) {
                throw notAValue(item);
            }
            int first = parts.group(1) == null ? least : value(parts.group(1));
            boolean open = parts.group(1) == null || parts.group(3) != null;
            int last = parts.group(2) != null ? value(parts.group(2)) : open ? most : first;
            int step = parts.group(3) == null ? 1 : Integer.parseInt(parts.group(3));
            if (step < 1 || step > size()) {
                throw new Misuse("the " + title + " cannot go in steps of " + step + ": use 1 to " + size() + ".");
            }
            // A range such as 22-2 or FRI-MON goes round the end.
            for (int value = first; value <= (last < first ? last + size() : last); value += step) {
                values.add(isUnixWeekday() ? value % 7 + 1 : least + (value - least) % size());
            }
        }
        return values.stream().map(String::valueOf).collect(Collectors.joining(","));
    }

    private boolean isUnixWeekday() {
        return least == 0 && !names.isEmpty();
    }

    /** Unix has two numbers for Sunday. */
    private int size() {
        return isUnixWeekday() ? 7 : most - least + 1;
    }

    int value(String word) {
        for (int i = 0; i < names.size(); i++) {
            if (word.length() >= 3 && names.get(i).name().startsWith(word)) {
                return i + 1;
            }
        }
        if (!word.matches("[0-9]{1,4}") || Integer.parseInt(word) < least || Integer.parseInt(word) > most) {
            throw notAValue(word);
        }
        return Integer.parseInt(word);
    }

    private Misuse notAValue(String word) {
        String named = names.isEmpty()
                ? ""
                : ", or a name such as " + names.get(0).name().substring(0, 3);
        return new Misuse(
                "the " + title + " is " + least + " to " + most + named + ", not " + Words.quoted(word) + ".");
    }
}
