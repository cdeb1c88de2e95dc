package dev.tidemark.notify;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.ToIntFunction;

/** A real HTTP server on this machine that receives webhooks, and answers as a test says. */
final class Hook implements AutoCloseable {
    static final String SECRET = "T0/B0/s3cr3tPath";

    record Post(JsonNode body, String target, String type, String authorization) {}

    final List<Post> tried = new CopyOnWriteArrayList<>();
    final List<Post> taken = new CopyOnWriteArrayList<>();
    volatile ToIntFunction<JsonNode> answer = body -> 200;

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server;

    Hook() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.setExecutor(threads);
        server.createContext("/", this::receive);
        server.start();
    }

    private void receive(HttpExchange exchange) throws IOException {
        try (exchange) {
            var post = new Post(
                    new ObjectMapper().readTree(exchange.getRequestBody()),
                    exchange.getRequestURI().toString(),
                    exchange.getRequestHeaders().getFirst("Content-Type"),
                    exchange.getRequestHeaders().getFirst("Authorization"));
            tried.add(post);
            int status = answer.applyAsInt(post.body());
            if (status == 200) {
                taken.add(post);
            }
            // As many servers do, it quotes the address in its answer.
            byte[] body = post.target().getBytes(StandardCharsets.UTF_8);
            exchange.getResponseHeaders().set("Location", "/elsewhere");
            exchange.sendResponseHeaders(status, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/" + SECRET;
    }

    /** One field of each body that it accepted. */
    List<String> got(String field) {
        return taken.stream().map(post -> post.body().get(field).asText()).toList();
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
