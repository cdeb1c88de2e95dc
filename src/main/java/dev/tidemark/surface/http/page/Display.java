package dev.tidemark.surface.http.page;

import dev.tidemark.Words;
import dev.tidemark.config.Times;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.text.NumberFormat;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** How the page words times and numbers, as seen at one moment in the configuration's zone. */
record Display(Instant now, ZoneId zone) {
    private static final int LONGEST_MESSAGE = 4000;

    /** A time in short, and in full for whoever points at it. */
    record Moment(String brief, String full) {}

    LocalDate today() {
        return LocalDate.ofInstant(now, zone);
    }

    /** {@code today 02:00}, {@code Mon 9 Sep 02:00}. */
    Moment moment(Instant instant) {
        return new Moment(
                day(LocalDate.ofInstant(instant, zone)) + " " + format("HH:mm", instant.atZone(zone)), full(instant));
    }

    Moment ago(Instant instant) {
        Duration age = Duration.between(instant, now);
        return new Moment(age.toMinutes() < 1 ? "just now" : rough(age) + " ago", full(instant));
    }

    private String full(Instant instant) {
        return Times.clock(instant, zone) + " " + zone;
    }

    String day(LocalDate date) {
        long ahead = date.toEpochDay() - today().toEpochDay();
        if (Math.abs(ahead) <= 1) {
            return ahead == 0 ? "today" : ahead < 0 ? "yesterday" : "tomorrow";
        }
        return format(Math.abs(ahead) > 300 ? "d MMM uuuu" : "EEE d MMM", date);
    }

    /** How long something took, or has taken so far. Zero when it was skipped, or cut off at an unknown time. */
    Duration took(String state, Instant startedAt, @Nullable Instant endedAt) {
        Instant end = endedAt != null ? endedAt : state.equals("running") ? now : startedAt;
        return state.equals("skipped") || end.isBefore(startedAt) ? Duration.ZERO : Duration.between(startedAt, end);
    }

    static String span(Duration span) {
        return span.isZero() ? "" : span.toMillis() < 1000 ? span.toMillis() + "ms" : Words.span(span);
    }

    /** A span in its largest unit: {@code 26h}, {@code 3d}. */
    static String rough(Duration span) {
        if (span.toHours() >= 48) {
            return span.toDays() + "d";
        }
        return span.toMinutes() >= 120
                ? span.toHours() + "h"
                : span.toSeconds() >= 60 ? span.toMinutes() + "m" : span.toSeconds() + "s";
    }

    static String format(String pattern, TemporalAccessor time) {
        return DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH).format(time);
    }

    /** {@code 950}, {@code 1.2K}, {@code 3M}. */
    static String compact(long number) {
        NumberFormat format = NumberFormat.getCompactNumberInstance(Locale.ENGLISH, NumberFormat.Style.SHORT);
        format.setMaximumFractionDigits(1);
        return format.format(number);
    }

    /** For a length in a drawing: no style attribute passes the content security policy, and SVG needs none. */
    static String percent(double part, double whole) {
        return String.format(Locale.ROOT, "%.2f%%", whole == 0 ? 0 : Math.min(100, 100 * part / whole));
    }

    static String message(@Nullable String text) {
        return text == null ? "" : StringUtils.abbreviate(text, LONGEST_MESSAGE);
    }

    static String jobLink(String name) {
        return "/jobs/" + URLEncoder.encode(name, StandardCharsets.UTF_8);
    }

    static String loadLink(String name) {
        return "/loads/" + URLEncoder.encode(name, StandardCharsets.UTF_8);
    }

    static String runLink(long id) {
        return "/runs/" + id;
    }
}
