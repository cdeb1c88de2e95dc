package dev.tidemark.surface.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testing.Scenario;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.text.StringEscapeUtils;

/** A daemon that serves its page on a free port of this machine. */
abstract class PageScenario extends Scenario {
    static final String ANY_PORT = "http: 127.0.0.1:0\n";
    static final String LOADS = """
            loads:
              invoices:
                kind: window
                source: erp
                table: public.invoice
                target: fact.invoice
                time: updated_at
                fresh_within: 26h
                checks: {no negative totals: select id from fact.invoice where total < 0}
              customers: {kind: mirror, source: erp, table: public.customer, target: dim.customer}
            """;
    static final String NIGHTLY = "jobs:\n  nightly: {steps: [invoices, customers]}\n";

    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    URI site;

    PageScenario() {
        source.execute("""
                create table invoice (id int primary key, total numeric, updated_at timestamptz default now());
                insert into invoice select n, n from generate_series(1, 1234) n;
                create table customer (id int primary key, name text);
                insert into customer values (1, 'Ann'), (2, 'Bo');
                """);
    }

    /** Starts a daemon, and waits until it is at work. */
    Running serve() {
        Running daemon = daemon();
        site = addressOf(daemon);
        eventually(() -> assertThat(ask("/health").statusCode()).isNotEqualTo(503));
        return daemon;
    }

    static URI addressOf(Running daemon) {
        List<String> addresses = all(
                "The page is at (\\S+)",
                daemon.awaitSaying("The page is at").said().toString());
        return URI.create(addresses.get(addresses.size() - 1));
    }

    HttpResponse<String> ask(String path, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(site.resolve(path));
        return send(headers.length == 0 ? request : request.headers(headers));
    }

    static HttpResponse<String> send(HttpRequest.Builder request) {
        try {
            return CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofString());
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    String get(String path) {
        HttpResponse<String> answer = ask(path);
        assertThat(answer.statusCode()).as("%s gave %s", path, answer.body()).isEqualTo(200);
        return answer.body();
    }

    /** What a page says, without its markup and with single blanks. */
    String text(String path) {
        return StringEscapeUtils.unescapeHtml4(
                get(path).replaceAll("<[^>]*>", " ").replaceAll("\\s+", " "));
    }

    String headline() {
        return all("<h1>(.*?)</h1>", get("/")).get(0);
    }

    /** The commands that a page offers, without the path of this test's configuration. */
    List<String> commands(String path) {
        return all("\"command\"><code>(.*?) --config \\S+tidemark.yaml</code>", get(path));
    }

    /** The first group of each match. */
    static List<String> all(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(match -> StringEscapeUtils.unescapeHtml4(match.group(1)))
                .toList();
    }
}
