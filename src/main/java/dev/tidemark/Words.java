package dev.tidemark;

import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;

/** How messages word numbers, spans of time and suggestions, whatever the machine's locale. */
public final class Words {
    private static final int LONGEST_QUOTE = 80;
    private static final int MOST_LISTED = 8;

    private Words() {}

    public static String number(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    /** {@code 1 row}, {@code 9,400 rows}, {@code 2 batches}. */
    public static String count(long number, String noun) {
        String plural = noun.endsWith("ch") ? noun + "es" : noun + "s";
        return number(number) + " " + (number == 1 ? noun : plural);
    }

    /** {@code 0.4s}, {@code 3m 20s}, {@code 2d 4h}. */
    public static String span(Duration span) {
        if (span.toSeconds() < 10) {
            return String.format(Locale.ROOT, "%.1fs", span.toMillis() / 1000.0);
        }
        if (span.toMinutes() == 0) {
            return span.toSeconds() + "s";
        }
        if (span.toHours() == 0) {
            return span.toMinutes() + "m " + span.toSecondsPart() + "s";
        }
        return span.toDays() == 0
                ? span.toHours() + "h " + span.toMinutesPart() + "m"
                : span.toDays() + "d " + span.toHoursPart() + "h";
    }

    /** Text that a user typed or stored, cut to fit in a message. */
    public static String quoted(String typed) {
        String text = withoutPasswords(typed);
        return "'" + (text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text) + "'";
    }

    /** For text in which an address may stand where none belongs. It would rather hide too much than too little. */
    public static String withoutPasswords(String text) {
        String hidden = text.replaceFirst("(?is)(password=).*", "$1***");
        int scheme = hidden.indexOf("://");
        int colon = scheme < 0 ? -1 : hidden.indexOf(':', scheme + 1);
        int at = hidden.lastIndexOf('@');
        return colon >= 0 && colon < at ? hidden.substring(0, colon) + ":***" + hidden.substring(at) : hidden;
    }

    /** Says that a word is not one of the valid ones, and which was probably meant. */
    public static String unknown(String what, String word, Collection<String> valid) {
        String typed = word.substring(0, Math.min(word.length(), LONGEST_QUOTE)).toLowerCase(Locale.ROOT);
        var distance = new DamerauLevenshteinDistance();
        String advice = valid.stream()
                .min(Comparator.comparing(candidate -> distance.apply(typed, candidate.toLowerCase(Locale.ROOT))))
                .map(nearest -> "Did you mean '" + nearest + "'?")
                .orElse("There are none.");
        String choices = valid.size() > 1 && valid.size() <= MOST_LISTED
                ? " The choices are " + String.join(", ", valid) + "."
                : "";
        return "unknown " + what + " " + quoted(word) + ". " + advice + choices;
    }

    /** The text with a full stop, so that another sentence can follow. */
    public static String sentence(String text) {
        String trimmed = text.strip();
        return trimmed.endsWith(".") || trimmed.endsWith("?") ? trimmed : trimmed + ".";
    }
}
