package dev.tidemark.job;

import dev.tidemark.config.Key;
import dev.tidemark.config.Section;
import dev.tidemark.config.Shape;
import java.util.List;

/** Where a daemon offers JMX to other machines and accounts, and the credentials without which it does not. */
public record JmxSettings(String host, int port, String user, String password) {
    private static final Key<String> HOST =
            new Key<>("host", Shape.TEXT, "The name or address that clients reach it at. Default: 127.0.0.1.");
    private static final Key<Integer> PORT = new Key<>("port", Shape.between(1, 65_535), "The port to listen on.");
    private static final Key<String> USER = new Key<>("user", Shape.TEXT, "JMX opens no port without credentials.");
    private static final Key<String> PASSWORD =
            new Key<>("password", Shape.TEXT, "Whoever has it can do all that the daemon's account can.");

    static final Key<Section> KEY = new Key<>(
            "jmx",
            Shape.section(List.of(HOST, PORT, USER, PASSWORD)),
            "Opens JMX on a port. Without this, only the daemon's own account on its own machine can attach.");

    static JmxSettings read(Section section) {
        if (section.require(PASSWORD).isBlank()) {
            throw section.fault(PASSWORD, "the password is empty.");
        }
        return new JmxSettings(
                section.get(HOST, "127.0.0.1"),
                section.require(PORT),
                section.require(USER),
                section.require(PASSWORD));
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }
}
