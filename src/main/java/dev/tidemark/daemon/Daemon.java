package dev.tidemark.daemon;

import dev.tidemark.database.Databases;
import dev.tidemark.job.Faults;
import dev.tidemark.job.Job;
import dev.tidemark.job.Setup;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What the parts of a daemon and its services share: the configuration in force, and whether all is well. */
public final class Daemon implements AutoCloseable {
    /** A sweep comes twice a second. None for this long means that it hangs. */
    private static final Duration SILENCE = Duration.ofSeconds(15);

    private final Optional<String> agent;
    private final Pool pool = new Pool(this::setup);

    /** Of every configuration so far: a run or a request may still be using the private server through an old one. */
    private final List<Databases> databases = new ArrayList<>();

    private volatile Setup setup;
    private Optional<String> fault = Optional.empty();
    private boolean swept;
    private long sweptAt;
    private String logged = "";
    private long loggedAt;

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
    public synchronized Optional<String> trouble() {
        if (fault.isPresent()) {
            return fault;
        }
        if (!swept) {
            return Optional.of("the daemon is starting.");
        }
        return System.nanoTime() - sweptAt > SILENCE.toNanos()
                ? Optional.of("the daemon has had no answer from the warehouse for " + SILENCE.toSeconds() + " seconds.")
                : Optional.empty();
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
    public synchronized void swept() {
        if (fault.isPresent()) {
            log("The daemon is working again.");
        }
        fault = Optional.empty();
        swept = true;
        sweptAt = System.nanoTime();
    }

    /** Notes a fault in the daemon's own work, which will be tried again. One that lasts is logged once a minute. */
    public synchronized void stumbled(Throwable thrown) {
        String message = String.valueOf(Faults.of(thrown).getMessage());
        fault = Optional.of(message);
        if (!message.equals(logged) || System.nanoTime() - loggedAt > Duration.ofMinutes(1).toNanos()) {
            logged = message;
            loggedAt = System.nanoTime();
            log(message + " The daemon keeps trying.");
        }
    }

    @Override
    public synchronized void close() {
        pool.close();
        databases.forEach(Databases::close);
    }
}
