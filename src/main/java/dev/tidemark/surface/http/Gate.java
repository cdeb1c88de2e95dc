package dev.tidemark.surface.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import dev.tidemark.job.HttpSettings;
import java.security.MessageDigest;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.codec.binary.Base64;

/** Decides who may ask: whoever brings the token, or without one, only this machine under one of its own names. */
final class Gate {
    private final Optional<String> token;

    Gate(Optional<String> token) {
        this.token = token;
    }

    Optional<Reply> refusal(Headers request) {
        if (token.isPresent()) {
            return MessageDigest.isEqual(
                            offered(request).getBytes(UTF_8), token.get().getBytes(UTF_8))
                    ? Optional.empty()
                    : Optional.of(
                            Reply.text(401, "This needs the token: as a bearer token, or as the password of any user.")
                                    .with("WWW-Authenticate", "Basic realm=\"Tidemark\""));
        }
        // A web site can point a name of its own at 127.0.0.1, and a browser would then let it read the page.
        String host = Objects.requireNonNullElse(request.getFirst("Host"), "localhost");
        return HttpSettings.isLoopback(host.replaceFirst(":\\d+$", ""))
                ? Optional.empty()
                : Optional.of(Reply.text(403, "Without a token, this answers only as localhost or 127.0.0.1."));
    }

    private static String offered(Headers request) {
        String[] words = Objects.requireNonNullElse(request.getFirst("Authorization"), "")
                .split(" +", 2);
        if (words.length < 2) {
            return "";
        }
        return switch (words[0].toLowerCase(Locale.ROOT)) {
            case "bearer" -> words[1];
            case "basic" -> {
                String login = new String(Base64.decodeBase64(words[1]), UTF_8);
                yield login.substring(login.indexOf(':') + 1);
            }
            default -> "";
        };
    }
}
