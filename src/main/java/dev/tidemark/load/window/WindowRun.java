package dev.tidemark.load.window;

import dev.tidemark.Failure;
import dev.tidemark.control.Event;
import dev.tidemark.control.Fingerprint;
import dev.tidemark.database.PostgresSource;
import dev.tidemark.database.Source;
import dev.tidemark.load.LoadRun;
import dev.tidemark.load.Tunable;
import dev.tidemark.transfer.Agreement;
import dev.tidemark.transfer.Ranges;
import dev.tidemark.transfer.Rows;
import dev.tidemark.transfer.Target;
import dev.tidemark.transfer.TargetDesign;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A window load as one attempt finds it: the source's rows and time, the target, and the progress so far. */
final class WindowRun {
    final LoadRun run;
    final WindowSettings settings;
    final Source source;
    final Rows rows;
    final TimeAxis axis;
    final Write write;
    final Target target;

    /** Whether the load has never committed a batch. */
    final boolean isNew;

    /** The saved progress, if it was made under this definition, whatever has become of the target since. */
    final Optional<Progress> saved;

    private Progress progress;
    private @Nullable String restart;

    /** @param open {@link LoadRun#prepare} or {@link LoadRun#inspect} */
    WindowRun(LoadRun run, WindowSettings settings, Function<TargetDesign, Target> open) {
        this.run = run;
        this.settings = settings;
        this.source = run.source();
        this.rows = settings.selection().rows(source, run.properties());
        this.axis = TimeAxis.of(
                settings.time(),
                rows,
                run.properties(),
                run.sourceDatabase(),
                run.context().config().zone());
        List<String> key = settings.key().orElse(rows.primaryKey());
        rows.columns(key);
        this.write = settings.write().orElse(Write.UPSERT);
        if (key.isEmpty() && write == Write.UPSERT) {
            throw new Failure(WindowSettings.NEEDS_KEY);
        }

        String fingerprint = Fingerprint.of(
                run.sourceDatabase().identity(),
                rows.query(),
                axis.expression(),
                axis.type(),
                axis.type() == TimeAxis.Type.MOMENT ? "" : axis.source().zone().getId(),
                key.stream().sorted().toList(),
                settings.start().map(Object::toString).orElse(""),
                settings.target());
        Optional<Progress.Saved> found =
                Progress.find(run.warehouse(), run.load().name(), settings.target());
        this.isNew = found.isEmpty();
        this.saved = found.map(Progress.Saved::progress)
                .filter(last -> last.fingerprint().equals(fingerprint));
        this.progress = Progress.fresh(fingerprint, axis.type());
        if (saved.isEmpty()) {
            restart = isNew ? null : "its definition changed";
        } else if (found.orElseThrow().targetLost()) {
            restart = settings.target() + " was dropped or emptied";
            progress = progress.startingAt(saved.get().start());
        } else {
            progress = saved.get();
        }

        TargetDesign design = TargetDesign.of(settings.target(), rows.columns(), key)
                .requiring(rows.names().contains(settings.time()) ? List.of(settings.time()) : List.of())
                .indexedLater()
                .exclusive(write == Write.APPEND);
        this.target = open.apply(axis.isIndexable(rows) ? design.withIndex(axis.expression()) : design);
    }

    Progress progress() {
        return progress;
    }

    /** Why the load starts over in this attempt. */
    Optional<String> restart() {
        return Optional.ofNullable(restart);
    }

    /** Saves the progress with the batch. A failed batch ends the attempt, so this copy never outlives a rollback. */
    void advance(UnaryOperator<Progress> change) {
        if (restart != null) {
            run.event(Event.LOAD_RESTARTED, "reading from the start again, because " + restart + ".", Map.of());
            restart = null;
        }
        progress = change.apply(progress);
        progress.save(run.warehouse(), run.load().name(), settings.target());
    }

    Optional<Duration> lookback() {
        return run.setting(Tunable.LOOKBACK).or(settings::lookback);
    }

    /** The oldest time that the load is responsible for. */
    @Nullable
    LocalDateTime start() {
        return progress.start() != null
                ? progress.start()
                : settings.start().map(axis::at).orElse(null);
    }

    /** Where a scheduled run with that mark begins to read. */
    @Nullable
    LocalDateTime readFrom(@Nullable LocalDateTime mark) {
        LocalDateTime start = start();
        LocalDateTime back = mark == null ? null : mark.minus(lookback().orElse(Duration.ZERO));
        return back == null || (start != null && start.isAfter(back)) ? start : back;
    }

    Rows rowsIn(Window window) {
        return rows.where(axis.condition(window, source));
    }

    String inTarget(Window window) {
        return axis.condition(window, new PostgresSource(run.warehouse()));
    }

    /** The source's stamps within a window that can serve as edges. */
    Ranges stamps(Window window) {
        return new Ranges(
                source.session(),
                axis.expression(),
                axis.condition(Window.between(window.from(), window.before()), source) + " and "
                        + axis.condition(TimeAxis.FINITE, source));
    }

    /** The oldest stamp that the source still holds. */
    Optional<LocalDateTime> oldest() {
        return stamps(Window.between(null, null)).after(rows.query(), 0, false, axis::read);
    }

    Agreement agreement(Window window) {
        return Agreement.of(target, rowsIn(window)).within(inTarget(window)).checksumsFirst(axis.expression());
    }

    boolean isKeyless() {
        return target.key().isEmpty();
    }

    /** The command that makes a window equal. */
    String reloadCommand(LocalDateTime from, @Nullable LocalDateTime before) {
        return "tidemark reload " + run.load().name() + " --from " + axis.typed(from)
                + (before == null ? "" : " --before " + axis.typed(before));
    }
}
