package dev.tidemark.job;

import dev.tidemark.config.Config;
import dev.tidemark.config.Key;
import dev.tidemark.config.Section;
import dev.tidemark.config.Shape;
import dev.tidemark.config.Value;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where a daemon serves the page, {@code /health} and {@code /metrics}. Port 0 is any that is free. */
public record HttpSettings(String host, int port, Optional<String> token) {
    private static final HttpSettings DEFAULT = new HttpSettings("127.0.0.1", 8680, Optional.empty());
    private static final Pattern HOST_AND_PORT = Pattern.compile("(\\[[0-9a-f:.]+]|[a-z0-9.-]+):([0-9]{1,5})");
    private static final Pattern LOOPBACK =
            Pattern.compile("localhost|127(\\.(25[0-5]|2[0-4]\\d|1?\\d?\\d)){3}|\\[::1]");
    private static final int HIGHEST_PORT = 65_535;
    private static final int SHORTEST_TOKEN = 16;

    private static final Key<Value> ADDRESS =
            new Key<>("address", Shape.located(Shape.TEXT), "HOST:PORT, or `off`. Default: 127.0.0.1:8680.");
    private static final Key<Value> TOKEN = new Key<>(
            "token", Shape.located(Shape.TEXT), "A secret that each request must bring. Needed beyond this machine.");
    private static final List<Key<?>> KEYS = List.of(ADDRESS, TOKEN);

    public static final Key<Value> HTTP = new Key<>(
            "http",
            Shape.anyOf(Shape.TEXT, Shape.section(KEYS)),
            "Where the daemon serves the page, /health and /metrics: HOST:PORT, `off`, or `address` and `token`."
                    + " Default: 127.0.0.1:8680.");

    /** Nothing when it is off. */
    static Optional<HttpSettings> read(Config config) {
        Optional<Value> http = config.top().find(HTTP);
        Optional<Section> section = http.filter(Value::isMapping).map(value -> value.section(KEYS));
        Optional<String> token = section.flatMap(keys -> keys.find(TOKEN)).map(HttpSettings::token);
        Optional<Value> address = section.isPresent() ? section.get().find(ADDRESS) : http;
        return address.isEmpty()
                ? Optional.of(new HttpSettings(DEFAULT.host, DEFAULT.port, token))
                : at(address.get(), token);
    }

    private static Optional<HttpSettings> at(Value address, Optional<String> token) {
        String text = address.text().strip().toLowerCase(Locale.ROOT);
        if (List.of("off", "false", "no").contains(text)) {
            return Optional.empty();
        }
        Matcher parts = HOST_AND_PORT.matcher(text);
        if (!parts.matches() || Integer.parseInt(parts.group(2)) > HIGHEST_PORT) {
            throw address.fault("write HOST:PORT, as in 127.0.0.1:8680, or off.");
        }
        if (token.isEmpty() && !isLoopback(parts.group(1))) {
            throw address.fault("other machines can reach this address, so it needs a token. Write: http: {address: \""
                    + text + "\", token: \"{{env:TIDEMARK_TOKEN}}\"}");
        }
        return Optional.of(new HttpSettings(parts.group(1), Integer.parseInt(parts.group(2)), token));
    }

    private static String token(Value value) {
        String token = value.text().strip();
        if (token.length() < SHORTEST_TOKEN || !token.matches("\\p{Graph}+")) {
            throw value.fault("a token has at least " + SHORTEST_TOKEN
                    + " ASCII characters, and no blank. To make one: openssl rand -hex 24");
        }
        return token;
    }

    /** By the name alone: what a name resolves to is for its owner to decide. */
    public static boolean isLoopback(String host) {
        return LOOPBACK.matcher(host.toLowerCase(Locale.ROOT)).matches();
    }

    /** The address, without the token. */
    @Override
    public String toString() {
        return host + ":" + port;
    }
}
