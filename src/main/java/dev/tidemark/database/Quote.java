package dev.tidemark.database;

import dev.tidemark.Misuse;
import java.util.Collection;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The one place where names and values become SQL text. Every session is set up to read standard quoting. */
public final class Quote {
    private Quote() {}

    public static String name(String name) {
        return enclose('"', name);
    }

    /** {@code "a", "b"}. */
    public static String names(Collection<String> names) {
        return names.stream().map(Quote::name).collect(Collectors.joining(", "));
    }

    /** {@code t."a", t."b"}. */
    public static String names(String alias, Collection<String> names) {
        return names.stream().map(name -> alias + "." + name(name)).collect(Collectors.joining(", "));
    }

    /** {@code s."a" = t."a" and s."b" = t."b"}. */
    public static String equal(String left, String right, Collection<String> names) {
        return names.stream()
                .map(name -> left + "." + name(name) + " = " + right + "." + name(name))
                .collect(Collectors.joining(" and "));
    }

    public static String literal(@Nullable String value) {
        return value == null ? "null" : enclose('\'', value);
    }

    /** A literal that needs no escapes, for code that people will read. */
    public static String dollars(String code) {
        String tag = "$tm$";
        for (int n = 1; (code + "$").contains(tag); n++) {
            tag = "$tm" + n + "$";
        }
        return tag + code + tag;
    }

    /** An array literal of any element type, from its elements' text. */
    public static String array(Collection<String> elements) {
        return literal(elements.stream()
                .map(element -> '"' + element.replace("\\", "\\\\").replace("\"", "\\\"") + '"')
                .collect(Collectors.joining(",", "{", "}")));
    }

    private static String enclose(char quote, String text) {
        if (text.indexOf('\0') >= 0) {
            throw new Misuse("SQL cannot hold a NUL character.");
        }
        return quote + text.replace(String.valueOf(quote), "" + quote + quote) + quote;
    }
}
