package dev.tidemark.job;

import dev.tidemark.Failure;
import dev.tidemark.Words;
import dev.tidemark.control.Counts;
import dev.tidemark.control.Runs;
import dev.tidemark.database.DatabaseFailure;
import dev.tidemark.load.Task;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One step of one run: whether it is due, how often it has been tried, and what came of it. */
public final class StepRun {
    private static final Duration FIRST_BACKOFF = Duration.ofSeconds(2);
    private static final Duration LONGEST_BACKOFF = Duration.ofMinutes(5);

    private final Run run;
    private final Step step;
    private final List<StepRun> inside;
    private final List<Object> results = new ArrayList<>();
    private String state = "skipped";
    private @Nullable Boolean afterFailure;
    private long recordId;
    private int attempts;
    private int batches;
    private Counts counts = Counts.NONE;
    private long startedAt;
    private Duration took = Duration.ZERO;
    private volatile @Nullable Failure failure;

    StepRun(Run run, Step step) {
        this.run = run;
        this.step = step;
        this.inside = step.action() instanceof Step.Parallel parallel
                ? parallel.steps().stream()
                        .map(child -> new StepRun(run, child))
                        .toList()
                : List.of();
    }

    public Run run() {
        return run;
    }

    public Step step() {
        return step;
    }

    public boolean isPreview() {
        return run.request().preview;
    }

    Stream<StepRun> leaves() {
        return step.action() instanceof Step.Parallel ? inside.stream() : Stream.of(this);
    }

    /** Hands out the steps of a {@code parallel}, in order, to as many lanes as may run at a time. */
    public List<Lane> lanes() {
        boolean blocked = run.hasFailed() && !step.always();
        inside.forEach(child -> child.afterFailure = blocked);
        Queue<StepRun> waiting = new ConcurrentLinkedQueue<>(inside);
        int max = step.action() instanceof Step.Parallel parallel ? parallel.max() : 1;
        return Stream.generate(() -> new Lane(waiting))
                .limit(Math.min(max, inside.size()))
                .toList();
    }

    /** Whether to try the step now. After a fault that passes, it waits before it says yes. */
    public boolean wantsAttempt() {
        Failure last = failure;
        if (attempts == 0) {
            return isDue();
        }
        if (last == null || !last.passes() || attempts > run.retries()) {
            return false;
        }
        Duration backoff = FIRST_BACKOFF.multipliedBy(1L << Math.min(2 * (attempts - 1), 16));
        backoff = backoff.compareTo(LONGEST_BACKOFF) > 0 ? LONGEST_BACKOFF : backoff;
        run.setup()
                .console()
                .line(step.name() + ": " + Words.sentence(reason(last)) + " Trying again in " + Words.span(backoff)
                        + ".");
        run.pause(backoff);
        return run.whyStopped() == null;
    }

    private boolean isDue() {
        if (run.wasDoneEarlier(step)) {
            state = "done";
            return false;
        }
        boolean blocked = afterFailure == null ? run.hasFailed() : afterFailure;
        return run.whyStopped() == null && (!blocked || step.always() || isPreview());
    }

    public void beginAttempt() {
        startedAt = attempts++ == 0 ? System.nanoTime() : startedAt;
        failure = null;
        results.clear();
        if (!isPreview()) {
            // On a retry this also finds out whether the run still has its lock.
            recordId = run.record(this::begin);
        }
    }

    private long begin(Runs runs) {
        String verb = step.action() instanceof Step.Work work
                ? work.task().verb()
                : step.action() instanceof Step.Sql ? "sql" : "route";
        return runs.beginStep(
                run.id(), step.name(), verb, loadName(), run.setup().clock().instant());
    }

    public void failed(Throwable thrown) {
        Failure stopped = run.whyStopped();
        Failure fault = stopped == null ? Faults.of(thrown) : stopped;
        if (isPreview()
                && run.request().verb.equals(Task.RUN)
                && fault instanceof DatabaseFailure missing
                && missing.state().equals(DatabaseFailure.UNDEFINED_TABLE)
                && readsWhatAJobMayMake()) {
            report("cannot be planned yet, and fails unless an earlier step makes its table: " + missing.reason());
        } else {
            failure = fault;
        }
    }

    private boolean readsWhatAJobMayMake() {
        return run.request().job.isPresent()
                && step.work()
                        .flatMap(work -> work.loads().stream())
                        .allMatch(load -> load.definition().source().isEmpty());
    }

    /** Records the outcome, also of a step that was skipped. */
    public void finish() {
        if (attempts > 0) {
            state = failure == null ? "succeeded" : "failed";
            took = Duration.ofNanos(System.nanoTime() - startedAt);
        }
        if (isPreview() || state.equals("done")) {
            return;
        }
        try {
            run.record(runs -> {
                runs.endStep(
                        recordId == 0 ? begin(runs) : recordId,
                        state,
                        error(),
                        run.setup().clock().instant());
                return runs;
            });
        } catch (Failure unrecorded) {
            if (failure == null && attempts > 0) {
                failed(unrecorded);
                state = "failed";
            }
        }
    }

    long recordId() {
        return recordId;
    }

    void committed(Counts batch) {
        batches++;
        counts = counts.plus(batch);
    }

    /** Adds to what the command prints for this step. */
    public void report(Object result) {
        results.add(result);
    }

    @Nullable
    Failure failure() {
        return failure;
    }

    boolean wasSkipped() {
        return state.equals("skipped");
    }

    @Nullable
    String loadName() {
        return step.action() instanceof Step.Work work && work.loads().size() == 1
                ? work.loads().get(0).name()
                : null;
    }

    /** The subject, the fault, the state of the data and what to type. A database's own words have only the fault. */
    @Nullable
    String error() {
        Failure fault = failure;
        if (fault == null) {
            return null;
        }
        String message = step.name() + ": " + fault.getMessage();
        if (isPreview() || !(fault instanceof DatabaseFailure database) || database.isExplained()) {
            return message;
        }
        Request request = run.request();
        String kept = batches == 0
                ? "No batch is half done."
                : "It keeps the " + Words.count(batches, "batch") + " that it committed.";
        String again = request.verb.equals("run")
                ? "tidemark run " + request.name + (request.job.isPresent() ? " --resume" : "")
                : "repeat the command";
        String hint = database.state().startsWith("42") ? " 'tidemark check' may say how to mend it." : "";
        return message + " " + kept + hint + " When that is mended: " + again;
    }

    private static String reason(Failure fault) {
        return String.valueOf(fault.getMessage());
    }

    RunReport.StepReport report() {
        return new RunReport.StepReport(
                step.name(), state, batches, counts, took.toMillis() / 1000.0, List.copyOf(results), error());
    }
}
