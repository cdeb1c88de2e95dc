package dev.tidemark.job.init;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.text.WordUtils;

/** Spells a database's names in YAML, so that each stays the text that it is. A YAML library cannot place comments. */
final class Yaml {
    private static final int WIDTH = 116;
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\u2028\\u2029\\uFEFF\\uFFFE\\uFFFF]");

    private Yaml() {}

    static String scalar(String text) {
        if (text.matches("(?!(?i:null|true|false)$)[\\p{L}_][\\p{L}\\p{N}_.]*")) {
            return text;
        }
        if (text.contains("\"") && !UNPRINTABLE.matcher(text).find()) {
            return "'" + text.replace("'", "''") + "'";
        }
        String escaped = UNPRINTABLE
                .matcher(text.replace("\\", "\\\\").replace("\"", "\\\""))
                .replaceAll(found -> Matcher.quoteReplacement(
                        "\\u%04x".formatted((int) found.group().charAt(0))));
        return '"' + escaped + '"';
    }

    static String list(List<String> items) {
        return items.stream().map(Yaml::scalar).collect(Collectors.joining(", ", "[", "]"));
    }

    /** Whole lines, each with that indentation. */
    static String comment(int indent, String text) {
        String start = " ".repeat(indent) + "# ";
        return start + WordUtils.wrap(UNPRINTABLE.matcher(text).replaceAll("?"), WIDTH - indent, "\n" + start, false)
                + "\n";
    }
}
