package dev.tidemark.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tidemark.Failure;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PrivateServerTest {
    /** Only its owner may enter it, so as root these tests also cover a folder that the server's user cannot reach. */
    @TempDir
    static Path closed;

    private static Path folder;

    @BeforeAll
    static void chooseFolder() {
        folder = closed.resolve("it's a home/postgres");
    }

    @Test
    void isDurablePrivateAndUtf8() throws Exception {
        try (PrivateServer server = PrivateServer.open(folder)) {
            String url = server.url("Größe \"x\"");

            assertThat(value(url, "select current_database()")).isEqualTo("Größe \"x\"");
            assertThat(value(url, "show fsync")).isEqualTo("on");
            assertThat(value(url, "show listen_addresses")).isEqualTo("127.0.0.1");
            assertThat(value(url, "select lower('Ä')")).isEqualTo("ä");
            assertThat(Files.getPosixFilePermissions(folder.resolve("password")))
                    .isEqualTo(PosixFilePermissions.fromString("rw-------"));
            assertThatThrownBy(() -> value(url + "x", "select 1")).hasMessageContaining("password authentication");
        }
    }

    @Test
    void theLastUseInAProcessStopsIt() throws Exception {
        PrivateServer first = PrivateServer.open(folder);
        String url = first.url("dw");
        try (PrivateServer second = PrivateServer.open(folder.resolve("../postgres"))) {
            first.close();
            first.close();

            assertThat(value(url, "select 1")).isEqualTo("1");
            assertThat(second.url("dw")).isEqualTo(url);
        }
        assertStopped(url);
    }

    @Test
    void theLastProcessStopsIt() throws Exception {
        Process other = otherProcess(folder, Map.of());
        String url = firstLine(other);

        PrivateServer.open(folder).close();
        assertThat(value(url, "select 1")).isEqualTo("1");

        other.getOutputStream().close();
        assertThat(other.waitFor()).isZero();
        assertStopped(url);
    }

    @Test
    void theServerOfAKilledProcessIsTakenOver() throws Exception {
        Process other = otherProcess(folder, Map.of());
        String url = firstLine(other);
        other.destroyForcibly().waitFor();

        try (PrivateServer server = PrivateServer.open(folder)) {
            assertThat(server.url("dw")).isEqualTo(url);
        }
        assertStopped(url);
    }

    @Test
    void aKilledServerComesBackWithItsRows() throws Exception {
        try (PrivateServer server = PrivateServer.open(folder)) {
            String url = server.url("dw");
            value(url, "create table kept as select 7 as n; select 1");
            String pid =
                    Files.readAllLines(folder.resolve("data/postmaster.pid")).get(0);
            ProcessHandle.of(Long.parseLong(pid)).orElseThrow().destroyForcibly();

            await().ignoreExceptions().until(() -> value(server.url("dw"), "select n from kept"), "7"::equals);
            assertThat(server.url("dw")).isEqualTo(url);
        }
    }

    @Test
    void aCopyOfARunningFolderGetsAServerOfItsOwn() throws Exception {
        Path copy = closed.resolve("copy");
        try (PrivateServer original = PrivateServer.open(folder)) {
            String url = original.url("dw");
            assertThat(new ProcessBuilder("cp", "-R", folder.toString(), copy.toString())
                            .start()
                            .waitFor())
                    .isZero();

            try (PrivateServer copied = PrivateServer.open(copy)) {
                value(copied.url("dw"), "create table only_in_copy (); select 1");
            }
            assertThat(value(url, "select to_regclass('only_in_copy')")).isNull();
        }
    }

    @Test
    void thePackedProgramsWork() throws Exception {
        Process other = otherProcess(closed.resolve("packed"), Map.of("TIDEMARK_PG_BIN", "packed"));
        try {
            assertThat(value(firstLine(other), "show server_version")).startsWith("17.");
        } finally {
            other.getOutputStream().close();
        }
        assertThat(other.waitFor()).isZero();
    }

    @Test
    void dataOfAVersionThatIsNotThereIsLeftAlone() throws Exception {
        Path data = Files.createDirectories(closed.resolve("future/data"));
        Files.writeString(data.resolve("PG_VERSION"), "99\n");

        assertThatThrownBy(() -> PrivateServer.open(data.getParent()))
                .isInstanceOf(Failure.class)
                .hasMessageContainingAll("PostgreSQL 99", "TIDEMARK_PG_BIN");
        assertThat(data.resolve("PG_VERSION")).hasContent("99");
    }

    /** Prints a URL, and uses the server until its input ends. */
    static final class OtherProcess {
        public static void main(String[] arguments) throws IOException {
            try (PrivateServer server = PrivateServer.open(Path.of(arguments[0]))) {
                System.out.println(server.url("dw"));
                System.in.readAllBytes();
            }
        }
    }

    private static Process otherProcess(Path folder, Map<String, String> environment) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                OtherProcess.class.getName(),
                folder.toString());
        builder.environment().putAll(environment);
        return builder.redirectErrorStream(true).start();
    }

    private static String firstLine(Process process) throws IOException {
        return process.inputReader(StandardCharsets.UTF_8).readLine();
    }

    private static void assertStopped(String url) {
        assertThatThrownBy(() -> value(url, "select 1")).hasMessageContaining("refused");
    }

    /** The first value that the statements select. */
    private static String value(String url, String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                var statement = connection.createStatement()) {
            if (!statement.execute(sql)) {
                statement.getMoreResults();
            }
            ResultSet rows = statement.getResultSet();
            rows.next();
            return rows.getString(1);
        }
    }
}
