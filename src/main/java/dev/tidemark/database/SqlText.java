package dev.tidemark.database;

import dev.tidemark.Misuse;
import dev.tidemark.Words;
import dev.tidemark.config.Value;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * SQL that a user wrote, ready to stand inside a larger statement: comments and a last semicolon are gone, brackets
 * balance, and each {@code :#name} outside quotes is a place for a property.
 */
public final class SqlText {
    private static final Pattern PROPERTY = Pattern.compile(":#([A-Za-z_]\\w*)");
    private static final Pattern DOLLARS = Pattern.compile("\\$(?:[\\p{L}_][\\p{L}\\p{N}_]*)?\\$");
    private static final Pattern WORD = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_$]*");

    /** Text and property names in turn, beginning and ending with text. */
    private final List<String> parts;

    private SqlText(List<String> parts) {
        this.parts = parts;
    }

    /** Reads SQL from the configuration; it may name only the given properties. */
    public static SqlText read(Value value, Collection<String> properties) {
        return value.parse(text -> parse(text, properties));
    }

    public static SqlText parse(String sql, Collection<String> properties) {
        List<String> parts = new ArrayList<>();
        var text = new StringBuilder();
        Matcher property = PROPERTY.matcher(sql);
        int depth = 0;
        boolean ended = false;
        for (int at = 0, end; at < sql.length(); at = end) {
            char first = sql.charAt(at);
            end = endOfComment(sql, at);
            if (end > at) {
                text.append(' ');
            } else if (first == ';' || (ended && Character.isWhitespace(first))) {
                ended = true;
                end++;
            } else if (ended) {
                throw new Misuse("this SQL has more than one statement. Write one.");
            } else if (property.region(at, sql.length()).lookingAt()) {
                if (!properties.contains(property.group(1))) {
                    throw new Misuse(Words.unknown("property", property.group(1), properties));
                }
                parts.add(text.toString());
                parts.add(property.group(1));
                text.setLength(0);
                end = property.end();
            } else {
                depth += first == '(' ? 1 : first == ')' ? -1 : 0;
                if (depth < 0) {
                    throw new Misuse("this SQL closes a bracket that it did not open.");
                }
                end = endOfToken(sql, at);
                text.append(sql, at, end);
            }
        }
        if (depth > 0) {
            throw new Misuse("this SQL has a bracket that never closes.");
        }
        if (parts.isEmpty() && text.toString().isBlank()) {
            throw new Misuse("this SQL is empty.");
        }
        parts.add(text.toString());
        return new SqlText(List.copyOf(parts));
    }

    private static int endOfComment(String sql, int start) {
        int at = start;
        if (sql.startsWith("--", at)) {
            while (at < sql.length() && sql.charAt(at) != '\n' && sql.charAt(at) != '\r') {
                at++;
            }
            return at;
        }
        for (int depth = 0; depth > 0 || (at == start && sql.startsWith("/*", at)); ) {
            if (at >= sql.length()) {
                throw new Misuse("this SQL has a comment that never closes.");
            }
            int change = sql.startsWith("/*", at) ? 1 : sql.startsWith("*/", at) ? -1 : 0;
            depth += change;
            at += change == 0 ? 1 : 2;
        }
        return at;
    }

    private static int endOfToken(String sql, int at) {
        char first = sql.charAt(at);
        if (first == '\'' || first == '"' || first == '`') {
            return endOfQuote(sql, at, false);
        }
        if (sql.regionMatches(true, at, "e'", 0, 2)) {
            return endOfQuote(sql, at + 1, true);
        }
        Matcher dollars = DOLLARS.matcher(sql).region(at, sql.length());
        if (dollars.lookingAt()) {
            int close = sql.indexOf(dollars.group(), dollars.end());
            if (close < 0) {
                throw unclosed();
            }
            return close + dollars.group().length();
        }
        Matcher word = WORD.matcher(sql).region(at, sql.length());
        return word.lookingAt() ? word.end() : at + 1;
    }

    private static int endOfQuote(String sql, int open, boolean backslashes) {
        char quote = sql.charAt(open);
        for (int at = open + 1; at < sql.length(); at++) {
            boolean doubled = at + 1 < sql.length() && sql.charAt(at) == quote && sql.charAt(at + 1) == quote;
            if (doubled || (backslashes && sql.charAt(at) == '\\')) {
                at++;
            } else if (sql.charAt(at) == quote) {
                return at + 1;
            }
        }
        throw unclosed();
    }

    private static Misuse unclosed() {
        return new Misuse("this SQL has a quote that never closes.");
    }

    /** The SQL with each property as a quoted literal. */
    public String with(Map<String, String> properties) {
        return with(properties, Map.of());
    }

    /** The same, where {@code expressions} holds SQL of Tidemark's own making for some names. */
    public String with(Map<String, String> properties, Map<String, String> expressions) {
        Map<String, String> values = new HashMap<>();
        properties.forEach((name, value) -> values.put(name, Quote.literal(value)));
        values.putAll(expressions);
        var sql = new StringBuilder();
        for (int i = 0; i < parts.size(); i++) {
            // The blank keeps a literal from joining a letter before it, as in E'...', which reads backslashes.
            sql.append(i % 2 == 0 ? parts.get(i) : " " + values.get(parts.get(i)));
        }
        return sql.toString().strip();
    }
}
