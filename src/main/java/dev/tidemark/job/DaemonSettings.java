package dev.tidemark.job;

import static java.util.function.Function.identity;

import dev.tidemark.config.Config;
import dev.tidemark.config.ConfigFault;
import dev.tidemark.config.Key;
import dev.tidemark.config.Section;
import dev.tidemark.config.Shape;
import dev.tidemark.config.Value;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** The top-level keys that only a daemon acts on. Every command checks them. */
public record DaemonSettings(
        Optional<Path> triggers,
        int maxRuns,
        Duration keepHistory,
        Optional<HttpSettings> http,
        Optional<JmxSettings> jmx) {
    static final Key<Value> TRIGGERS = new Key<>(
            "triggers",
            Shape.located(Shape.TEXT),
            "A folder in which the file `<job or load>.run` has a daemon run it.");
    static final Key<Integer> MAX_RUNS =
            new Key<>("max_runs", Shape.between(1, 100), "How many runs one daemon works on at a time. Default: 8.");
    static final Key<Duration> KEEP_HISTORY =
            new Key<>("keep_history", Shape.DURATION, "How long a daemon keeps runs and events. Default: 90d.");

    /** A key with a fault counts as left out, so that it hides no other fault from {@code check}. */
    static DaemonSettings read(Config config, ConfigFault.Collector faults) {
        Section top = config.top();
        return new DaemonSettings(
                top.find(TRIGGERS).flatMap(folder -> faults.read(() -> config.path(folder))),
                faults.read(() -> top.find(MAX_RUNS)).flatMap(identity()).orElse(8),
                faults.read(() -> keepHistory(top)).flatMap(identity()).orElse(Duration.ofDays(90)),
                faults.read(() -> HttpSettings.read(config)).flatMap(identity()),
                faults.read(() -> top.find(JmxSettings.KEY).map(JmxSettings::read))
                        .flatMap(identity()));
    }

    private static Optional<Duration> keepHistory(Section top) {
        Optional<Duration> keep = top.find(KEEP_HISTORY);
        if (keep.filter(Duration::isZero).isPresent()) {
            throw top.fault(KEEP_HISTORY, "this would keep nothing. To keep everything, write 99999d.");
        }
        return keep;
    }
}
