package dev.tidemark.surface.http;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import dev.tidemark.Failure;
import dev.tidemark.Misuse;
import dev.tidemark.daemon.Daemon;
import dev.tidemark.database.DatabaseFailure;
import dev.tidemark.database.Session;
import dev.tidemark.job.Faults;
import dev.tidemark.job.Setup;
import dev.tidemark.surface.Json;
import dev.tidemark.surface.http.page.Pages;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Answers each request. Nothing here changes anything. */
final class Site implements HttpHandler {
    private static final Map<String, String> HEADERS = Map.of(
            "Content-Security-Policy",
            "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self';"
                    + " base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
            "Cross-Origin-Resource-Policy",
            "same-origin",
            "X-Content-Type-Options",
            "nosniff",
            "Referrer-Policy",
            "no-referrer",
            "Cache-Control",
            "no-store");
    private static final Map<String, String> FILES =
            Map.of("/page.css", "text/css", "/page.js", "text/javascript", "/icon.svg", "image/svg+xml");
    private static final int READERS = 2;
    private static final int WAIT_SECONDS = 20;

    private final Daemon daemon;
    private final Gate gate;

    /** However many people look, the page takes only so many of the warehouse's connections from the loads. */
    private final Semaphore readers = new Semaphore(READERS, true);

    Site(Daemon daemon, Gate gate) {
        this.daemon = daemon;
        this.gate = gate;
    }

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            String method = exchange.getRequestMethod();
            Reply reply = gate.refusal(exchange.getRequestHeaders())
                    .orElseGet(() -> method.equals("GET") || method.equals("HEAD")
                            ? answer(exchange.getRequestURI())
                            : Reply.text(405, "This is read-only.").with("Allow", "GET, HEAD"));
            Headers headers = exchange.getResponseHeaders();
            HEADERS.forEach(headers::set);
            reply.headers().forEach(headers::set);
            headers.set("Content-Type", reply.type() + "; charset=utf-8");
            if (method.equals("HEAD")) {
                exchange.sendResponseHeaders(reply.status(), -1);
            } else {
                byte[] body = reply.body().getBytes(StandardCharsets.UTF_8);
                exchange.sendResponseHeaders(reply.status(), body.length);
                exchange.getResponseBody().write(body);
            }
        }
    }

    private Reply answer(URI uri) {
        String path = String.valueOf(uri.getPath());
        String fileType = FILES.get(path);
        if (fileType != null) {
            return new Reply(200, fileType, Pages.file(path.substring(1)));
        }
        return switch (path) {
            case "/health" -> health();
            case "/metrics" -> metrics();
            default -> page(uri);
        };
    }

    private Reply health() {
        Optional<String> trouble = daemon.trouble();
        var health = new Health(trouble.isEmpty() ? "ok" : "down", trouble.orElse(null));
        return new Reply(trouble.isEmpty() ? 200 : 503, "application/json", Json.of(health) + "\n");
    }

    record Health(String status, @Nullable String reason) {}

    private Reply metrics() {
        Setup setup = daemon.setup();
        String text;
        try {
            text = read(warehouse -> Metrics.of(
                    setup, warehouse, daemon::status, daemon.trouble().isEmpty()));
        } catch (Failure unreadable) {
            text = Metrics.withoutWarehouse();
        }
        return new Reply(200, "text/plain; version=0.0.4", text);
    }

    private Reply page(URI uri) {
        var pages = new Pages(daemon.setup(), daemon::status, daemon.trouble());
        try {
            return new Reply(200, "text/html", read(pages.at(uri)));
        } catch (Misuse unknown) {
            return new Reply(404, "text/html", pages.fault("Nothing here", unknown));
        } catch (RuntimeException e) {
            String title = e instanceof DatabaseFailure ? "The warehouse cannot be read" : "This page cannot be shown";
            return new Reply(503, "text/html", pages.fault(title, Faults.of(e)));
        }
    }

    private String read(Function<Session, String> reader) {
        try {
            if (!readers.tryAcquire(WAIT_SECONDS, TimeUnit.SECONDS)) {
                throw new Failure("earlier requests are still waiting for the warehouse.");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Failure("the daemon is stopping.", e);
        }
        try {
            return daemon.pool().ask(reader);
        } finally {
            readers.release();
        }
    }
}
