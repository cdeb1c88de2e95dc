package dev.tidemark.daemon;

import dev.tidemark.Failure;
import dev.tidemark.Misuse;
import dev.tidemark.Words;
import dev.tidemark.control.RunQueue;
import dev.tidemark.database.Session;
import dev.tidemark.job.Job;
import dev.tidemark.job.Reloads;
import dev.tidemark.job.Request;
import dev.tidemark.job.Run;
import dev.tidemark.job.RunReport;
import dev.tidemark.job.Setup;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One daemon's go at one entry of the run queue: the body of the exchange in the route {@code turn}. */
public final class Turn {
    /** A run that kills its daemon, as by running it out of memory, must not take every daemon down for ever. */
    private static final int MOST_TAKEOVERS = 5;

    private final Setup setup;
    private final long id;
    private final String name;
    private @Nullable Session session;
    private @Nullable Run run;
    private boolean interrupted;

    Turn(Setup setup, long id, String name) {
        this.setup = setup;
        this.id = id;
        this.name = name;
    }

    /** The request for an order, or a {@link Misuse} that says why there can be none. */
    static Request request(Setup setup, RunQueue.Order order) {
        return order.from()
                .map(from -> Reloads.of(setup, order.name(), from, order.before()))
                .orElseGet(() -> Request.run(setup, order.name()));
    }

    String name() {
        return name;
    }

    /**
     * Begins a run and links the entry to it, in one transaction on the connection that holds the run's lock. False when
     * there is nothing to run, mostly because another daemon was quicker.
     */
    public boolean claim() {
        Session warehouse = setup.open();
        session = warehouse;
        var queue = new RunQueue(warehouse);
        return warehouse.transaction(
                () -> queue.claim(id, name).map(entry -> begin(queue, entry)).orElse(false));
    }

    private boolean begin(RunQueue queue, RunQueue.Entry entry) {
        if (entry.ended()) {
            close(queue);
            return false;
        }
        if (entry.trigger().equals(RunQueue.WATCH)
                && entry.run() == null
                && job().filter(Watches::hasFiles).isEmpty()) {
            queue.drop(id);
            return false;
        }
        Request request;
        try {
            request = request(setup, entry.order()).triggeredBy(entry.trigger());
        } catch (Misuse refused) {
            queue.refuse(id, String.valueOf(refused.getMessage()));
            setup.console().line(name + " was not run: " + refused.getMessage());
            return false;
        }
        Optional.ofNullable(entry.date()).ifPresent(date -> request.dated(date, false));
        Optional.ofNullable(entry.run()).ifPresent(request::resuming);
        Run begun = Run.begin(setup, request, queue.warehouse());
        hold(begun);
        queue.link(entry, begun.id());
        if (entry.takeovers() >= MOST_TAKEOVERS) {
            begun.failed(new Failure("the run lost its daemon or its connection " + entry.takeovers()
                    + " times, so no daemon takes it up again. When that is mended: tidemark run " + name
                    + " --resume"));
            finish(begun.finish());
            return false;
        }
        setup.console()
                .line(name + ": run " + begun.id() + " began (" + entry.trigger()
                        + (entry.run() == null ? "" : ", resuming run " + entry.run()) + ").");
        return true;
    }

    private synchronized void hold(Run begun) {
        run = begun;
        if (interrupted) {
            begun.interrupt();
        }
    }

    synchronized Optional<Run> run() {
        return Optional.ofNullable(run);
    }

    /** The run that {@link #claim} began. */
    public Run claimed() {
        return run().orElseThrow();
    }

    /** Closes the entry, and queues the job that follows. That of an interrupted run stays open for whoever comes next. */
    void finish(RunReport report) {
        String took = Words.span(Duration.ofMillis(Math.round(report.seconds() * 1000)));
        String subject = name + ": run " + report.id();
        if (report.state().equals("interrupted")) {
            setup.console()
                    .line(subject + " was interrupted after " + took + ". The next daemon to be free resumes it.");
            return;
        }
        setup.console()
                .line(subject + " " + report.state() + " in " + took + "."
                        + (report.succeeded() ? "" : "\n" + report.error()));
        close(new RunQueue(claimed().control()));
    }

    private void close(RunQueue queue) {
        queue.close(id, job().flatMap(Job::then).orElse(null), setup.clock().instant());
    }

    private Optional<Job> job() {
        return Optional.ofNullable(setup.jobs().get(name));
    }

    synchronized void interrupt() {
        interrupted = true;
        run().ifPresent(Run::interrupt);
    }

    void release() {
        run().ifPresent(Run::close);
        Optional.ofNullable(session).ifPresent(Session::close);
    }
}
