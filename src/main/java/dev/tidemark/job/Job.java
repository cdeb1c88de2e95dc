package dev.tidemark.job;

import dev.tidemark.config.Config;
import dev.tidemark.config.Key;
import dev.tidemark.config.Section;
import dev.tidemark.config.Shape;
import dev.tidemark.config.Value;
import dev.tidemark.load.Load;
import dev.tidemark.load.Task;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Steps in order, with a schedule. */
public record Job(
        String name,
        List<Step> steps,
        Schedule schedule,
        boolean watch,
        int retries,
        Duration timeout,
        Optional<String> then,
        Optional<String> agent) {

    static final Duration DEFAULT_TIMEOUT = Duration.ofHours(6);

    private static final Key<List<Value>> STEPS = new Key<>(
            "steps", Shape.listOf(StepReader.SHAPE), "The steps, in order: each a load's name, or a mapping.");
    private static final Key<List<CronLine>> SCHEDULE = new Key<>(
            "schedule",
            Shape.listOf(Shape.parsed(CronLine::parse)),
            "When the daemon runs it: Unix or Quartz cron, or a list of them.");
    private static final Key<Boolean> WATCH = new Key<>(
            "watch", Shape.FLAG, "Also runs the job when a file lands in the folder of one of its file loads.");
    private static final Key<Integer> RETRIES = new Key<>(
            "retries",
            Shape.between(0, 20),
            "How often a step is tried again after a fault that passes, such as a lost connection. Default: 2.");
    private static final Key<Duration> TIMEOUT =
            new Key<>("timeout", Shape.DURATION, "How long a run may take. Default: 6h.");
    static final Key<Value> THEN =
            new Key<>("then", Shape.located(Shape.TEXT), "A job to run after this one succeeds, with the same date.");
    private static final Key<String> AGENT =
            new Key<>("agent", Shape.TEXT, "Only daemons started with this `--agent` run the job.");
    public static final List<Key<?>> KEYS = List.of(STEPS, SCHEDULE, WATCH, RETRIES, TIMEOUT, THEN, AGENT);

    static Job read(String name, Section section, Config config, Map<String, Load> loads, Collection<String> jobs) {
        var reader = new StepReader(config, loads);
        List<Step> steps = reader.readAll(section.require(STEPS), false);
        if (steps.isEmpty()) {
            throw section.fault(STEPS, "a job needs at least one step.");
        }
        if (section.get(TIMEOUT, DEFAULT_TIMEOUT).isZero()) {
            throw section.fault(TIMEOUT, "a timeout must be longer than nothing.");
        }
        var job = new Job(
                name,
                steps,
                new Schedule(section.get(SCHEDULE, List.of()), config.zone()),
                section.get(WATCH, false),
                section.get(RETRIES, 2),
                section.get(TIMEOUT, DEFAULT_TIMEOUT),
                section.find(THEN).map(next -> next.among("job", jobs)),
                section.find(AGENT));
        if (job.watch() && job.loads("file").isEmpty()) {
            throw section.fault(WATCH, "the job has no file load, so there is no folder to watch.");
        }
        return job;
    }

    /** The loads that it runs, each once. */
    public List<Load> loads() {
        return steps.stream()
                .flatMap(Step::work)
                .filter(work -> work.task().verb().equals(Task.RUN))
                .flatMap(work -> work.loads().stream())
                .distinct()
                .toList();
    }

    public List<Load> loads(String kind) {
        return loads().stream()
                .filter(load -> load.definition().kind().equals(kind))
                .toList();
    }
}
