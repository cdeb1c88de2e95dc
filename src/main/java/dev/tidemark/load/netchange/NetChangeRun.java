package dev.tidemark.load.netchange;

import dev.tidemark.Failure;
import dev.tidemark.control.Counts;
import dev.tidemark.control.Fingerprint;
import dev.tidemark.database.Column;
import dev.tidemark.database.PostgresSource;
import dev.tidemark.database.Session;
import dev.tidemark.database.TableName;
import dev.tidemark.load.LoadRun;
import dev.tidemark.transfer.Agreement;
import dev.tidemark.transfer.Target;
import dev.tidemark.transfer.TargetDesign;
import dev.tidemark.transfer.Writes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;

/** One attempt at a net-change load: its parent, exports and capture as the source has them now. */
final class NetChangeRun {
    final NetChangeLoad load;
    final LoadRun run;
    final Parent parent;

    /** Those of the parent table first. */
    final List<ExportRun> exports;

    final Capture capture;
    final Queue queue;
    final Progress progress;
    final Backfill backfill;

    /** Never the warehouse's own session: it holds a snapshot across a batch, and commits after it. */
    final Session source;

    private final Map<TableName, Dependencies> dependencies = new HashMap<>();
    private final Map<TableName, Target> targets = new HashMap<>();

    NetChangeRun(NetChangeLoad load, LoadRun run) {
        this.load = load;
        this.run = run;
        this.source = run.connect(run.sourceDatabase(), true);
        this.parent = Parent.of(new PostgresSource(source), load, load.filter(run));
        this.exports = load.exports.stream()
                .sorted(Comparator.comparing(export -> !export.isParent()))
                .map(export -> ExportRun.of(export, parent, run.properties()))
                .toList();
        Set<Watch> declared = new LinkedHashSet<>(List.of(new Watch(parent.table(), parent.keyNames())));
        exports.forEach(export -> Dependencies.declaredBy(export).ifPresent(declared::add));
        Set<Watch> watches = new LinkedHashSet<>(declared);
        for (ExportRun export : exports) {
            dependencies.put(export.name(), Dependencies.of(export, declared, load.uncaptured));
            watches.addAll(dependencies(export).watches());
        }
        this.capture = new Capture(CaptureNames.of(run), parent.key(), List.copyOf(watches));
        this.queue = new Queue(source, capture.names());
        this.progress = new Progress(run);
        this.backfill = new Backfill(run);
    }

    Dependencies dependencies(ExportRun export) {
        return Objects.requireNonNull(dependencies.get(export.name()));
    }

    /** The capture as it stands. Stops unless it is capturing every change from now on. */
    CaptureState requireCapture() {
        String install = "tidemark capture install " + load.name();
        if (!queue.exists()) {
            throw new Failure(
                    "its capture is not installed in " + run.sourceDatabase().name()
                            + ". Nothing was changed. Type: " + install
                            + (progress.find().isPresent() ? ", then: " + refreshCommand() : ""));
        }
        CaptureState found = CaptureState.of(source, capture);
        if (!found.uncaptured().isEmpty()) {
            throw new Failure("the capture trigger on " + String.join(", ", found.uncaptured())
                    + " is missing, disabled or altered, so changes may have been missed. Nothing was changed. Type: "
                    + install + ", then: " + refreshCommand());
        }
        return found;
    }

    String refreshCommand() {
        return "tidemark refresh " + load.name();
    }

    void prepareTargets() {
        open(run::prepare);
    }

    void inspectTargets() {
        open(run::inspect);
    }

    private void open(Function<TargetDesign, Target> opener) {
        exports.forEach(export -> targets.put(export.name(), opener.apply(export.design())));
    }

    Target target(ExportRun export) {
        return Objects.requireNonNull(targets.get(export.name()));
    }

    /** Stands for the filter and the columns: what must hold still while a backfill runs, for it to leave all whole. */
    String coverage() {
        return Fingerprint.of(
                load.fingerprint(run),
                exports.stream().map(export -> export.selected().names()).toList());
    }

    String keyedBy() {
        return parent.table() + " " + parent.keyNames() + " " + Column.definitions(capture.queueKey());
    }

    /** Call it in each batch, after its rows are written. */
    void noteExports() {
        exports.forEach(export ->
                progress.noteExport(export.name(), dependencies(export).views()));
    }

    /** Records that every export has all its rows and columns. */
    void markWhole() {
        progress.noteFilter(load.fingerprint(run), true);
        targets.values().forEach(Target::complete);
    }

    /**
     * Applies an agreement to each export. Where foreign keys tie the targets together, rows are added from the parent
     * down, and deleted from the children up.
     */
    Counts agree(BiFunction<ExportRun, Target, Agreement> agreement) {
        List<String> referenced = run.warehouse()
                .list(
                        "select name from unnest(?::text[]) name"
                                + " where exists (select from pg_constraint where confrelid = name::regclass)",
                        row -> row.text(1),
                        exports.stream().map(export -> export.name().sql()).toList());
        Counts total = Counts.NONE;
        List<ExportRun> deleteLater = new ArrayList<>();
        for (ExportRun export : exports) {
            boolean later = referenced.contains(export.name().sql());
            total = total.plus(agreement.apply(export, target(export)).apply(later ? Writes.UPSERT : Writes.ALL));
            if (later) {
                deleteLater.add(0, export);
            }
        }
        for (ExportRun export : deleteLater) {
            Counts again = agreement.apply(export, target(export)).apply(Writes.ALL);
            total = total.plus(new Counts(0, 0, 0, again.deleted()));
        }
        return total;
    }
}
