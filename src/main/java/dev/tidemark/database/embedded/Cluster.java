package dev.tidemark.database.embedded;

import dev.tidemark.Failure;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * One PostgreSQL server in a folder of its own, which holds {@code data/}, {@code password}, {@code port} and
 * {@code server.log}. It listens on the loopback address only. Callers take turns: nothing here locks.
 */
public final class Cluster {
    public static final String USER = "tidemark";

    static final boolean ON_MAC = System.getProperty("os.name").startsWith("Mac");

    private static final String LABEL = "cluster_name=tidemark-";
    private static final int PATIENCE_SECONDS = 600;
    private static final long LOG_LIMIT = 10_000_000;

    private final Path folder;
    private final Path data;
    private final Path log;
    private final Map<String, String> settings;

    /** The settings apply at each start; their values hold no blanks or quotes. */
    public Cluster(Path folder, Map<String, String> settings) {
        this.folder = folder.toAbsolutePath();
        this.data = this.folder.resolve("data");
        this.log = this.folder.resolve("server.log");
        this.settings = Map.copyOf(settings);
    }

    /** Returns when the server accepts connections, having created and started it if need be. */
    public void start() throws IOException {
        if (awaitReady()) {
            return;
        }
        Account account = Account.of(folder, data);
        Path bin = programs(account);
        if (!Files.exists(log) || Files.size(log) > LOG_LIMIT) {
            writePrivately(log, "");
        }
        if (!Files.exists(data)) {
            create(account, bin);
        }
        disownStalePid();
        StringBuilder options = new StringBuilder(
                "-p " + choosePort() + " -h 127.0.0.1 -c " + label() + " -c unix_socket_directories=");
        settings.forEach((name, value) -> options.append(" -c " + name + "=" + value));
        control(account, bin, "start", "--options=" + options);
    }

    /** Ends open sessions and shuts down cleanly. */
    public void stop() throws IOException {
        stop("fast");
    }

    /** Ends the server with no checkpoint, so that the next start has to recover. */
    public void abort() throws IOException {
        stop("immediate");
    }

    private void stop(String mode) throws IOException {
        if (state().isPresent()) {
            Account account = Account.of(folder, data);
            control(account, programs(account), "stop", "--mode=" + mode);
        }
    }

    public int port() throws IOException {
        return Integer.parseInt(Files.readString(folder.resolve("port")).strip());
    }

    public String password() throws IOException {
        return Files.readString(folder.resolve("password")).strip();
    }

    /** A JDBC URL for the superuser. */
    public String url(String database) throws IOException {
        return "jdbc:postgresql://127.0.0.1:" + port() + "/" + URLEncoder.encode(database, StandardCharsets.UTF_8)
                + "?user=" + USER + "&password=" + password();
    }

    /** Ends the server and deletes its folder. */
    public void destroy() throws IOException {
        abort();
        deleteTree(folder);
    }

    private Path programs(Account account) throws IOException {
        OptionalInt major = Files.exists(data)
                ? OptionalInt.of(Integer.parseInt(
                        Files.readString(data.resolve("PG_VERSION")).strip()))
                : OptionalInt.empty();
        return Programs.find(major, account.programsFolder());
    }

    /** The data takes its name only when it is whole, so a creation that was killed is simply done again. */
    private void create(Account account, Path bin) throws IOException {
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx--x--x"));
        Path password = folder.resolve("password");
        writePrivately(password, UUID.randomUUID().toString().replace("-", "") + "\n");
        account.give(password);
        Path part = Files.createTempDirectory(folder, "creating");
        try {
            account.give(part);
            List<String> initdb = new ArrayList<>(List.of(
                    bin.resolve("initdb").toString(),
                    "--pgdata=" + account.pathTo(part),
                    "--username=" + USER,
                    "--pwfile=" + account.pathTo(password),
                    // A SCRAM exchange would slow every command's start, and guard nothing on the loopback address.
                    "--auth=password",
                    "--encoding=UTF8",
                    "--locale=C",
                    "--lc-ctype=" + (ON_MAC ? "UTF-8" : "C.UTF-8")));
            if ("off".equals(settings.get("fsync"))) {
                initdb.add("--no-sync");
            }
            run(account, "create", initdb);
            Files.move(part, data);
        } finally {
            deleteTree(part);
        }
    }

    /** Keeps the port of the last start, so that open pools and the user's own tools find the server again. */
    private int choosePort() throws IOException {
        Path file = folder.resolve("port");
        if (Files.exists(file) && Files.size(file) > 0 && isFree(port())) {
            return port();
        }
        for (int tries = 0; tries < 100; tries++) {
            // Below the range from which the system picks ports for outgoing connections.
            int port = ThreadLocalRandom.current().nextInt(20_000, 32_000);
            if (isFree(port)) {
                Files.writeString(file, port + "\n");
                return port;
            }
        }
        throw new IOException("no port on 127.0.0.1 is free");
    }

    private static boolean isFree(int port) {
        try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return socket.isBound();
        } catch (IOException e) {
            return false;
        }
    }

    /** Waits out a start or a stop that a killed process left under way. False if no server is left running. */
    private boolean awaitReady() throws IOException {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
        for (Optional<String> state = state(); state.isPresent(); state = state()) {
            if (state.get().equals("ready")) {
                return true;
            }
            if (System.nanoTime() - deadline > 0) {
                throw new Failure("The embedded warehouse is still " + state.get() + ". See " + log + ".");
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
        }
        return false;
    }

    /** What this folder's server says it is doing; empty if it does not run. */
    private Optional<String> state() throws IOException {
        List<String> lines = pidFile();
        if (lines.isEmpty() || !commandLine(lines.get(0)).contains(label())) {
            return Optional.empty();
        }
        return Optional.of(lines.size() < 8 ? "starting" : lines.get(7).strip());
    }

    /** Tells this folder's server from one that has the same process ID, or that serves the original of a copy. */
    private String label() throws IOException {
        return LABEL + Files.getAttribute(data, "unix:dev") + "-" + Files.getAttribute(data, "unix:ino") + ".";
    }

    /**
     * PostgreSQL will not start while the process ID on file is in use, by whatever program. Replacing only that line
     * keeps its other check, that no session of a dead server still works on the data.
     */
    private void disownStalePid() throws IOException {
        List<String> lines = new ArrayList<>(pidFile());
        if (lines.isEmpty()) {
            return;
        }
        String command = commandLine(lines.get(0));
        boolean startedByHand = command.contains("bin/postgres") && !command.contains(LABEL);
        if (!startedByHand) {
            lines.set(0, String.valueOf(Integer.MAX_VALUE));
            Files.write(data.resolve("postmaster.pid"), lines);
        }
    }

    private List<String> pidFile() throws IOException {
        try {
            return Files.readAllLines(data.resolve("postmaster.pid"));
        } catch (NoSuchFileException e) {
            return List.of();
        }
    }

    private static String commandLine(String pid) {
        return ProcessHandle.of(Long.parseLong(pid.strip()))
                .flatMap(process -> process.info().commandLine())
                .orElse("");
    }

    private void control(Account account, Path bin, String action, String option) throws IOException {
        String pgCtl = bin.resolve("pg_ctl").toString();
        run(
                account,
                action,
                List.of(pgCtl, action, "-s", "-t", "" + PATIENCE_SECONDS, "-D", account.pathTo(data), option));
    }

    private void run(Account account, String action, List<String> command) throws IOException {
        Process process = account.command(command)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
                .start();
        if (process.onExit().join().exitValue() != 0) {
            List<String> lines = new String(Files.readAllBytes(log), StandardCharsets.UTF_8)
                    .lines()
                    .toList();
            throw new Failure("Could not " + action + " the embedded warehouse. " + log + " ends:\n  "
                    + String.join("\n  ", lines.subList(Math.max(0, lines.size() - 6), lines.size())));
        }
    }

    private static void writePrivately(Path file, String text) throws IOException {
        Files.deleteIfExists(file);
        Files.createFile(file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        Files.writeString(file, text, StandardOpenOption.SYNC, StandardOpenOption.WRITE);
    }

    static void deleteTree(Path root) throws IOException {
        if (Files.exists(root)) {
            try (Stream<Path> tree = Files.walk(root)) {
                for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(path);
                }
            }
        }
    }
}
