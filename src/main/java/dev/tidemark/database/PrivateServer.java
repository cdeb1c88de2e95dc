package dev.tidemark.database;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.tidemark.Failure;
import dev.tidemark.database.embedded.Cluster;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.postgresql.Driver;

/**
 * One use of the PostgreSQL behind {@code warehouse: embedded}. The first use starts the server and the last, in any
 * process, stops it.
 *
 * <p>Each process holds a shared lock on the file {@code users.lock}, and changes anything only while it has
 * {@code turn.lock}. The system frees both when a process dies, so after {@code kill -9} the next use takes the server over.
 */
public final class PrivateServer implements AutoCloseable {
    private static final Map<String, String> SETTINGS =
            Map.of("fsync", "on", "max_wal_size", "4GB", "timezone", "UTC", "search_path", "public");

    /** A file lock belongs to the whole process, so the uses of one folder within it share one. */
    private static final Map<Path, Share> SHARES = new HashMap<>();

    private record Share(FileChannel lock, Set<PrivateServer> uses) {}

    private interface Work {
        void run() throws IOException, SQLException;
    }

    private final Path folder;
    private final Cluster cluster;
    private final Set<String> databases = new HashSet<>();

    private PrivateServer(Path folder) {
        this.folder = folder;
        this.cluster = new Cluster(folder, SETTINGS);
    }

    /** Opens the server that has {@code folder} to itself, creating and starting it if need be. */
    public static PrivateServer open(Path folder) {
        PrivateServer server;
        try {
            server = new PrivateServer(Files.createDirectories(folder).toRealPath());
        } catch (IOException e) {
            throw failure(folder, e);
        }
        server.inTurn(server::join);
        return server;
    }

    /** A JDBC URL with user and password. Creates the database if it is missing, and restarts a server that died. */
    public String url(String database) {
        StringBuilder url = new StringBuilder();
        inTurn(() -> {
            Share share = SHARES.get(folder);
            if (share == null || !share.uses().contains(this)) {
                throw new Failure("The embedded warehouse in " + folder + " has been closed.");
            }
            cluster.start();
            if (!databases.contains(database)) {
                create(database);
                databases.add(database);
            }
            url.append(cluster.url(database));
        });
        return url.toString();
    }

    @Override
    public void close() {
        inTurn(this::leave);
    }

    private void join() throws IOException {
        if (processIsEnding()) {
            throw new Failure("Tidemark was told to end, so it does not start the embedded warehouse.");
        }
        cluster.start();
        Share share = SHARES.get(folder);
        if (share == null) {
            // The folder holds a password and a database, and often lies in a repository of configuration.
            Files.writeString(folder.resolve(".gitignore"), "*\n");
            share = new Share(lockFile("users.lock"), new HashSet<>());
            share.lock().lock(0, Long.MAX_VALUE, true);
            SHARES.put(folder, share);
        }
        share.uses().add(this);
    }

    /** Work that a signal cut short may try to connect again, and nothing would stop a server that it started. */
    private static boolean processIsEnding() {
        try {
            // Java has no other way to ask.
            return Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
        } catch (IllegalStateException ending) {
            return true;
        }
    }

    private void leave() throws IOException {
        Share share = SHARES.get(folder);
        if (share == null || !share.uses().remove(this) || !share.uses().isEmpty()) {
            return;
        }
        SHARES.remove(folder);
        share.lock().close();
        try (FileChannel users = lockFile("users.lock")) {
            if (users.tryLock() != null) {
                cluster.stop();
            }
        }
    }

    private void create(String database) throws IOException, SQLException {
        try (Connection connection = new Driver().connect(cluster.url("postgres"), new Properties());
                PreparedStatement missing = connection.prepareStatement("select format('create database %I', wanted)"
                        + " from cast(? as name) wanted where wanted not in (select datname from pg_database)");
                Statement statement = connection.createStatement()) {
            missing.setString(1, database);
            try (ResultSet creation = missing.executeQuery()) {
                if (creation.next()) {
                    statement.execute(creation.getString(1));
                }
            }
        }
    }

    private void inTurn(Work work) {
        synchronized (SHARES) {
            // An interrupt closes a channel that waits for a lock, and a process that is told to end must still clean
            // up.
            boolean interrupted = Thread.interrupted();
            try (FileChannel turn = lockFile("turn.lock")) {
                turn.lock();
                work.run();
            } catch (IOException | SQLException e) {
                throw failure(folder, e);
            } finally {
                if (interrupted) {
                    Thread.currentThread().interrupt();
                }
            }
        }
    }

    private FileChannel lockFile(String name) throws IOException {
        return FileChannel.open(folder.resolve(name), CREATE, READ, WRITE);
    }

    private static Failure failure(Path folder, Exception cause) {
        String fault = cause instanceof AccessDeniedException
                ? "no permission for " + cause.getMessage()
                        + ". Run as its owner, or set `home` to a folder of your own."
                : String.valueOf(cause.getMessage());
        return new Failure("The embedded warehouse in " + folder + " cannot be used: " + fault, cause);
    }
}
