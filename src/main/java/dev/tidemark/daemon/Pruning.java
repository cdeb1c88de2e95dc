package dev.tidemark.daemon;

import dev.tidemark.control.History;
import java.time.Duration;
import java.time.Instant;

/** Applies {@code keep_history} once a minute, in portions. */
public final class Pruning {
    private static final Duration INTERVAL = Duration.ofMinutes(1);

    private final Daemon daemon;
    private Instant prunedBefore = Instant.EPOCH;

    public Pruning(Daemon daemon) {
        this.daemon = daemon;
    }

    public void prune() {
        Instant before = daemon.now().minus(daemon.setup().daemon().keepHistory());
        if (Duration.between(prunedBefore, before).abs().compareTo(INTERVAL) >= 0
                && !daemon.pool().ask(warehouse -> new History(warehouse).prune(before))) {
            prunedBefore = before;
        }
    }
}
