package dev.tidemark.surface.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tidemark.testing.Scenario;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.assertj.core.api.Assertions;

/** One tab of a headless Chromium, driven through its DevTools protocol. It is {@code $CHROMIUM}, or the one on PATH. */
final class Chromium implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();

    /** Script errors, failed requests and breaches of the content security policy. */
    final List<String> complaints = new CopyOnWriteArrayList<>();

    final List<String> requested = new CopyOnWriteArrayList<>();

    private final Map<Integer, CompletableFuture<JsonNode>> answers = new ConcurrentHashMap<>();
    private final Process process;
    private WebSocket socket;
    private String tab;

    Chromium(Path profile) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                System.getenv().getOrDefault("CHROMIUM", "chromium"),
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--remote-debugging-port=0",
                "--user-data-dir=" + profile,
                "about:blank"));
        if (System.getProperty("user.name").equals("root")) {
            command.add("--no-sandbox");
        }
        process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
    }

    /** Apart from the constructor, so that the process is ended even if this fails. */
    void attach(Path profile) throws IOException {
        Path portFile = profile.resolve("DevToolsActivePort");
        Scenario.eventually(() -> Assertions.assertThat(portFile).content().contains("/devtools/"));
        List<String> place = Files.readAllLines(portFile);
        socket = HttpClient.newHttpClient()
                .newWebSocketBuilder()
                .buildAsync(URI.create("ws://127.0.0.1:" + place.get(0) + place.get(1)), new Listener())
                .join();
        JsonNode target =
                call("Target.createTarget", Map.of("url", "about:blank")).get("targetId");
        tab = call("Target.attachToTarget", Map.of("targetId", target, "flatten", true))
                .get("sessionId")
                .asText();
        List.of("Log", "Runtime", "Network").forEach(domain -> call(domain + ".enable", Map.of()));
    }

    JsonNode call(String method, Map<String, ?> parameters) {
        int id = answers.size() + 1;
        var answer = new CompletableFuture<JsonNode>();
        answers.put(id, answer);
        var message =
                JSON.createObjectNode().put("id", id).put("method", method).putPOJO("params", parameters);
        socket.sendText((tab == null ? message : message.put("sessionId", tab)).toString(), true)
                .join();
        JsonNode reply = answer.orTimeout(60, TimeUnit.SECONDS).join();
        Assertions.assertThat(reply.has("result")).as("%s", reply).isTrue();
        return reply.get("result");
    }

    String evaluate(String script) {
        JsonNode result =
                call("Runtime.evaluate", Map.of("expression", script, "userGesture", true, "awaitPromise", true));
        Assertions.assertThat(result.has("exceptionDetails")).as("%s", result).isFalse();
        return result.at("/result/value").asText();
    }

    void open(URI page) {
        call("Page.navigate", Map.of("url", page.toString()));
        awaitPage(page);
    }

    void awaitPage(URI page) {
        Scenario.eventually(() -> Assertions.assertThat(evaluate("location + ' ' + document.readyState"))
                .isEqualTo(page + " complete"));
    }

    @Override
    public void close() {
        List<ProcessHandle> children = process.descendants().toList();
        process.destroy();
        process.onExit().join();
        children.forEach(ProcessHandle::destroyForcibly);
    }

    private final class Listener implements WebSocket.Listener {
        private final StringBuilder text = new StringBuilder();

        @Override
        public CompletionStage<?> onText(WebSocket from, CharSequence part, boolean last) {
            text.append(part);
            if (last) {
                try {
                    receive(JSON.readTree(text.toString()));
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
                text.setLength(0);
            }
            return WebSocket.Listener.super.onText(from, part, last);
        }

        private void receive(JsonNode message) {
            switch (message.path("method").asText()) {
                case "" -> answers.get(message.get("id").asInt()).complete(message);
                case "Log.entryAdded", "Runtime.exceptionThrown" ->
                    complaints.add(message.get("params").toString());
                case "Network.requestWillBeSent" ->
                    requested.add(message.at("/params/request/url").asText());
                default -> {}
            }
        }
    }
}
