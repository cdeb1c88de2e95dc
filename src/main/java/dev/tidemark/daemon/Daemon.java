package dev.tidemark.daemon;

import dev.tidemark.Misuse;
import dev.tidemark.control.RunQueue;
import dev.tidemark.database.Databases;
import dev.tidemark.job.Faults;
import dev.tidemark.job.Job;
import dev.tidemark.job.Setup;
import dev.tidemark.load.Load;
import dev.tidemark.load.LoadStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the parts of a daemon and its services share: the configuration in force, and whether all is well. */
public final class Daemon implements AutoCloseable {
    private final Optional<String> agent;
    private final Pool pool = new Pool(this::setup);
    private final Health health = new Health(this::log);
    private final Glances glances = new Glances(this);

    /** Of every configuration so far: a run or a request may still be using the private server through an old one. */
    private final List<Databases> databases = new ArrayList<>();

    private volatile Setup setup;

    public Daemon(Setup setup, Optional<String> agent) {
        this.setup = setup;
        this.agent = agent;
        databases.add(setup.databases());
    }

    /** The configuration in force. Ask for each piece of work, since an edit replaces it, and never close it. */
    public Setup setup() {
        return setup;
    }

    public Optional<String> agent() {
        return agent;
    }

    /** Connections to the warehouse for short statements. */
    public Pool pool() {
        return pool;
    }

    public Instant now() {
        return setup.clock().instant();
    }

    public void log(String line) {
        setup.console().line(line);
    }

    /** Why the daemon cannot do its work just now; nothing when it is healthy. It answers at once. */
    public Optional<String> trouble() {
        return health.trouble();
    }

    /** Where a load stands, or that this is unknown if finding out takes long. */
    public LoadStatus status(Load load) {
        return glances.at(load);
    }

    /** Queues a run or a reload for whichever daemon is free. A {@link Misuse} says why there can be none. */
    public void queue(RunQueue.Order order, String trigger, @Nullable String file) {
        Turn.request(setup, order);
        pool.use(warehouse -> new RunQueue(warehouse).add(order, trigger, file, now()));
    }

    /** Whether this daemon may run the job or load of that name. */
    public boolean serves(String name) {
        Setup current = setup;
        Job job = current.jobs().get(name);
        return job == null
                ? current.loads().containsKey(name)
                : job.agent().isEmpty() || job.agent().equals(agent);
    }

    synchronized void adopt(Setup edited) {
        databases.add(edited.databases());
        setup = edited;
    }

    /** Notes that a sweep went through. */
    public void swept() {
        health.swept();
    }

    /** Notes a fault in the daemon's own work, which will be tried again. */
    public void stumbled(Throwable thrown) {
        health.stumbled(String.valueOf(Faults.of(thrown).getMessage()));
    }

    @Override
    public synchronized void close() {
        pool.close();
        databases.forEach(Databases::close);
    }
}
