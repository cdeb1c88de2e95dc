package dev.tidemark.job;

import dev.tidemark.config.Config;
import dev.tidemark.config.ConfigFault;
import dev.tidemark.config.Key;
import dev.tidemark.config.Section;
import dev.tidemark.config.Shape;
import dev.tidemark.config.Value;
import dev.tidemark.database.SqlText;
import dev.tidemark.load.Load;
import dev.tidemark.load.Piece;
import dev.tidemark.load.Task;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads the steps of one job. */
final class StepReader {
    private static final Shape<Value> NAME = Shape.located(Shape.TEXT);
    private static final Key<Value> LOAD = new Key<>("load", NAME, "A load to run.");
    private static final Key<Value> MOVE_BATCH =
            new Key<>("move_batch", NAME, "A net-change load whose next backfill batch joins its queue.");
    private static final Key<Value> VERIFY = new Key<>("verify", NAME, "A load to compare with its source.");
    private static final Key<Value> SQL = new Key<>("sql", Shape.SQL, "A statement to run in the warehouse.");
    private static final Key<Value> ROUTE =
            new Key<>("route", NAME, "A Camel route of your own, as `direct:name`, in the folder that `routes` names.");
    private static final Key<Integer> MAX =
            new Key<>("max", Shape.POSITIVE, "How many steps of `parallel` run at a time. Default: 4.");
    private static final Key<Boolean> ALWAYS = new Key<>("always", Shape.FLAG, "Runs the step even after a failure.");
    private static final Key<Value> PARALLEL = new Key<>(
            "parallel",
            Shape.located(Shape.listOf(
                    Shape.anyOf(Shape.TEXT, Shape.section(List.of(LOAD, MOVE_BATCH, VERIFY, SQL, ROUTE, ALWAYS))))),
            "Steps to run side by side. One failure does not stop the others.");
    private static final List<Key<?>> ACTIONS = List.of(LOAD, MOVE_BATCH, VERIFY, SQL, PARALLEL, ROUTE);
    static final List<Key<?>> KEYS = List.of(LOAD, MOVE_BATCH, VERIFY, SQL, PARALLEL, ROUTE, MAX, ALWAYS);
    static final Shape<Value> SHAPE = Shape.anyOf(Shape.TEXT, Shape.section(KEYS));

    private static final int DEFAULT_MAX = 4;
    private static final int LONGEST_NAME = 48;

    private final Config config;
    private final Map<String, Load> loads;
    private final Set<String> declared;
    private final Map<String, Integer> timesNamed = new HashMap<>();

    StepReader(Config config, Map<String, Load> loads) {
        this.config = config;
        this.loads = loads;
        this.declared = config.top()
                .value(Setup.LOADS)
                .map(all -> all.entries().keySet())
                .orElse(Set.of());
    }

    List<Step> readAll(List<Value> values, boolean insideParallel) {
        var faults = new ConfigFault.Collector();
        List<Step> steps = values.stream()
                .flatMap(value -> faults.read(() -> read(value, insideParallel)).stream())
                .toList();
        faults.throwAny();
        return steps;
    }

    private Step read(Value value, boolean insideParallel) {
        if (!value.isMapping()) {
            return named(value.text(), false, work(value, Task.run(load(value))));
        }
        Section section = value.section(KEYS);
        if (ACTIONS.stream().filter(section::has).count() != 1) {
            throw value.fault("a step has exactly one of load, move_batch, verify, sql, parallel and route.");
        }
        if (section.has(MAX) && !section.has(PARALLEL)) {
            throw section.fault(MAX, "'max' goes with 'parallel'.");
        }
        boolean always = section.get(ALWAYS, false);
        if (section.has(LOAD)) {
            Value name = section.require(LOAD);
            return named(name.text(), always, work(name, Task.run(load(name))));
        }
        if (section.has(VERIFY)) {
            Value name = section.require(VERIFY);
            return named("verify " + name.text(), always, work(name, Task.verify(false)));
        }
        if (section.has(MOVE_BATCH)) {
            Value name = section.require(MOVE_BATCH);
            if (!load(name).definition().kind().equals("net-change")) {
                throw name.fault("only a net-change load has batches to move.");
            }
            return named("move_batch " + name.text(), always, work(name, moveBatch()));
        }
        if (section.has(SQL)) {
            SqlText sql = SqlText.read(section.require(SQL), config.properties().keySet());
            // As typed, without the environment's values, which may be secrets.
            String words = "sql " + section.require(SQL).typed().strip().replaceAll("\\s+", " ");
            String name = words.length() > LONGEST_NAME ? words.substring(0, LONGEST_NAME) + "..." : words;
            return named(name, always, new Step.Sql(sql));
        }
        if (section.has(ROUTE)) {
            String uri = section.require(ROUTE).text();
            if (!uri.matches("direct:[\\w.-]+") || !config.top().has(Setup.ROUTES)) {
                throw section.fault(ROUTE, "write direct:name, and name the route's folder in the top-level 'routes'.");
            }
            return named(uri, always, new Step.UserRoute(uri));
        }
        if (insideParallel) {
            throw section.fault(PARALLEL, "'parallel' cannot stand inside 'parallel'. List the steps in one.");
        }
        List<Step> steps = readAll(section.require(PARALLEL).items(), true);
        return named("parallel", always, new Step.Parallel(steps, section.get(MAX, DEFAULT_MAX)));
    }

    /** Its route does the moving; the piece only gives {@code plan} something to say. */
    private static Task moveBatch() {
        return new Task(
                "move_batch",
                "move-batch",
                run -> List.of(
                        Piece.bookkeeping("move the next backfill batch into the queue, if one is due", () -> {})));
    }

    private Load load(Value name) {
        return Optional.ofNullable(loads.get(name.among("load", declared))).orElseThrow(ConfigFault::consequence);
    }

    private Step.Work work(Value name, Task task) {
        return new Step.Work(List.of(load(name)), task);
    }

    private Step named(String name, boolean always, Step.Action action) {
        int times = timesNamed.merge(name, 1, Integer::sum);
        return new Step(times == 1 ? name : name + " #" + times, always, action);
    }
}
