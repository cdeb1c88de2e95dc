package dev.tidemark.database;

import dev.tidemark.Misuse;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a database is, from a libpq URI or a JDBC URL. The user, the password and all other parameters are kept out of
 * the URL that the driver gets, so that none can come back in an error.
 */
public final class Address {
    private static final Pattern URL = Pattern.compile(
            "(?:jdbc:)?([a-z]+)://(?:([^:/?@]*)(?::([^/?]*))?@)?([\\w.,:\\[\\]-]*)(?:/([^?@=]*))?(?:\\?(.*))?");
    private static final Pattern HOST = Pattern.compile("(\\[[^]]+]|[^:]*)(:\\d{1,5})?");

    /** libpq's names for what the JDBC driver calls otherwise. */
    private static final Map<String, String> RENAMED = Map.of("connect_timeout", "connectTimeout");

    private final String scheme;
    private final String place;
    private final Map<String, String> parameters;

    private Address(String scheme, String place, Map<String, String> parameters) {
        this.scheme = scheme;
        this.place = place;
        this.parameters = parameters;
    }

    public static Address parse(String url) {
        Matcher parts = URL.matcher(url.strip());
        if (!parts.matches()) {
            throw malformed();
        }
        boolean jdbc = url.strip().startsWith("jdbc:");
        Map<String, String> parameters = new LinkedHashMap<>();
        if (parts.group(2) != null) {
            parameters.put("user", decode(parts.group(2), false));
        }
        if (parts.group(3) != null) {
            parameters.put("password", decode(parts.group(3), false));
        }
        if (parts.group(6) != null && !parts.group(6).isEmpty()) {
            for (String pair : parts.group(6).split("&", -1)) {
                String[] sides = pair.split("=", 2);
                // After a wrong separator, a password would become part of a name that errors show.
                if (sides[0].contains("@") || pair.matches("(?is)(?!\\w*password=).*password=.*")) {
                    throw malformed();
                }
                parameters.put(
                        RENAMED.getOrDefault(sides[0], sides[0]), sides.length < 2 ? "" : decode(sides[1], jdbc));
            }
        }
        String hosts = parts.group(4);
        if (hosts.isEmpty()) {
            hosts = parameters.getOrDefault("host", "localhost")
                    + (parameters.containsKey("port") ? ":" + parameters.get("port") : "");
        }
        if (hosts.startsWith("/")) {
            throw new Misuse("Unix sockets are not supported. Name a host, such as localhost.");
        }
        for (String host : hosts.split(",", -1)) {
            if (!HOST.matcher(host).matches()) {
                throw malformed();
            }
        }
        String database = parts.group(5) == null ? parameters.getOrDefault("dbname", "") : parts.group(5);
        return new Address(parts.group(1), hosts + "/" + database, parameters);
    }

    private static String decode(String text, boolean plusIsBlank) {
        try {
            return URLDecoder.decode(plusIsBlank ? text : text.replace("+", "%2B"), StandardCharsets.UTF_8);
        } catch (IllegalArgumentException e) {
            throw malformed();
        }
    }

    /** The message does not quote the URL, which may hold a password. */
    private static Misuse malformed() {
        return new Misuse("this is not a database address. Write postgresql://user:password@host:5432/database or a"
                + " JDBC URL. In a password, write / as %2F, ? as %3F, & as %26 and % as %25, or use {{env:NAME}}.");
    }

    public String scheme() {
        return scheme;
    }

    /** The JDBC URL without parameters, for the driver of that name. */
    public String jdbcUrl(String driver) {
        return "jdbc:" + driver + "://" + place;
    }

    public Properties parameters() {
        var properties = new Properties();
        properties.putAll(parameters);
        return properties;
    }

    /** Host, port and database, with no credentials. */
    @Override
    public String toString() {
        return place;
    }
}
