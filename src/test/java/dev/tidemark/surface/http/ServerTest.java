package dev.tidemark.surface.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.tidemark.app.Main;
import dev.tidemark.config.YamlFile;
import dev.tidemark.job.Setup;
import dev.tidemark.testing.Db;
import dev.tidemark.testing.TestServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;

class ServerTest extends PageScenario {
    private static final String TOKEN = "0123456789abcdef-token";

    /** The usual client refuses to set this header. */
    private String statusAs(String host) throws IOException {
        try (var socket = new Socket(site.getHost(), site.getPort())) {
            socket.getOutputStream()
                    .write(("GET / HTTP/1.1\r\nHost: " + host + "\r\nConnection: close\r\n\r\n").getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8).substring(9, 12);
        }
    }

    private String read(String yaml) {
        try (Setup setup = Setup.read(
                new YamlFile(write("read.yaml", "warehouse: embedded\n" + yaml), environment),
                Main.parts(),
                clock,
                null)) {
            return setup.daemon().http().map(Object::toString).orElse("off");
        }
    }

    @Test
    void theDefaultIsThisMachineAndAnyOtherAddressNeedsAToken() {
        assertThat(read("")).isEqualTo("127.0.0.1:8680");
        assertThat(read("http: off")).isEqualTo("off");
        assertThat(read("http: '[::1]:9000'")).isEqualTo("[::1]:9000");
        assertThat(read("http: {address: '0.0.0.0:80', token: " + TOKEN + "}")).isEqualTo("0.0.0.0:80");
        for (String open : List.of("0.0.0.0:8680", "'[::]:8680'", "127.0.0.1.example.com:80", "{address: 'etl:80'}")) {
            configure("http: " + open);
            assertThat(misused("status")).contains("tidemark.yaml:4:", "needs a token");
        }
        for (String malformed : List.of("8680", "localhost", "localhost:70000", "http://localhost:80")) {
            configure("http: " + malformed);
            assertThat(misused("status")).contains("write HOST:PORT");
        }
        configure("http: {token: sh0rt}");
        assertThat(misused("status")).contains("at least 16").doesNotContain("sh0rt");
    }

    @Test
    void withoutATokenItAnswersOnlyToThisMachinesNamesAndOnlyReads() throws IOException {
        configure(ANY_PORT + LOADS);
        serve();
        for (String own : List.of("localhost", "LOCALHOST:9999", "127.0.0.1:8680", "[::1]:8680")) {
            assertThat(statusAs(own)).as(own).isEqualTo("200");
        }
        for (String foreign : List.of("example.com", "localhost.example.com:8680", "127.0.0.1.example.com")) {
            assertThat(statusAs(foreign)).as(foreign).isEqualTo("403");
        }
        for (String method : List.of("POST", "PUT", "DELETE")) {
            assertThat(send(HttpRequest.newBuilder(site).method(method, HttpRequest.BodyPublishers.noBody()))
                            .statusCode())
                    .isEqualTo(405);
        }
        assertThat(send(HttpRequest.newBuilder(site).method("HEAD", HttpRequest.BodyPublishers.noBody()))
                        .statusCode())
                .isEqualTo(200);
        assertThat(ask("/").headers().firstValue("Content-Security-Policy").orElseThrow())
                .startsWith("default-src 'none'")
                .doesNotContain("unsafe", "*");
        for (String nowhere : List.of(
                "/nope", "/frame.html", "/runs/9", "/runs/x", "/runs?before=-1", "/jobs/%3Cb%3E", "/loads/invoice")) {
            HttpResponse<String> answer = ask(nowhere);
            assertThat(answer.statusCode()).as(nowhere).isEqualTo(404);
            assertThat(answer.body()).contains("Nothing here").doesNotContain("<b>");
        }
    }

    @Test
    void aTokenGuardsEveryPathAndAnEditedOneAppliesAtOnce() {
        environment.put("TOKEN", TOKEN);
        configure("http: {address: '127.0.0.1:0', token: '{{env:TOKEN}}'}\n" + LOADS);
        Running daemon = serve();
        String basic = "Basic " + Base64.getEncoder().encodeToString(("anyone:" + TOKEN).getBytes(UTF_8));
        for (String path : List.of("/", "/metrics", "/health", "/page.css", "/nope")) {
            assertThat(ask(path).statusCode()).isEqualTo(401);
            assertThat(ask(path, "Authorization", "Bearer " + TOKEN + "x").statusCode())
                    .isEqualTo(401);
            assertThat(ask(path, "Authorization", "Basic !").statusCode()).isEqualTo(401);
            assertThat(ask(path, "Authorization", basic).statusCode()).isNotEqualTo(401);
            assertThat(ask(path, "Authorization", "Bearer " + TOKEN).statusCode())
                    .isNotEqualTo(401);
        }
        assertThat(daemon.said() + ask("/", "Authorization", basic).body()).doesNotContain(TOKEN);

        configure("http: {address: '127.0.0.1:0', token: another-token-altogether}\n" + LOADS);
        eventually(() ->
                assertThat(all("(The page is at)", daemon.said().toString())).hasSize(2));
        site = addressOf(daemon);
        assertThat(ask("/", "Authorization", basic).statusCode()).isEqualTo(401);
        assertThat(ask("/", "Authorization", "Bearer another-token-altogether").statusCode())
                .isEqualTo(200);
    }

    @Test
    void aBusyPortStopsNoLoadAndIsTakenOverOnceFree() throws IOException {
        Running daemon;
        int port;
        try (var busy = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            port = busy.getLocalPort();
            configure("http: 127.0.0.1:" + port + "\ntriggers: triggers\n" + LOADS);
            daemon = daemon().awaitSaying("The page cannot be served at 127.0.0.1:" + port);
            write("triggers/customers.run", "");
            eventually(() -> assertThat(events("run.succeeded")).hasSize(1));
        }
        site = addressOf(daemon);
        assertThat(site).isEqualTo(URI.create("http://127.0.0.1:" + port + "/"));
        assertThat(get("/")).contains("customers");
    }

    @Test
    void aLostWarehouseShowsEverywhereAndNoPasswordAnywhere() {
        String role = "page_" + Long.toHexString(System.nanoTime());
        warehouse.execute("create role " + role + " superuser login password 'w4rehouse-pw'");
        write(
                "tidemark.yaml",
                ANY_PORT
                        + """
                warehouse: "%s"
                sources: {erp: "%s"}
                """.formatted(
                                        TestServer.as(warehouse.url(), role, "w4rehouse-pw"),
                                        TestServer.as(source.url(), role, "s0urce-pw"))
                        + LOADS);
        fails("run", "invoices");
        Running daemon = serve();
        assertThat(get("/health")).contains("\"ok\"");
        var seen = new StringBuilder();
        List.of("/", "/runs", "/runs/1", "/events", "/loads/invoices", "/metrics")
                .forEach(path -> seen.append(get(path)));
        assertThat(seen).contains("password authentication failed", "tidemark_up 1");

        Db admin = warehouse.execute("alter role " + role + " nologin");
        admin.execute("select pg_terminate_backend(pid, 10000) from pg_stat_activity where usename = '" + role + "'");
        eventually(() -> assertThat(ask("/health").statusCode()).isEqualTo(503));
        assertThat(get("/metrics")).contains("tidemark_up 0").doesNotContain("tidemark_load");
        assertThat(ask("/").statusCode()).isEqualTo(503);
        assertThat(seen + ask("/").body() + ask("/health").body() + daemon.said())
                .contains("The warehouse cannot be read", "not permitted to log in")
                .doesNotContain("w4rehouse-pw", "s0urce-pw");

        admin.execute("alter role " + role + " login");
        eventually(() -> assertThat(ask("/health").statusCode()).isEqualTo(200));
        assertThat(headline()).isEqualTo("invoices failed");
    }

    @Test
    void aSourceThatHangsHidesOnlyTheLoadsThatAskIt() {
        String ledger = "  %s: {kind: net-change, source: erp, table: %1$s, exports: [{target: ods.%1$s}]}\n";
        configure(ANY_PORT + LOADS + ledger.formatted("invoice") + ledger.formatted("customer"));
        tidemark("capture", "install", "invoice");
        serve();
        String queue = source.value("select oid::regclass from pg_class where relname = 'queue'");
        Db migration = source.session().execute("begin; lock table " + queue);

        assertThat(text("/")).contains("invoice cannot be inspected", "could not be read within", "not loaded yet");
        assertThat(get("/metrics")).contains("backlog{load=\"customers\"").doesNotContain("backlog{load=\"invoice\"");
        assertThat(source.count("pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'"))
                .as("requests do not pile up in the source")
                .isOne();

        migration.close();
        eventually(() -> assertThat(get("/metrics")).contains("backlog{load=\"invoice\""));
    }

    @Test
    void alertsThatWaitShowWithoutTheirReceiversAddress() throws IOException {
        // With no handler, it answers 404 to everything.
        var receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        receiver.start();
        try {
            String place = "127.0.0.1:" + receiver.getAddress().getPort();
            configure(ANY_PORT + LOADS + "notify: {events: run.succeeded, to: 'http://" + place + "/s3cr3t'}");
            tidemark("run", "customers");
            serve();
            assertThat(headline()).isEqualTo("1 alert not delivered");
            assertThat(get("/") + get("/metrics"))
                    .contains("it answered 404", "tidemark_alerts_waiting{receiver=\"notify 1 (webhook)\"} 1")
                    .doesNotContain("s3cr3t", place);
        } finally {
            receiver.stop(0);
        }
    }

    @Test
    void metricsAreWellFormedAndSayHowEachJobAndLoadStands() {
        configure(ANY_PORT + LOADS + NIGHTLY);
        tidemark("run", "nightly");
        source.execute("drop table customer; insert into invoice values (0, 1)");
        fails("run", "nightly");
        tidemark("pause", "nightly");
        serve();
        String good = warehouse.value("select floor(extract(epoch from ended_at)) from tidemark.runs where id = 1");
        List<String> lines = get("/metrics").lines().toList();
        assertThat(lines)
                .contains(
                        "tidemark_job_failed{job_name=\"nightly\"} 1",
                        "tidemark_job_paused{job_name=\"nightly\"} 1",
                        "tidemark_job_last_success_timestamp_seconds{job_name=\"nightly\"} " + good,
                        "tidemark_load_failed{load=\"customers\",kind=\"mirror\"} 1",
                        "tidemark_load_failed{load=\"invoices\",kind=\"window\"} 0",
                        "tidemark_load_last_run_rows_written{load=\"invoices\",kind=\"window\"} 1")
                .doesNotHaveDuplicates();
        String family = "";
        for (String line : lines) {
            if (line.startsWith("# TYPE ")) {
                family = line.split(" ", -1)[2];
            } else if (!line.startsWith("# HELP ")) {
                assertThat(line).matches(family + "(\\{\\w+=\"[^\"]*\"(,\\w+=\"[^\"]*\")*})? \\d+(\\.\\d+)?");
            }
        }
    }
}
