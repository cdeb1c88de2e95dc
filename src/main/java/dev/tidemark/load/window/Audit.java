package dev.tidemark.load.window;

import dev.tidemark.Words;
import dev.tidemark.control.Counts;
import dev.tidemark.control.Event;
import dev.tidemark.load.Piece;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Looks below the mark for rows that were backdated, or changed without a new stamp, and brings them in. */
record Audit(WindowRun window, LocalDateTime below) implements Piece {
    static final int ROWS = 100_000;

    private static final Duration INTERVAL = Duration.ofHours(1);

    /** Call it before the run's own window moves the mark. */
    static Optional<Piece> ifDue(WindowRun window) {
        Progress progress = window.progress();
        Instant last = progress.auditedAt();
        boolean due =
                last == null || Duration.between(last, window.run.now()).abs().compareTo(INTERVAL) >= 0;
        if (!window.settings.audit() || !due || progress.mark() == null || !progress.caughtUp()) {
            return Optional.empty();
        }
        return Optional.ofNullable(window.readFrom(progress.mark())).map(below -> new Audit(window, below));
    }

    @Override
    public String describe() {
        return "audit below " + window.axis.show(below);
    }

    @Override
    public Counts apply() {
        LocalDateTime start = window.start();
        LocalDateTime newestFrom = stamp(Window.between(start, below), ROWS - 1, true);
        List<Mending> mended = new ArrayList<>();
        mended.add(Mending.of(window, Window.between(newestFrom == null ? start : newestFrom, below)));

        LocalDateTime rolled = newestFrom == null ? null : roll(newestFrom, mended);
        window.advance(progress -> progress.audited(window.run.now(), rolled));
        report(mended);
        // What it only compared is left out, so that a run's count of rows read means the same from night to night.
        Counts written = mended.stream().map(Mending::counts).reduce(Counts.NONE, Counts::plus);
        return new Counts(0, written.inserted(), written.updated(), 0);
    }

    /** Checks the next stretch of the older rows, and gives where the one after begins: null when a pass is complete. */
    private @Nullable LocalDateTime roll(LocalDateTime end, List<Mending> mended) {
        LocalDateTime cursor = window.progress().auditFrom();
        LocalDateTime from = cursor == null || !cursor.isBefore(end) ? window.start() : cursor;
        LocalDateTime next = stamp(Window.between(from, end), ROWS, false);
        if (next != null && next.equals(from)) {
            // More rows than a stretch share one stamp.
            next = stamp(Window.between(next.plus(TimeAxis.TICK), end), 0, false);
        }
        mended.add(Mending.of(window, Window.between(from, next == null ? end : next)));
        return next;
    }

    private @Nullable LocalDateTime stamp(Window range, long rows, boolean fromNewest) {
        return window.stamps(range)
                .after(window.rows.query(), rows, fromNewest, window.axis::read)
                .orElse(null);
    }

    private void report(List<Mending> mended) {
        long found = mended.stream().mapToLong(Mending::found).sum();
        if (found == 0) {
            return;
        }
        long written = mended.stream().mapToLong(one -> one.counts().written()).sum();
        String reloads = mended.stream().flatMap(one -> one.reload().stream()).collect(Collectors.joining("; "));
        window.run.event(
                Event.WINDOW_LATE_ROWS,
                "the audit found " + Words.count(found, "row") + " backdated or changed without a new stamp"
                        + (reloads.isEmpty()
                                ? ", and brought them in."
                                : ". With no key, loading them could double rows. To mend: " + reloads),
                Map.of("found", found, "written", written));
    }
}
