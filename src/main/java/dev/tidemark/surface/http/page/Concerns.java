package dev.tidemark.surface.http.page;

import dev.tidemark.Words;
import dev.tidemark.control.RunQueue;
import dev.tidemark.job.Overview;
import dev.tidemark.load.Task;
import dev.tidemark.notify.Outbox;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds what needs an operator. A load that failed with its job is told once, as the job. */
final class Concerns {
    /** A run may wait this long for a free daemon before that is worth telling. */
    private static final Duration OVERDUE = Duration.ofMinutes(5);

    private final Look look;
    private final Display display;
    private final Suggestions suggestions;
    private final List<Concern> found = new ArrayList<>();
    private final Set<Long> toldRuns = new HashSet<>();

    Concerns(Look look) {
        this.look = look;
        this.display = look.display();
        this.suggestions = new Suggestions(look.setup());
    }

    /** Failures first. */
    List<Concern> list() {
        return found.stream()
                .sorted(Comparator.comparing(concern -> !concern.isFailure()))
                .toList();
    }

    Concerns of(Overview overview) {
        overview.jobs().forEach(job -> job(job, dueSince(job, overview.queued())));
        overview.loads().forEach(this::load);
        return this;
    }

    /** When the oldest of a job's runs that no daemon has begun was due, which for its next tick is still to come. */
    private static @Nullable Instant dueSince(Overview.JobView job, List<RunQueue.Waiting> queued) {
        return Stream.concat(
                        Stream.ofNullable(job.nextTick()),
                        queued.stream()
                                .filter(entry -> entry.name().equals(job.name()))
                                .map(RunQueue.Waiting::queuedAt))
                .min(Comparator.naturalOrder())
                .orElse(null);
    }

    Concerns ofDaemon(Optional<String> trouble) {
        trouble.ifPresent(why -> add("failed", "The daemon cannot work", "", "", why, ""));
        for (Outbox.Backlog backlog :
                new Outbox(look.warehouse()).backlogs(look.setup().receivers())) {
            if (backlog.error() != null && backlog.oldest() != null) {
                add(
                        "warning",
                        Words.count(backlog.alerts(), "alert") + " not delivered",
                        "since " + display.moment(backlog.oldest()).brief(),
                        "",
                        backlog.receiver() + ": " + backlog.error() + ". The daemon keeps trying. If the address is"
                                + " wrong, correct it in the configuration, and the alerts follow.",
                        "");
            }
        }
        return this;
    }

    private void job(Overview.JobView job, @Nullable Instant waitingSince) {
        String name = job.name();
        Overview.Last last = job.last();
        if (last != null && isBad(last.state())) {
            failure(name, last, "run " + name + " --resume");
        }
        boolean running = last != null && last.state().equals("running");
        if (job.paused()) {
            add(
                    "warning",
                    name + " is paused",
                    "",
                    look.link(name),
                    "No daemon starts it until it is resumed.",
                    "resume " + name);
        } else if (!running
                && waitingSince != null
                && waitingSince.plus(OVERDUE).isBefore(display.now())) {
            Optional<String> agent = Optional.ofNullable(job.agent());
            add(
                    "failed",
                    name + " did not start",
                    "due " + display.moment(waitingSince).brief(),
                    look.link(name),
                    agent.map(needed ->
                                    "Only a daemon started with --agent " + needed + " runs it, and none has taken it.")
                            .orElse("No daemon has had room for it. They run max_runs at a time."),
                    "run " + name);
        }
    }

    private void load(Overview.LoadView load) {
        String name = load.name();
        String link = look.link(name);
        Overview.Last last = load.last();
        if (last != null && isBad(last.state())) {
            if (!toldRuns.contains(last.run())) {
                failure(name, last, "run " + name);
            }
            return;
        }
        if (load.stale() && !load.state().equals("running")) {
            Instant good = load.succeededAt();
            add(
                    "warning",
                    name + " is stale",
                    good == null ? "" : "last good run " + display.moment(good).brief(),
                    link,
                    look.setup()
                            .load(name)
                            .definition()
                            .freshWithin()
                            .map(within -> "It should have a good run every " + Display.rough(within) + ".")
                            .orElse(""),
                    "run " + name);
        }
        if (load.incomplete() != null && !BackfillBar.isUnderWay(load)) {
            add("warning", name + " is incomplete", "", link, load.incomplete(), "");
        }
        if (!load.wasInspected()) {
            add("warning", name + " cannot be inspected", "", link, String.join(" ", load.notes()), "check");
        }
    }

    private void failure(String name, Overview.Last last, String again) {
        toldRuns.add(last.run());
        found.add(new Concern(
                "failed",
                name + (last.state().equals("failed") ? " failed" : " was interrupted"),
                display.moment(last.startedAt()).brief() + ", run " + last.run(),
                Display.runLink(last.run()),
                advice(last.error(), again)));
    }

    /** What the page of one run says of its failure. Only the last run of its name can be resumed. */
    List<Suggestions.Advice> ofRun(RunHistory.Run run, boolean isLast) {
        if (!isBad(run.state())) {
            return List.of();
        }
        boolean isRun = run.verb().equals(Task.RUN);
        if (isRun && !isLast) {
            return List.of(new Suggestions.Advice(explained(run.error()), ""));
        }
        return advice(run.error(), isRun ? "run " + run.name() + (run.isJob() ? " --resume" : "") : "");
    }

    /** A run's error has a line for each step that failed. After their own commands comes the one that goes on. */
    private List<Suggestions.Advice> advice(@Nullable String error, String again) {
        String goOn = again.isEmpty() ? "" : suggestions.of(again);
        List<Suggestions.Advice> advice = new ArrayList<>();
        for (String line : explained(error).split("\n", -1)) {
            Suggestions.Advice one = suggestions.advice(line, "");
            advice.add(
                    one.command().equals(goOn)
                            ? new Suggestions.Advice(
                                    one.message()
                                            .replaceFirst("(When that is mended|To go on):$", "")
                                            .strip(),
                                    "")
                            : one);
        }
        if (!goOn.isEmpty()) {
            advice.add(new Suggestions.Advice(error == null ? "To go on:" : "When that is mended:", goOn));
        }
        return advice;
    }

    private static String explained(@Nullable String error) {
        return Display.message(
                Objects.requireNonNullElse(error, "Its process ended or lost the warehouse. No batch is half done."));
    }

    private void add(String state, String title, String aside, String link, String message, String command) {
        found.add(
                new Concern(state, title, aside, link, List.of(suggestions.advice(Display.message(message), command))));
    }

    static boolean isBad(String state) {
        return state.equals("failed") || state.equals("interrupted");
    }
}
