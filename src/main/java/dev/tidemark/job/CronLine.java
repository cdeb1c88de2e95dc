package dev.tidemark.job;

import dev.tidemark.Misuse;
import dev.tidemark.Words;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A line of a schedule as it was typed, in Unix or Quartz cron, and the expressions that it stands for. */
public record CronLine(String text, List<Cron> crons) {
    private static final int LONGEST = 1000;
    private static final Map<String, String> SHORTHANDS = Map.of(
            "@hourly", "0 * * * *",
            "@daily", "0 0 * * *",
            "@midnight", "0 0 * * *",
            "@weekly", "0 0 * * 0",
            "@monthly", "0 0 1 * *",
            "@yearly", "0 0 1 1 *",
            "@annually", "0 0 1 1 *");
    private static final Pattern SPECIAL_DAY = Pattern.compile("L(-([1-9]|[12][0-9]|30))?W?|([1-9]|[12][0-9]|3[01])W");
    private static final Pattern SPECIAL_WEEKDAY = Pattern.compile("(\\w+)(L|#[1-5])");

    public static CronLine parse(String typed) {
        if (typed.length() > LONGEST) {
            throw new Misuse("a line of a schedule is longer than the limit of " + LONGEST + " characters.");
        }
        String text = typed.replaceAll("[\\h\\v]+", " ").strip();
        List<String> fields = List.of(SHORTHANDS
                .getOrDefault(text.toLowerCase(Locale.ROOT), text)
                .toUpperCase(Locale.ROOT)
                .split(" ", -1));
        try {
            List<Cron> crons = switch (fields.size()) {
                case 5 -> unix(fields);
                case 6, 7 -> List.of(quartz(fields));
                default ->
                    throw new Misuse("it has " + Words.count(fields.size(), "field") + ". Unix cron has five, as in"
                            + " \"0 2 * * *\", and Quartz cron six or seven, as in \"0 0 2 * * ?\".");
            };
            if (crons.stream()
                    .allMatch(cron -> cron.next(Instant.EPOCH, ZoneOffset.UTC).isEmpty())) {
                throw new Misuse("the calendar has no such day.");
            }
            return new CronLine(text, crons);
        } catch (Misuse fault) {
            throw new Misuse(Words.quoted(text) + " is not a schedule: " + fault.getMessage());
        }
    }

    /** With both a day of the month and a day of the week, Unix runs on either, which takes Quartz two expressions. */
    private static List<Cron> unix(List<String> fields) {
        String day = fields.get(2).replace('?', '*');
        String weekday = fields.get(4).replace('?', '*');
        if (!day.equals("*") && !weekday.equals("*") && (day.startsWith("*") || weekday.startsWith("*"))) {
            throw new Misuse(
                    "crons disagree on whether both kinds of day must match here. List the days instead of */.");
        }
        List<Cron> crons = new ArrayList<>();
        if (!day.equals("*") || weekday.equals("*")) {
            crons.add(quartz(List.of("0", fields.get(0), fields.get(1), day, fields.get(3), "?")));
        }
        if (!weekday.equals("*")) {
            String fromSunday = CronField.UNIX_WEEKDAY.forQuartz(weekday);
            crons.add(quartz(List.of("0", fields.get(0), fields.get(1), "?", fields.get(3), fromSunday)));
        }
        return List.copyOf(crons);
    }

    private static Cron quartz(List<String> fields) {
        String day = fields.get(3);
        String weekday = fields.get(5).equals("*") && !day.equals("?") ? "?" : fields.get(5);
        if (day.equals("?") == weekday.equals("?")) {
            throw new Misuse(
                    "with six or seven fields it is Quartz cron, which begins with the second, counts Sunday as 1,"
                            + " and needs ? as either the day of the month or the day of the week.");
        }
        List<String> plain = new ArrayList<>(List.of(
                CronField.SECOND.forQuartz(fields.get(0)),
                CronField.MINUTE.forQuartz(fields.get(1)),
                CronField.HOUR.forQuartz(fields.get(2)),
                day.equals("?") || SPECIAL_DAY.matcher(day).matches() ? day : CronField.DAY.forQuartz(day),
                CronField.MONTH.forQuartz(fields.get(4)),
                weekday(weekday)));
        if (fields.size() == 7) {
            plain.add(CronField.YEAR.forQuartz(fields.get(6)));
        }
        boolean everyHour = fields.get(2).matches("(.*,)?((\\*|\\d+-\\d+)(/1)?|\\d+/1)(,.*)?");
        return new Cron(plain, everyHour || fields.get(1).matches(".*[*/-].*"));
    }

    private static String weekday(String field) {
        Matcher special = SPECIAL_WEEKDAY.matcher(field);
        if (special.matches()) {
            return CronField.QUARTZ_WEEKDAY.value(special.group(1)) + special.group(2);
        }
        return field.equals("?") || field.equals("L") ? field : CronField.QUARTZ_WEEKDAY.forQuartz(field);
    }
}
