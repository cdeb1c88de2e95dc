package dev.tidemark.job;

import dev.tidemark.load.Load;
import dev.tidemark.load.Task;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a surface asks for: steps to run under a name, and how. Each setter returns this request. */
public final class Request {
    /** The trigger of a run that someone typed. */
    public static final String COMMAND = "command";

    final String name;
    final String verb;
    final Optional<Job> job;
    final List<Step> steps;
    String trigger = COMMAND;

    @Nullable
    LocalDate date;

    boolean dateGiven;

    @Nullable
    Long resumes;

    boolean preview;
    boolean allowShrink;
    boolean showSql;

    private Request(String name, String verb, Optional<Job> job, List<Step> steps) {
        this.name = name;
        this.verb = verb;
        this.job = job;
        this.steps = steps;
    }

    /** Runs the job or the load of that name. */
    public static Request run(Setup setup, String name) {
        List<Load> loads = setup.loadsOf(name);
        Job job = setup.jobs().get(name);
        return job == null
                ? of(loads.get(0), Task.run(loads.get(0)))
                : new Request(name, Task.RUN, Optional.of(job), job.steps());
    }

    public static Request of(Load load, Task task) {
        return new Request(load.name(), task.verb(), Optional.empty(), List.of(Step.of(load, task)));
    }

    /** Does a task to each load of a job, or to the one load of that name. One failure does not stop the rest. */
    public static Request each(Setup setup, String name, Task task) {
        List<Step> steps = setup.loadsOf(name).stream()
                .map(load -> new Step(load.name(), true, new Step.Work(List.of(load), task)))
                .toList();
        return new Request(name, task.verb(), Optional.ofNullable(setup.jobs().get(name)), steps);
    }

    /** Does a task to some loads of a job, or to one load, all in one batch. */
    public static Request together(Setup setup, String name, List<Load> loads, Task task) {
        String stepName = loads.size() == 1 ? loads.get(0).name() : name;
        var step = new Step(stepName, false, new Step.Work(loads, task));
        return new Request(name, task.verb(), Optional.ofNullable(setup.jobs().get(name)), List.of(step));
    }

    public boolean isPreview() {
        return preview;
    }

    public List<Step> steps() {
        return steps;
    }

    /** What set the run off, as it is recorded. Only a {@link #COMMAND} takes its lock again after losing it. */
    public Request triggeredBy(String what) {
        trigger = what;
        return this;
    }

    /** Sets the run's date: {@code given} if an operator typed it, as against an earlier job passing it on. */
    public Request dated(LocalDate day, boolean given) {
        date = day;
        dateGiven = given;
        return this;
    }

    /** Carries on an earlier run: only the steps that it left undone, with its date. */
    public Request resuming(long run) {
        resumes = run;
        return this;
    }

    /** Only plans: no lock, no record, no change. */
    public Request preview(boolean on) {
        preview = on;
        return this;
    }

    public Request allowShrink(boolean on) {
        allowShrink = on;
        return this;
    }

    public Request showSql(boolean on) {
        showSql = on;
        return this;
    }
}
