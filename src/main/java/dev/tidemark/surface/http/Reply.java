package dev.tidemark.surface.http;

import java.util.Map;

/** An answer to a request. Its body is sent as UTF-8. */
record Reply(int status, String type, String body, Map<String, String> headers) {
    Reply(int status, String type, String body) {
        this(status, type, body, Map.of());
    }

    static Reply text(int status, String sentence) {
        return new Reply(status, "text/plain", sentence + "\n");
    }

    Reply with(String header, String value) {
        return new Reply(status, type, body, Map.of(header, value));
    }
}
