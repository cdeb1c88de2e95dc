package dev.tidemark.load.window;

import dev.tidemark.control.Counts;
import dev.tidemark.load.Piece;
import dev.tidemark.load.Tunable;
import dev.tidemark.transfer.Agreement;
import dev.tidemark.transfer.Target;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The usual window: everything from the mark on. The first is cut into batches, each of which moves the mark. */
final class ScheduledRead {
    private static final int DEFAULT_BATCH = 1_000_000;

    /** A source with no index on its time is scanned once a batch. */
    private static final int MOST_DEFAULT_BATCHES = 20;

    private final WindowRun window;
    private final Target target;
    private final SafeMark safe;
    private final @Nullable LocalDateTime from;
    private final boolean fromTheStart;
    private final boolean wasEmpty;
    private final boolean oneSnapshot;

    ScheduledRead(WindowRun window) {
        this.window = window;
        this.target = window.target;
        this.from = window.readFrom(window.progress().mark());
        this.fromTheStart = window.progress().mark() == null;
        this.safe = SafeMark.find(window);
        this.oneSnapshot = window.run.holdSnapshot();
        this.wasEmpty = !window.progress().caughtUp() && target.isEmpty();
    }

    List<Piece> pieces() {
        List<Piece> pieces = new ArrayList<>();
        LocalDateTime edge = from;
        for (LocalDateTime cut : cuts()) {
            pieces.add(new Stretch(Window.between(edge, cut), false, true));
            edge = cut;
        }
        pieces.add(new Stretch(Window.onwardFrom(edge), true, !pieces.isEmpty()));
        return pieces;
    }

    private List<LocalDateTime> cuts() {
        // Guarding a replace, or finding a key that comes twice with no index to refuse it, takes all the rows at once.
        boolean atOnce = (window.write == Write.REPLACE && !wasEmpty) || !(isKeySafe() || target.guardsKey());
        if (window.progress().caughtUp() || atOnce) {
            return List.of();
        }
        Window all = Window.onwardFrom(from);
        long rows = window.source.estimate(window.rowsIn(all).query());
        Optional<Integer> given = window.run.setting(Tunable.BATCH_SIZE).or(window.settings::batchSize);
        long size = given.map(Long::valueOf).orElse(Math.max(DEFAULT_BATCH, rows / MOST_DEFAULT_BATCHES));
        if (given.isEmpty() && rows <= size) {
            return List.of();
        }
        return window.stamps(all)
                .cuts(
                        window.rows.query(),
                        rows,
                        size,
                        share -> window.settings.selection().sample(window.source, window.run.properties(), share),
                        window.axis::read);
    }

    private boolean isKeySafe() {
        return window.isKeyless() || window.rows.isUniqueBy(target.key());
    }

    /** One batch of the read. */
    private final class Stretch implements Piece {
        private final Window range;
        private final boolean last;
        private final boolean several;
        private final String why =
                window.restart().map(reason -> ", since " + reason).orElse("");

        Stretch(Window range, boolean last, boolean several) {
            this.range = range;
            this.last = last;
            this.several = several;
        }

        @Override
        public String describe() {
            return "read " + range.show(window.axis) + (window.run.isPreview() ? why : "");
        }

        @Override
        public Counts apply() {
            Counts counts = copies() ? Counts.appended(target.append(window.rowsIn(range))) : agree(range);
            if (!indexesLast()) {
                target.buildIndexes();
            }
            if (last && fromTheStart && window.start() == null && window.write != Write.APPEND) {
                target.complete();
            }
            window.advance(progress -> progress.readTo(reached(range), last, safe.pending()));
            return counts;
        }

        @Override
        public void afterCommit() {
            if (last && indexesLast()) {
                target.buildIndexesAfterCommit(
                        () -> window.run.connect(window.run.context().warehouse(), false));
            }
        }

        /** Where a key could come twice, its index must be there to stop the batch. */
        private boolean indexesLast() {
            return several && copies() && isKeySafe();
        }
    }

    /** Ranges of one snapshot share no row, so a target that was empty takes them as they are. */
    private boolean copies() {
        return wasEmpty && oneSnapshot && (isKeySafe() || target.guardsKey());
    }

    private Counts agree(Window range) {
        Agreement agreement = window.agreement(range);
        if (window.write == Write.REPLACE) {
            var guard = window.run.shrinkGuard("the run", target.name().toString());
            agreement
                    .movedAmong(window.rows)
                    .guardedBy(found -> guard.check(found.missing(), found.extra(), () -> agreement.covered("true")));
        } else if (window.write == Write.APPEND) {
            agreement.overlookingAddedColumns();
        }
        return agreement.apply(window.write.writes());
    }

    private @Nullable LocalDateTime reached(Window range) {
        LocalDateTime end = range.before();
        LocalDateTime mark = safe.mark();
        return mark != null && end != null && end.isBefore(mark) ? end : mark;
    }
}
