package dev.tidemark.notify;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.tidemark.control.Events;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.Base64;
import java.util.Set;

/** Posts each event as JSON: the columns of {@code tidemark.events}, and the fields that Slack reads. */
final class Webhook implements Channel {
    /** Answers about the body, where all others are about the receiver. */
    private static final Set<Integer> REFUSALS = Set.of(400, 413, 422);

    private final Url url;

    Webhook(Url url) {
        this.url = url;
    }

    /** Apart, so that only a process that sends pays for it. It follows no redirect. */
    private static final class Shared {
        static final HttpClient CLIENT = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .connectTimeout(PATIENCE)
                .build();
    }

    @Override
    public String kind() {
        return "webhook";
    }

    @Override
    public String identity() {
        return url.withoutLogin();
    }

    @Override
    public void send(Events.Logged event, ZoneId zone) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url.withoutLogin()))
                .timeout(PATIENCE)
                .header("Content-Type", "application/json; charset=utf-8")
                .header("User-Agent", "Tidemark")
                .POST(HttpRequest.BodyPublishers.ofString(body(event)));
        if (!url.user().isEmpty()) {
            byte[] login = (url.user() + ":" + url.password()).getBytes(StandardCharsets.UTF_8);
            request.header("Authorization", "Basic " + Base64.getEncoder().encodeToString(login));
        }
        int status = post(request.build());
        if (status / 100 != 2) {
            String advice = status / 100 == 3 ? ", a redirect. Write the address that it leads to" : "";
            throw new Undelivered("it answered " + status + advice, REFUSALS.contains(status));
        }
    }

    /** The answer's body is left unread: it may never end, and may quote the address. */
    private static int post(HttpRequest request) {
        try {
            HttpResponse<InputStream> answer = Shared.CLIENT.send(request, HttpResponse.BodyHandlers.ofInputStream());
            answer.body().close();
            return answer.statusCode();
        } catch (IOException e) {
            throw Undelivered.unreachable(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Undelivered("Tidemark stopped before it answered", false);
        }
    }

    private static String body(Events.Logged event) {
        return JsonNodeFactory.instance
                .objectNode()
                .put("text", Wording.chat(event))
                .put("mrkdwn", false)
                .put("unfurl_links", false)
                .put("unfurl_media", false)
                .put("id", event.id())
                .put("at", event.at().toString())
                .put("name", event.name())
                .put("level", event.level())
                .put("job", event.job())
                .put("load", event.load())
                .put("message", event.message())
                .putRawValue("detail", new RawValue(event.detail()))
                .toString();
    }
}
