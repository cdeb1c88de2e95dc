package dev.tidemark.notify;

import dev.tidemark.Misuse;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The address in a {@code to}. It is a secret: no complaint quotes it, and it has no {@code toString}. */
final class Url {
    private static final int HIGHEST_PORT = 65_535;

    private final URI uri;

    private Url(URI uri) {
        this.uri = uri;
    }

    static Url parse(String text) {
        try {
            var url = new Url(new URI(text.strip()));
            if (url.uri.getHost() != null
                    && url.uri.getPort() <= HIGHEST_PORT
                    && Set.of("http", "https", "smtp", "smtps").contains(url.scheme())) {
                return url;
            }
        } catch (URISyntaxException e) {
            // Its message quotes the address.
        }
        throw new Misuse(
                "this is not a receiver. Write https://host/path or smtp://user:password@host:587?to=you@example.com."
                        + " In a user or a password, write @ as %40, / as %2F and % as %25, or use {{env:NAME}} for the password.");
    }

    String scheme() {
        return Objects.requireNonNullElse(uri.getScheme(), "").toLowerCase(Locale.ROOT);
    }

    String host() {
        return uri.getHost();
    }

    int port(int otherwise) {
        return uri.getPort() < 0 ? otherwise : uri.getPort();
    }

    String user() {
        return login().getKey();
    }

    String password() {
        return login().getValue();
    }

    private Map.Entry<String, String> login() {
        return pair(Objects.requireNonNullElse(uri.getRawUserInfo(), ""), ":");
    }

    List<Map.Entry<String, String>> parameters() {
        return Arrays.stream(Objects.requireNonNullElse(uri.getRawQuery(), "").split("&", -1))
                .filter(part -> !part.isEmpty())
                .map(part -> pair(part, "="))
                .toList();
    }

    String withoutLogin() {
        return scheme() + "://" + host() + (uri.getPort() < 0 ? "" : ":" + uri.getPort()) + uri.getRawPath()
                + (uri.getRawQuery() == null ? "" : "?" + uri.getRawQuery());
    }

    private static Map.Entry<String, String> pair(String text, String separator) {
        String[] sides = text.split(separator, 2);
        return Map.entry(decode(sides[0]), sides.length < 2 ? "" : decode(sides[1]));
    }

    /** A plus stays one, as in {@code etl+alerts@example.com}. */
    private static String decode(String text) {
        return URLDecoder.decode(text.replace("+", "%2B"), StandardCharsets.UTF_8);
    }
}
