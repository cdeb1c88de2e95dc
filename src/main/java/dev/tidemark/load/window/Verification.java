package dev.tidemark.load.window;

import dev.tidemark.Failure;
import dev.tidemark.Words;
import dev.tidemark.load.LoadRun;
import dev.tidemark.load.Piece;
import dev.tidemark.load.Verdict;
import dev.tidemark.load.Verdict.Outcome;
import dev.tidemark.transfer.Difference;
import java.time.LocalDateTime;
import java.util.List;

/** Compares the rows that no scheduled run will read again. Anything newer is only waiting for the next run. */
final class Verification {
    private Verification() {}

    static Verdict of(LoadRun run, WindowSettings settings) {
        var window = new WindowRun(run, settings, run::inspect);
        LocalDateTime edge =
                window.saved.map(Progress::mark).map(window::readFrom).orElse(null);
        if (edge == null) {
            String why = "it has no mark yet, so every row is waiting for the next run";
            return new Verdict(Outcome.equal(settings.target(), 0, why), List::of);
        }
        // A row that the target has under the mark's own stamp was settled when it was read, unless a whole day shares
        // it.
        boolean withEdge = window.axis.type() != TimeAxis.Type.DAY
                && window.write != Write.REPLACE
                && window.lookback().isEmpty();
        Window range = Window.between(window.start(), withEdge ? edge.plus(TimeAxis.TICK) : edge);
        run.holdSnapshot();
        Outcome outcome = window.target.exists()
                ? run.scratch(() -> compare(window, range, edge))
                : Outcome.missingTable(settings.target(), window.rowsIn(range).count());
        return new Verdict(outcome, () -> List.of(repair(new WindowRun(run, settings, run::prepare), range)));
    }

    private static Outcome compare(WindowRun window, Window range, LocalDateTime edge) {
        var agreement = window.agreement(range).likelyEqual().movedAmong(window.rows);
        Difference difference =
                (window.write == Write.APPEND ? agreement.overlookingAddedColumns() : agreement).compare();
        difference.overlookArrivals(window.inTarget(Window.between(edge, null)));
        Outcome outcome = Outcome.of(window.target.name(), difference, window.write != Write.REPLACE);
        long newer = agreement.covered(window.inTarget(Window.onwardFrom(range.before())));
        return newer == 0
                ? outcome
                : outcome.noting("not compared: " + Words.count(newer, "newer row") + " that the next run reads again");
    }

    private static Piece repair(WindowRun window, Window range) {
        return Piece.of("repair " + range.show(window.axis), () -> {
            if (window.write == Write.REPLACE) {
                return new Reload(window, range, window.run.allowsShrink()).apply();
            }
            window.target.buildIndexes();
            Mending mending = Mending.of(window, range);
            if (mending.reload().isPresent()) {
                throw new Failure(
                        "with no key, a changed row cannot be told from a new one, and loading it could double"
                                + " it. Nothing was changed. To make the window equal, deletes included: "
                                + mending.reload().get());
            }
            if (!window.isKeyless() && window.start() == null) {
                window.target.complete();
            }
            window.advance(progress -> progress);
            return mending.counts();
        });
    }
}
