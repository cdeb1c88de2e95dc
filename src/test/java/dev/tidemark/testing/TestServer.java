package dev.tidemark.testing;

import dev.tidemark.database.embedded.Cluster;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** A real PostgreSQL in a temporary folder, deleted when it is closed or the JVM exits. Every role needs a password. */
public final class TestServer implements AutoCloseable {
    private static final Map<String, String> QUICK = Map.of(
            "fsync", "off",
            "full_page_writes", "off",
            "max_prepared_transactions", "10",
            "max_connections", "200",
            "password_encryption", "md5",
            "timezone", "UTC");

    private static TestServer shared;

    private final Cluster cluster;
    private final AtomicInteger databases = new AtomicInteger();

    private interface Call<T> {
        T call() throws IOException;
    }

    private interface Action {
        void run() throws IOException;
    }

    private TestServer(Map<String, String> settings) {
        cluster = new Cluster(get(() -> Files.createTempDirectory("tidemark-test")), settings);
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
        run(cluster::start);
        // Stores the password as password_encryption says: checking an MD5 one costs a connection next to nothing.
        execute("alter role " + Cluster.USER + " password '" + get(cluster::password) + "'");
    }

    /** The server that all tests in this JVM share. Do not close, restart or crash it. */
    public static synchronized TestServer shared() {
        if (shared == null) {
            shared = start();
        }
        return shared;
    }

    /** A separate server, for a test that restarts or crashes it. */
    public static TestServer start() {
        return start(Map.of());
    }

    /** A separate server with further settings. */
    public static TestServer start(Map<String, String> settings) {
        Map<String, String> all = new HashMap<>(QUICK);
        all.putAll(settings);
        return new TestServer(all);
    }

    /** Creates an empty database, and returns its JDBC URL with the superuser's name and password. */
    public String newDatabase() {
        String name = "db" + databases.incrementAndGet();
        execute("create database " + name);
        return url(name);
    }

    /** Frees the space of a database, ending its sessions. */
    public void dropDatabase(String url) {
        execute("drop database if exists " + databaseOf(url) + " with (force)");
    }

    public String url(String database) {
        return get(() -> cluster.url(database));
    }

    /** The same database as another role. */
    public static String as(String url, String user, String password) {
        return url.substring(0, url.indexOf('?')) + "?user=" + user + "&password=" + password;
    }

    public static String databaseOf(String url) {
        return URI.create(url.substring("jdbc:".length())).getPath().substring(1);
    }

    public int port() {
        return get(cluster::port);
    }

    /** Shuts down cleanly if the server runs, and starts it on the same port. */
    public void restart() {
        run(cluster::stop);
        run(cluster::start);
    }

    /** Ends the server with no checkpoint. It stays down until {@link #restart}, which has to recover. */
    public void crash() {
        run(cluster::abort);
    }

    @Override
    public synchronized void close() {
        run(cluster::destroy);
    }

    private void execute(String sql) {
        try (Connection connection = DriverManager.getConnection(url("postgres"));
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private static void run(Action action) {
        try {
            action.run();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static <T> T get(Call<T> call) {
        try {
            return call.call();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
