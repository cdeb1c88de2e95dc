package dev.tidemark.database;

import dev.tidemark.Misuse;
import dev.tidemark.Words;
import dev.tidemark.config.Config;
import dev.tidemark.config.ConfigFault;
import dev.tidemark.config.Key;
import dev.tidemark.config.Section;
import dev.tidemark.config.Shape;
import dev.tidemark.config.Value;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The databases that a configuration names. Closing it lets go of the private server, if one of them used it. */
public final class Databases implements AutoCloseable {
    private static final Key<Value> URL =
            new Key<>("url", Shape.located(Shape.TEXT), "A libpq URI, a JDBC URL, or `embedded:NAME`.");
    private static final Key<ZoneId> ZONE =
            new Key<>("zone", Shape.ZONE, "The zone of the source's `timestamp` and `date` columns.");
    private static final List<Key<?>> SOURCE_KEYS = List.of(URL, ZONE);

    public static final Key<Value> WAREHOUSE = new Key<>(
            "warehouse",
            Shape.located(Shape.TEXT),
            "Where the targets are: a libpq URI, a JDBC URL, or `embedded` for a private PostgreSQL under `home`.");
    public static final Key<Map<String, Value>> SOURCES = new Key<>(
            "sources",
            Shape.mapOf(Shape.anyOf(Shape.TEXT, Shape.section(SOURCE_KEYS))),
            "The databases to read from, by name: each an address, or `url` and `zone`.");

    private static final String EMBEDDED = "embedded";

    private final Path serverFolder;
    private final Database warehouse;
    private final Map<String, Database> sources = new LinkedHashMap<>();
    private @Nullable PrivateServer server;

    /** A database whose address has a fault is collected as one, and refuses to connect. */
    public Databases(Config config, List<Dialect> dialects, ConfigFault.Collector faults) {
        serverFolder = config.home().resolve(".tidemark/postgres");
        warehouse = faults.read(() -> database(
                        "warehouse",
                        config.top().require(WAREHOUSE),
                        List.of(new Postgres()),
                        config,
                        Optional.empty()))
                .orElseGet(() -> faulty("warehouse"));
        config.named(SOURCES)
                .forEach((name, entry) -> sources.put(
                        name,
                        faults.read(() -> source("source " + name, entry.value(), dialects, config))
                                .orElseGet(() -> faulty("source " + name))));
    }

    private Database source(String name, Value value, List<Dialect> dialects, Config config) {
        Optional<Section> section = Optional.of(value).filter(Value::isMapping).map(keys -> keys.section(SOURCE_KEYS));
        Value url = section.map(keys -> keys.require(URL)).orElse(value);
        return database(name, url, dialects, config, section.flatMap(keys -> keys.find(ZONE)));
    }

    private static Database faulty(String name) {
        Supplier<Address> none = () -> {
            throw ConfigFault.consequence();
        };
        return new Database(name, name, new Postgres(), none, Config.UTC, false);
    }

    private Database database(String name, Value url, List<Dialect> dialects, Config config, Optional<ZoneId> named) {
        ZoneId zone = named.orElse(config.zone());
        String text = url.url();
        if (text.matches(EMBEDDED + "(:\\w{1,63})?")) {
            String database = text.equals(EMBEDDED) ? "warehouse" : text.substring(EMBEDDED.length() + 1);
            return new Database(name, text, new Postgres(), () -> embedded(database), zone, named.isPresent());
        }
        return url.parse(text, typed -> at(name, typed, dialects, zone, named.isPresent()));
    }

    /** The database at a URL. */
    public static Database at(String name, String url, List<Dialect> dialects, ZoneId zone, boolean namesZone) {
        Address address = Address.parse(url);
        Dialect dialect = dialects.stream()
                .filter(candidate -> candidate.schemes().contains(address.scheme()))
                .findFirst()
                .orElseThrow(() -> new Misuse(Words.unknown(
                        "engine",
                        address.scheme(),
                        dialects.stream()
                                .flatMap(known -> known.schemes().stream())
                                .toList())));
        return new Database(name, address.toString(), dialect, () -> address, zone, namesZone);
    }

    private synchronized Address embedded(String database) {
        PrivateServer open = server == null ? PrivateServer.open(serverFolder) : server;
        server = open;
        // Asked each time, since that starts a server that has died under a daemon, perhaps on another port.
        return Address.parse(open.url(database));
    }

    public Database warehouse() {
        return warehouse;
    }

    public Map<String, Database> sources() {
        return Collections.unmodifiableMap(sources);
    }

    @Override
    public synchronized void close() {
        if (server != null) {
            server.close();
            server = null;
        }
    }
}
