package dev.tidemark.load.window;

import dev.tidemark.Failure;
import dev.tidemark.Misuse;
import dev.tidemark.control.Counts;
import dev.tidemark.control.Overrides;
import dev.tidemark.database.TableName;
import dev.tidemark.load.Adoption;
import dev.tidemark.load.Definition;
import dev.tidemark.load.Findings;
import dev.tidemark.load.Load;
import dev.tidemark.load.LoadRun;
import dev.tidemark.load.LoadStatus;
import dev.tidemark.load.Piece;
import dev.tidemark.load.Tunable;
import dev.tidemark.load.Verdict;
import dev.tidemark.transfer.Target;
import dev.tidemark.transfer.TargetRecord;
import dev.tidemark.transfer.Writes;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A load that reads by time, from a mark that moves only where no row can still appear behind it. */
public final class WindowLoad implements Load {
    private final Definition definition;
    private final WindowSettings settings;

    WindowLoad(Definition definition, WindowSettings settings) {
        this.definition = definition;
        this.settings = settings;
    }

    @Override
    public Definition definition() {
        return definition;
    }

    @Override
    public List<TableName> targets() {
        return List.of(settings.target());
    }

    @Override
    public Writes writes() {
        return settings.write().orElse(Write.UPSERT).writes();
    }

    @Override
    public List<Tunable<?>> tunables() {
        return List.of(Tunable.LOOKBACK, Tunable.BATCH_SIZE);
    }

    @Override
    public List<Piece> plan(LoadRun run) {
        var window = new WindowRun(run, settings, run::prepare);
        Optional<Overrides.Waiting> override = run.override();
        List<Piece> pieces = new ArrayList<>();
        if (override.isEmpty() || !(override.get().only() || window.isNew)) {
            pieces.addAll(new ScheduledRead(window).pieces());
            Audit.ifDue(window).ifPresent(pieces::add);
        }
        override.ifPresent(waiting -> pieces.add(override(window, waiting)));
        return pieces;
    }

    private static Piece override(WindowRun window, Overrides.Waiting override) {
        LoadRun run = window.run;
        var range = Window.between(window.axis.at(override.from()), window.axis.at(override.before()));
        var reload = new Reload(window, range, override.allowShrink() || run.allowsShrink());
        return Piece.of("override: " + reload.describe(), () -> {
            Counts counts = reload.apply();
            new Overrides(run.warehouse()).applied(override.id(), run.context().firstAttempt());
            return counts;
        });
    }

    /** Plans a reload; in a preview, it counts what one would do. */
    public List<Piece> reload(LoadRun run, Instant from, Optional<Instant> before) {
        var window = new WindowRun(run, settings, run::prepare);
        var range =
                Window.between(window.axis.at(from), before.map(window.axis::at).orElse(null));
        var reload = new Reload(window, range, run.allowsShrink());
        return List.of(Piece.of(run.isPreview() ? reload.dryRun() : reload.describe(), reload::apply));
    }

    @Override
    public List<Verdict> verify(LoadRun run) {
        return List.of(Verification.of(run, settings));
    }

    @Override
    public LoadStatus status(LoadRun run) {
        Optional<Progress.Saved> saved = Progress.find(run.warehouse(), name(), settings.target());
        Optional<Progress> progress = saved.map(Progress.Saved::progress);
        Optional<String> mark = progress.flatMap(known -> Optional.ofNullable(known.mark())
                .map(time ->
                        TimeAxis.show(time, known.type(), run.context().config().zone())));
        Optional<String> heldBy = progress.map(known -> known.pending().heldBy());
        List<String> notes = new ArrayList<>();
        heldBy.ifPresent(who -> notes.add("at the last run, its mark was held back by " + who
                + ". No row is lost, but runs read more until that ends."));
        if (saved.filter(Progress.Saved::targetLost).isPresent()) {
            notes.add(settings.target() + " was dropped or emptied. The next run loads it again.");
        }
        return new LoadStatus(
                mark.map(time -> "mark " + time).orElse("no mark yet"),
                0,
                progress.filter(known -> !known.caughtUp()).isPresent() ? "the rest of its first load" : "",
                LoadStatus.lackingColumns(
                        run.warehouse(),
                        settings.target(),
                        "To fill them: tidemark reload " + name() + " --from 1900-01-01"),
                notes,
                Map.of("mark", mark.orElse(""), "held_by", heldBy.orElse("")));
    }

    @Override
    public void check(LoadRun run, Findings findings) {
        var window = new WindowRun(run, settings, run::inspect);
        String time = settings.time();
        if (window.rows.names().contains(time)) {
            settings.selection()
                    .tableIn(window.source)
                    .ifPresent(table -> window.source
                            .missingIndex(table, time)
                            .ifPresent(index -> findings.advice("every run scans all of " + table
                                    + ", since no index begins with " + time + ". In the source: " + index)));
        }
        SafeMark.openTransactions(window);
    }

    @Override
    public void reset(LoadRun run) {
        Progress.forget(run.warehouse(), name());
    }

    @Override
    public List<Piece> adopt(LoadRun run, Adoption adoption) {
        if (adoption.mark().isEmpty() || adoption.throughRunId().isPresent()) {
            throw new Misuse("a window load is adopted with --mark: the time before which its target is whole.");
        }
        if (!Target.exists(run.warehouse(), settings.target())) {
            throw new Failure(settings.target() + " does not exist, so there is nothing to adopt. Run the load.");
        }
        Instant mark = adoption.mark().get();
        if (mark.isAfter(run.source().now())) {
            throw new Misuse("--mark is in the future, so the rows stamped until then would be passed over.");
        }
        return List.of(Piece.bookkeeping("adopt " + settings.target(), () -> {
            TargetRecord.adopt(run.warehouse(), settings.target());
            Progress.forget(run.warehouse(), name());
            var window = new WindowRun(run, settings, run::inspect);
            LocalDateTime from = window.axis.type() == TimeAxis.Type.DAY
                    ? window.axis.at(mark).toLocalDate().atStartOfDay()
                    : window.axis.at(mark);
            window.advance(progress -> progress.readTo(from, true, Progress.Pending.NONE));
        }));
    }
}
