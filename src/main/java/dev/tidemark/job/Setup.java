package dev.tidemark.job;

import dev.tidemark.Console;
import dev.tidemark.Misuse;
import dev.tidemark.Words;
import dev.tidemark.config.Config;
import dev.tidemark.config.ConfigFault;
import dev.tidemark.config.Key;
import dev.tidemark.config.Shape;
import dev.tidemark.config.Value;
import dev.tidemark.config.YamlFile;
import dev.tidemark.control.ControlSchema;
import dev.tidemark.control.Declarations;
import dev.tidemark.control.Declarations.Declaration;
import dev.tidemark.database.Databases;
import dev.tidemark.database.Session;
import dev.tidemark.load.Definition;
import dev.tidemark.load.Kind;
import dev.tidemark.load.Load;
import dev.tidemark.notify.Outbox;
import dev.tidemark.notify.Receiver;
import dev.tidemark.notify.Receivers;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A whole configuration, read and found valid, with the clock and the console that its runs use. */
public record Setup(
        Config config,
        Databases databases,
        Map<String, Kind> kinds,
        Map<String, Load> loads,
        Map<String, Job> jobs,
        DaemonSettings daemon,
        List<Receiver> receivers,
        Clock clock,
        Console console)
        implements AutoCloseable {

    public static final Key<Value> ROUTES = new Key<>(
            "routes", Shape.located(Shape.TEXT), "A folder of your own Camel routes in YAML, for `route` steps.");
    public static final Key<Value> LOADS = new Key<>("loads", Shape.anyOf(), "The loads, by name.");
    public static final Key<Value> JOBS =
            new Key<>("jobs", Shape.located(Shape.mapOf(Shape.section(Job.KEYS))), "The jobs, by name.");

    /** The top level of the file. */
    public static final List<Key<?>> KEYS = List.of(
            Config.HOME,
            Config.ZONE,
            Databases.WAREHOUSE,
            Databases.SOURCES,
            Config.PROPERTIES,
            LOADS,
            JOBS,
            ROUTES,
            DaemonSettings.TRIGGERS,
            DaemonSettings.MAX_RUNS,
            DaemonSettings.KEEP_HISTORY,
            JmxSettings.KEY,
            HttpSettings.HTTP,
            Receivers.NOTIFY);

    /** Touches no database. */
    public static Setup read(YamlFile file, Parts parts, Clock clock, Console console) {
        var faults = new ConfigFault.Collector();
        Optional<Setup> setup = readPast(faults, file, parts, clock, console);
        faults.throwAny();
        return setup.orElseThrow();
    }

    /** Collects every fault, and gives as much of the configuration as can be read without them: to check, not to run. */
    public static Optional<Setup> readPast(
            ConfigFault.Collector faults, YamlFile file, Parts parts, Clock clock, Console console) {
        return faults.read(() -> {
            Config config = Config.read(file, KEYS, faults);
            var databases = new Databases(config, parts.dialects(), faults);
            Map<String, Load> loads = new LoadReader(config, databases, parts.kinds(), faults).read();
            Map<String, Job> jobs = new JobReader(config, loads, faults).read();
            List<Receiver> receivers = faults.read(() -> Receivers.read(
                            config,
                            config.named(JOBS).keySet(),
                            config.named(LOADS).keySet()))
                    .orElse(List.of());
            return new Setup(
                    config,
                    databases,
                    parts.kinds().stream().collect(Collectors.toMap(Kind::name, kind -> kind)),
                    loads,
                    jobs,
                    DaemonSettings.read(config, faults),
                    receivers,
                    clock,
                    console);
        });
    }

    /** All the keys of a load of that kind. */
    public static List<Key<?>> keysOf(Kind kind) {
        return Stream.concat(Definition.KEYS.stream(), kind.keys().stream()).toList();
    }

    public Load load(String name) {
        return Optional.ofNullable(loads.get(name))
                .orElseThrow(() -> new Misuse(Words.unknown("load", name, loads.keySet())));
    }

    /** The load of that name, which a command needs to be of one kind: {@code what} says which, as in "a snapshot load". */
    public <L> L load(String name, Class<L> type, String what) {
        Load load = load(name);
        if (!type.isInstance(load)) {
            throw new Misuse(
                    name + " is a " + load.definition().kind() + " load, and this needs " + what + "." + again(load));
        }
        return type.cast(load);
    }

    /** Says which command loads rows of that kind again, for someone who typed another kind's. */
    String again(Load load) {
        return " To load its rows again: tidemark "
                + Objects.requireNonNull(kinds.get(load.definition().kind())).again(load.name());
    }

    public Job job(String name) {
        Load load = loads.get(name);
        if (load != null) {
            String running = jobsOf(load).stream().map(Job::name).collect(Collectors.joining(", "));
            throw new Misuse(name + " is a load, and this needs a job. "
                    + (running.isEmpty() ? "No job runs it." : "It is a step of " + running + "."));
        }
        return Optional.ofNullable(jobs.get(name))
                .orElseThrow(() -> new Misuse(Words.unknown("job", name, jobs.keySet())));
    }

    /** The jobs that have the load as a step. */
    public List<Job> jobsOf(Load load) {
        return jobs.values().stream().filter(job -> job.loads().contains(load)).toList();
    }

    /** The name, and after it those of the jobs that {@code then} strings to it. */
    public List<String> chain(String name) {
        return Stream.iterate(
                        name,
                        Objects::nonNull,
                        earlier -> Optional.ofNullable(jobs.get(earlier))
                                .flatMap(Job::then)
                                .orElse(null))
                .toList();
    }

    /** Whether a job or a load has that name. */
    public boolean has(String name) {
        return jobs.containsKey(name) || loads.containsKey(name);
    }

    /** The loads that a job runs, or the one load of that name. */
    public List<Load> loadsOf(String name) {
        if (!has(name)) {
            throw new Misuse(Words.unknown(
                    "job or load",
                    name,
                    Stream.concat(jobs.keySet().stream(), loads.keySet().stream())
                            .toList()));
        }
        return jobs.containsKey(name) ? job(name).loads() : List.of(load(name));
    }

    /** Connects to the warehouse, with its control schema up to date and told of this configuration. */
    public Session open() {
        Session warehouse = databases.warehouse().connect();
        try {
            ControlSchema.migrate(warehouse);
            Declarations.publish(warehouse, config.file().toString(), declarations());
            new Outbox(warehouse).subscribe(config, receivers);
            return warehouse;
        } catch (RuntimeException e) {
            warehouse.close();
            throw e;
        }
    }

    public List<Declaration> declarations() {
        List<Declaration> declared = new ArrayList<>();
        jobs.values()
                .forEach(job -> declared.add(Declaration.job(
                        job.name(), job.loads("window").stream().map(Load::name).toList())));
        config.properties().keySet().forEach(name -> declared.add(Declaration.setting(name, ".*", "any text")));
        loads.values()
                .forEach(load -> load.tunables()
                        .forEach(tunable -> declared.add(Declaration.setting(
                                load.name() + "." + tunable.name(), tunable.pattern(), tunable.example()))));
        return declared;
    }

    @Override
    public void close() {
        databases.close();
    }
}
