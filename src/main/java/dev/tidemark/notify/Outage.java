package dev.tidemark.notify;

import dev.tidemark.Console;
import dev.tidemark.Failure;
import dev.tidemark.config.Times;
import dev.tidemark.control.Event;
import dev.tidemark.control.Events;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A time in which the warehouse cannot be reached. Every run fails then, and none can log that it did, so whoever wants
 * {@code run.failed} is told directly, once. This is the one alert that lives in memory.
 */
public final class Outage {
    private static final Duration BETWEEN_TRIES = Duration.ofMinutes(1);

    private final Instant since;
    private final Map<String, Instant> nextTry = new ConcurrentHashMap<>();

    public Outage(Instant since) {
        this.since = since;
    }

    public boolean hasLasted(Duration span, Instant now) {
        return !since.plus(span).isAfter(now);
    }

    /** Those that are to be told now. Each counts as being tried from here on. */
    public List<Receiver> takeDue(List<Receiver> receivers, Instant now) {
        List<Receiver> due = receivers.stream()
                .filter(one ->
                        one.filters.stream().anyMatch(filter -> filter.events().contains(Event.RUN_FAILED.label())))
                .filter(one -> !nextTry.getOrDefault(one.channel.identity(), Instant.MIN)
                        .isAfter(now))
                .toList();
        due.forEach(one -> nextTry.put(one.channel.identity(), Instant.MAX));
        return due;
    }

    public void tell(Receiver receiver, Failure why, Instant now, ZoneId zone, Console console) {
        String message = "since " + Times.clock(since, zone) + ", no load can run: " + why.getMessage();
        try {
            receiver.channel.send(
                    new Events.Logged(0, now, "warehouse.unreachable", "error", null, null, message, "{}"), zone);
        } catch (Undelivered undelivered) {
            nextTry.put(receiver.channel.identity(), now.plus(BETWEEN_TRIES));
            console.line(receiver + " was not told of the lost warehouse: " + undelivered.getMessage() + ".");
        }
    }
}
