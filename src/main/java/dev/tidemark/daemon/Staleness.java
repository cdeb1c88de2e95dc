package dev.tidemark.daemon;

import dev.tidemark.Words;
import dev.tidemark.config.Times;
import dev.tidemark.control.Event;
import dev.tidemark.control.Events;
import dev.tidemark.control.Lapses;
import dev.tidemark.database.Session;
import dev.tidemark.job.Setup;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;

/** Logs {@code load.stale} when a load passes its {@code fresh_within}: once, until it has had a good run again. */
public record Staleness(Daemon daemon) {
    public void check() {
        Setup setup = daemon.setup();
        Map<String, Duration> limits = new LinkedHashMap<>();
        setup.loads()
                .forEach((name, load) -> load.definition().freshWithin().ifPresent(limit -> limits.put(name, limit)));
        if (limits.isEmpty()) {
            return;
        }
        Instant now = daemon.now();
        daemon.pool().use(warehouse -> {
            var lapses = new Lapses(warehouse);
            Map<String, Lapses.Lapse> known = lapses.read();
            limits.forEach((load, limit) -> {
                Lapses.Lapse lapse = known.get(load);
                if (lapse == null) {
                    lapses.expect(load, now);
                } else if (!lapse.logged() && lapse.exceeds(limit, now)) {
                    warehouse.transaction(() -> log(warehouse, lapse, limit, setup));
                }
            });
        });
    }

    private void log(Session warehouse, Lapses.Lapse lapse, Duration limit, Setup setup) {
        if (!new Lapses(warehouse).markLogged(lapse)) {
            return;
        }
        String since = Times.clock(lapse.since(), setup.config().zone());
        String message = lapse.load() + " is stale: "
                + (lapse.everSucceeded()
                        ? "its last good run ended at "
                        : "it has had no good run since a daemon read it at ")
                + since + ", and it should have one every " + Words.span(limit) + ". To see why: tidemark status "
                + lapse.load();
        new Events(warehouse)
                .log(
                        Event.LOAD_STALE,
                        daemon.now(),
                        null,
                        lapse.load(),
                        message,
                        Map.of("since", lapse.since(), "fresh_within_seconds", limit.toSeconds()));
        daemon.log(message);
    }
}
