package dev.tidemark.job;

import dev.tidemark.Failure;
import dev.tidemark.Words;
import dev.tidemark.control.Event;
import dev.tidemark.control.Events;
import dev.tidemark.control.Overrides;
import dev.tidemark.control.Runs;
import dev.tidemark.database.Connections;
import dev.tidemark.database.Session;
import dev.tidemark.load.RunContext;
import dev.tidemark.load.Task;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One execution of a job or a load: the body of the exchange in {@code routes/job.yaml}. */
public final class Run implements AutoCloseable {
    private final Setup setup;
    private final Request request;
    private final Connections connections;
    private final Optional<Runs.Earlier> earlier;
    private final LocalDate date;
    private final boolean dateGiven;
    private final long id;
    private final List<StepRun> steps;
    private final long startedAt = System.nanoTime();

    /** Completes when the run is cut short, with the reason. */
    private final CompletableFuture<Failure> stop = new CompletableFuture<>();

    private volatile Session control;
    private volatile boolean interrupted;
    private Map<String, String> settings = Map.of();
    private List<Overrides.Waiting> overrides = List.of();
    private @Nullable Failure failure;

    /** Records the run, which is alive from now until {@link #close}. */
    public static Run begin(Setup setup, Request request) {
        Session control = setup.open();
        try {
            return begin(setup, request, control);
        } catch (RuntimeException e) {
            control.close();
            throw e;
        }
    }

    /** The same on a session from {@link Setup#open}, as part of its transaction if one is open. The run closes it. */
    public static Run begin(Setup setup, Request request, Session control) {
        return control.transaction(() -> new Run(setup, request, control));
    }

    private Run(Setup setup, Request request, Session control) {
        this.setup = setup;
        this.request = request;
        this.control = control;
        this.connections = new Connections(request.showSql ? setup.console()::line : sql -> {});
        this.earlier = Optional.ofNullable(request.resumes).flatMap(this::takeOver);
        this.dateGiven = earlier.map(Runs.Earlier::dateGiven).orElse(request.dateGiven);
        this.date = date(earlier.map(Runs.Earlier::date).or(() -> Optional.ofNullable(request.date)));
        this.id = request.preview
                ? 0
                : new Runs(control)
                        .begin(new Runs.Start(
                                request.name,
                                request.job.isPresent(),
                                request.verb,
                                request.trigger,
                                earlier.map(Runs.Earlier::firstAttempt).orElse(null),
                                date,
                                dateGiven,
                                "process " + ProcessHandle.current().pid(),
                                setup.clock().instant()));
        this.steps = request.steps.stream().map(step -> new StepRun(this, step)).toList();
        request.job
                .map(Job::timeout)
                .ifPresent(timeout -> stop.completeOnTimeout(
                        new Failure("the job passed its timeout of " + Words.span(timeout)
                                + ". The batch under way was rolled back. To go on: tidemark run " + request.name
                                + " --resume"),
                        timeout.toMillis(),
                        TimeUnit.MILLISECONDS));
        var unused = stop.thenAccept(connections::cut);
    }

    /** A date is kept across one midnight. Later than that, nobody has asked for today's rows under that day's label. */
    private LocalDate date(Optional<LocalDate> inherited) {
        LocalDate today =
                LocalDate.ofInstant(setup.clock().instant(), setup.config().zone());
        boolean asked = dateGiven || request.trigger.equals(Request.COMMAND);
        return inherited
                .filter(day -> asked || !day.isBefore(today.minusDays(1)))
                .orElse(today);
    }

    /** Ends the earlier run's power to commit first, so that the steps it finished are known for good. */
    private Optional<Runs.Earlier> takeOver(long run) {
        var runs = new Runs(control);
        if (!request.preview) {
            runs.interrupt(run, setup.clock().instant());
        }
        return runs.find(run);
    }

    public long id() {
        return id;
    }

    public Setup setup() {
        return setup;
    }

    public Request request() {
        return request;
    }

    public LocalDate date() {
        return date;
    }

    /** The job whose overrides apply; empty text when a load runs alone, or the work is not a run. */
    public String overriddenJob() {
        return request.verb.equals(Task.RUN) ? request.job.map(Job::name).orElse("") : "";
    }

    /** The session that holds the run's lock. */
    public Session control() {
        return control;
    }

    public void use(Map<String, String> currentSettings, List<Overrides.Waiting> waitingOverrides) {
        settings = currentSettings;
        overrides = waitingOverrides;
    }

    public List<StepRun> steps() {
        return steps;
    }

    RunContext context() {
        return new RunContext(
                setup.config(),
                setup.databases().warehouse(),
                connections,
                setup.clock(),
                setup.console(),
                new Timetable(setup)::daysOf,
                id,
                firstAttempt(),
                request.job.map(Job::name).orElse(null),
                date,
                dateGiven,
                request.allowShrink,
                settings,
                overrides);
    }

    private long firstAttempt() {
        return earlier.map(Runs.Earlier::firstAttempt).orElse(id);
    }

    boolean wasDoneEarlier(Step step) {
        return earlier.map(run -> run.done().contains(step.name())).orElse(false);
    }

    private Stream<StepRun> leaves() {
        return steps.stream().flatMap(StepRun::leaves);
    }

    boolean hasFailed() {
        return leaves().anyMatch(step -> step.failure() != null);
    }

    int retries() {
        return request.preview ? 0 : request.job.map(Job::retries).orElse(0);
    }

    @Nullable
    Failure whyStopped() {
        return stop.getNow(null);
    }

    /** Waits before another attempt, and gets the connections ready for it. */
    void pause(Duration backoff) {
        stop.copy()
                .completeOnTimeout(null, backoff.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        connections.closeIdle();
    }

    /** Works on the run's record, which steps that run side by side share one session for. */
    synchronized <T> T record(Function<Runs, T> work) {
        try {
            return work.apply(new Runs(control));
        } catch (Failure lost) {
            // A daemon's run passes to whichever daemon claims it next. A command's has no one else to go to.
            if (!lost.passes() || !request.trigger.equals(Request.COMMAND)) {
                throw lost;
            }
            control.abort();
            control = setup.databases().warehouse().connect();
            if (!new Runs(control).regain(id)) {
                control.abort();
                throw lost;
            }
            return work.apply(new Runs(control));
        }
    }

    /** Stops the run from any thread, and leaves it to be resumed. The batch under way commits or rolls back. */
    public void interrupt() {
        interrupted = true;
        stop.complete(new Failure("the run was interrupted. To go on: tidemark run " + request.name + " --resume"));
    }

    /** Notes a fault outside any step. */
    public void failed(Throwable thrown) {
        failure = Faults.of(thrown);
    }

    /** Records the outcome, uses up the overrides if it is good, and logs the event. */
    public RunReport finish() {
        if (!request.preview) {
            try {
                record(runs -> control.transaction(() -> end(runs)));
            } catch (Failure unrecorded) {
                interrupted = true;
                failure = error() == null ? unrecorded : failure;
            }
        }
        String error = error();

        return new RunReport(
                id,
                request.name,
                request.verb,
                error == null ? "succeeded" : interrupted ? "interrupted" : "failed",
                date,
                elapsed().toMillis() / 1000.0,
                leaves().map(StepRun::report).toList(),
                error,
                error == null
                        ? 0
                        : leaves().map(StepRun::failure)
                                .filter(Objects::nonNull)
                                .mapToInt(Failure::exitCode)
                                .min()
                                .orElse(1));
    }

    private Runs end(Runs runs) {
        String error = error();
        if (error != null && interrupted) {
            runs.interrupt(id, setup.clock().instant());
        } else if (runs.end(id, firstAttempt(), error, setup.clock().instant())) {
            List<String> failed = leaves().filter(step -> step.failure() != null)
                    .map(StepRun::loadName)
                    .filter(Objects::nonNull)
                    .toList();
            String what = request.name + (request.verb.equals(Task.RUN) ? "" : " (" + request.verb + ")");
            new Events(control)
                    .log(
                            error == null ? Event.RUN_SUCCEEDED : Event.RUN_FAILED,
                            setup.clock().instant(),
                            request.job.map(Job::name).orElse(null),
                            request.job.isEmpty() ? request.name : failed.isEmpty() ? null : failed.get(0),
                            error == null
                                    ? what + " succeeded in " + Words.span(elapsed()) + "."
                                    : what + " failed. " + error,
                            Map.of("run", id, "verb", request.verb, "failed_loads", String.join(",", failed)));
        }
        return runs;
    }

    private @Nullable String error() {
        String ofSteps = leaves().map(StepRun::error).filter(Objects::nonNull).collect(Collectors.joining("\n"));
        if (!ofSteps.isEmpty()) {
            return ofSteps;
        }
        boolean unfinished = leaves().anyMatch(StepRun::wasSkipped);
        Failure other = failure != null ? failure : unfinished ? whyStopped() : null;
        return other == null ? null : request.name + ": " + other.getMessage();
    }

    private Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - startedAt);
    }

    @Override
    public void close() {
        // Cancelling also drops the timer of the timeout.
        stop.cancel(false);
        connections.close();
        control.close();
    }
}
