package dev.tidemark.daemon;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Whether a daemon's own work is getting done. A run that fails is no fault of the daemon's. */
final class Health {
    /** A sweep comes twice a second. None for this long means that it hangs. */
    private static final Duration SILENCE = Duration.ofSeconds(15);

    /** Longer than any route waits before it tries again, so a fault that has not come back by then has passed. */
    private static final Duration CALM = Duration.ofMillis(1500);

    private static final Duration REMINDER = Duration.ofMinutes(1);

    private final Consumer<String> log;
    private final Map<String, Long> loggedAt = new HashMap<>();
    private Optional<String> trouble = Optional.of("the daemon is starting.");
    private long sweptAt = System.nanoTime();
    private long stumbledAt = sweptAt - CALM.toNanos();

    Health(Consumer<String> log) {
        this.log = log;
    }

    synchronized Optional<String> trouble() {
        return trouble.isEmpty() && passed(SILENCE, sweptAt)
                ? Optional.of("the daemon has not looked at its schedules for " + SILENCE.toSeconds() + " seconds.")
                : trouble;
    }

    synchronized void swept() {
        sweptAt = System.nanoTime();
        if (passed(CALM, stumbledAt)) {
            if (!loggedAt.isEmpty()) {
                log.accept("The daemon is working again.");
            }
            loggedAt.clear();
            trouble = Optional.empty();
        }
    }

    /** A fault that lasts is logged once a minute. */
    synchronized void stumbled(String fault) {
        trouble = Optional.of(fault);
        stumbledAt = System.nanoTime();
        loggedAt.values().removeIf(at -> passed(REMINDER, at));
        if (loggedAt.putIfAbsent(fault, stumbledAt) == null) {
            log.accept(fault + " The daemon keeps trying.");
        }
    }

    private static boolean passed(Duration span, long since) {
        return System.nanoTime() - since >= span.toNanos();
    }
}
