package dev.tidemark.config;

import dev.tidemark.Misuse;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills in {@code {{env:NAME}}}. */
public record Placeholders(Map<String, String> environment) {
    public static final Pattern ENV = Pattern.compile("\\{\\{ *env: *(\\w+) *\\}\\}");

    private static final int LONGEST_URL = 8192;
    private static final Pattern BEFORE_PASSWORD = Pattern.compile("(?is).*([?&]\\w*password=|://[^/@]*:)");

    public String text(String typed) {
        return fill(typed, (placeholder, value) -> value);
    }

    /** As {@link #text}, but a password is escaped, so that it may hold any character. */
    public String url(String typed) {
        if (typed.length() > LONGEST_URL) {
            throw new Misuse("this address is longer than the limit of 8,192 characters.");
        }
        return fill(typed, (placeholder, value) -> {
            String before = typed.substring(0, placeholder.start());
            boolean password = BEFORE_PASSWORD.matcher(before).matches()
                    && (before.endsWith("=") || typed.startsWith("@", placeholder.end()));
            return password ? URLEncoder.encode(value, StandardCharsets.UTF_8).replace("+", "%20") : value;
        });
    }

    private String fill(String typed, BiFunction<MatchResult, String, String> spelling) {
        return ENV.matcher(typed).replaceAll(placeholder -> {
            String value = environment.get(placeholder.group(1));
            if (value == null) {
                throw new Misuse("the environment variable " + placeholder.group(1) + " is not set.");
            }
            return Matcher.quoteReplacement(spelling.apply(placeholder, value));
        });
    }
}
