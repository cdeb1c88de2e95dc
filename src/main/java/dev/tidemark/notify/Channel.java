package dev.tidemark.notify;

import dev.tidemark.control.Events;
import java.time.Duration;
import java.time.ZoneId;

/** A way to reach one receiver. Its address is a secret, so no message or {@code toString} may quote it. */
interface Channel {
    /** How long a receiver may take to connect, and to answer. */
    Duration PATIENCE = Duration.ofSeconds(10);

    /** {@code webhook} or {@code mail}. */
    String kind();

    /** What makes two channels the same. It has no password, which could be guessed from a stored fingerprint. */
    String identity();

    /** Returns once the receiver has accepted the event, and else throws {@link Undelivered}. */
    void send(Events.Logged event, ZoneId zone);
}
