package dev.tidemark.job;

import dev.tidemark.config.Config;
import dev.tidemark.config.Key;
import dev.tidemark.config.Section;
import dev.tidemark.config.Shape;
import dev.tidemark.config.Value;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** The top-level keys that only a daemon acts on. Every command checks them. */
public record DaemonSettings(Optional<Path> triggers, int maxRuns, Duration keepHistory, Optional<JmxSettings> jmx) {
    static final Key<Value> TRIGGERS = new Key<>(
            "triggers",
            Shape.located(Shape.TEXT),
            "A folder in which the file `<job or load>.run` has a daemon run it.");
    static final Key<Integer> MAX_RUNS =
            new Key<>("max_runs", Shape.between(1, 100), "How many runs one daemon works on at a time. Default: 8.");
    static final Key<Duration> KEEP_HISTORY =
            new Key<>("keep_history", Shape.DURATION, "How long a daemon keeps runs and events. Default: 90d.");

    static DaemonSettings read(Config config) {
        Section top = config.top();
        Duration keep = top.get(KEEP_HISTORY, Duration.ofDays(90));
        if (keep.isZero()) {
            throw top.fault(KEEP_HISTORY, "this would keep nothing. To keep everything, write 99999d.");
        }
        return new DaemonSettings(
                top.find(TRIGGERS).map(config::path),
                top.get(MAX_RUNS, 8),
                keep,
                top.find(JmxSettings.KEY).map(JmxSettings::read));
    }
}
