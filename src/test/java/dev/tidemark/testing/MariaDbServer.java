package dev.tidemark.testing;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.io.file.PathUtils;

/**
 * Debian's MariaDB in a temporary folder, deleted when it is closed or the JVM exits. With {@code TIDEMARK_MYSQLD}
 * naming MySQL's server program, it is that instead.
 */
public final class MariaDbServer implements AutoCloseable {
    private static final String MYSQLD = System.getenv("TIDEMARK_MYSQLD");

    /** Defaults that would change or cut a result, if a session took them. */
    private static final List<String> AWKWARD = List.of(
            "--default-time-zone=+05:30",
            "--character-set-server=latin1",
            "--transaction-isolation=READ-UNCOMMITTED",
            "--sql-mode=PAD_CHAR_TO_FULL_LENGTH,NO_ZERO_DATE",
            "--init-connect=set sql_select_limit = 2");

    private static MariaDbServer shared;

    private final Path folder;
    private final int port;
    private final String password = UUID.randomUUID().toString();
    private final Process process;
    private final AtomicInteger databases = new AtomicInteger();

    public MariaDbServer(List<String> options) throws IOException, InterruptedException {
        folder = Files.createTempDirectory("tidemark-mariadb");
        try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        if (isMySql()) {
            launch(MYSQLD, List.of("--initialize-insecure")).waitFor();
        } else {
            launch("mariadb-install-db", List.of("--skip-test-db")).waitFor();
        }
        Path init = Files.writeString(folder.resolve("init.sql"), """
                create user admin@'127.0.0.1' identified by '%s';
                grant all on *.* to admin@'127.0.0.1' with grant option;
                """.formatted(password));
        List<String> all = new ArrayList<>(List.of(
                "--bind-address=127.0.0.1",
                "--port=" + port,
                "--socket=" + folder.resolve("socket"),
                "--init-file=" + init,
                "--skip-name-resolve",
                "--max-allowed-packet=64M",
                "--loose-mysqlx=off"));
        all.addAll(options);
        process = launch(isMySql() ? MYSQLD : "/usr/sbin/mariadbd", all);
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
        await().atMost(Duration.ofMinutes(2)).until(this::answers);
    }

    public static boolean isMySql() {
        return MYSQLD != null;
    }

    /** The server that all tests in this JVM share. */
    public static synchronized MariaDbServer shared() {
        if (shared == null) {
            try {
                shared = new MariaDbServer(AWKWARD);
            } catch (IOException | InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }
        return shared;
    }

    private Process launch(String program, List<String> options) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                program,
                "--no-defaults",
                "--datadir=" + folder.resolve("data"),
                "--user=" + System.getProperty("user.name"),
                "--innodb-flush-log-at-trx-commit=0",
                "--innodb-flush-method=nosync",
                "--skip-log-bin"));
        command.addAll(options);
        return new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
    }

    private boolean answers() throws IOException {
        if (!process.isAlive()) {
            throw new IOException("The server ended:\n" + Files.readString(folder.resolve("log")));
        }
        try (var db = new Db(url(""))) {
            return db.value("select 1").equals("1");
        } catch (IllegalStateException notYet) {
            return false;
        }
    }

    /** Creates an empty database, and gives the administrator's connection to it, which accepts any date. */
    public Db newDatabase() {
        String name = "shop" + databases.incrementAndGet();
        try (var admin = new Db(url(""))) {
            admin.execute("create database " + name + " character set utf8mb4");
        }
        return new Db(url(name) + "&allowMultiQueries=true").execute("set sql_mode = 'ALLOW_INVALID_DATES'");
    }

    private String url(String database) {
        return url(database, "admin", password);
    }

    private String url(String database, String user, String secret) {
        return "jdbc:mariadb://127.0.0.1:%d/%s?user=%s&password=%s&allowPublicKeyRetrieval=true"
                .formatted(port, database, user, secret);
    }

    /** Creates a user with the right to SELECT from these tables of the database, and gives its URL. */
    public String reader(Db database, String... tables) {
        String name = database.value("select database()");
        String user = "reader" + databases.incrementAndGet();
        database.execute("create user " + user + "@'127.0.0.1' identified by 'reader-secret'");
        for (String table : tables) {
            database.execute("grant select on " + name + "." + table + " to " + user + "@'127.0.0.1'");
        }
        return url(name, user, "reader-secret");
    }

    public int port() {
        return port;
    }

    @Override
    public synchronized void close() {
        process.destroyForcibly().onExit().join();
        try {
            if (Files.exists(folder)) {
                PathUtils.deleteDirectory(folder);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
