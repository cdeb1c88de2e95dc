package dev.tidemark.load.window;

import dev.tidemark.Failure;
import dev.tidemark.Words;
import dev.tidemark.control.Counts;
import dev.tidemark.transfer.Agreement;
import dev.tidemark.transfer.Difference;
import dev.tidemark.transfer.ShrinkGuard;
import dev.tidemark.transfer.Writes;
import java.time.LocalDateTime;
import java.util.Optional;

/** Makes the target equal to the source inside a window, deletes included. It never moves the mark. */
record Reload(WindowRun window, Window range, boolean allowShrink) {
    String describe() {
        return "reload " + range.show(window.axis);
    }

    Counts apply() {
        window.run.holdSnapshot();
        Counts counts = agreement().guardedBy(this::guard).apply(Writes.ALL);
        if (!window.target.addedColumns().isEmpty() && coversAllBelowTheMark()) {
            window.target.complete();
        }
        // The first window that a load ever reads is where its scheduled runs go on from.
        window.advance(progress -> window.isNew ? progress.startingAt(range.from()) : progress);
        return counts;
    }

    /** What {@link #apply} would do, in words, with exact counts. */
    String dryRun() {
        window.run.holdSnapshot();
        if (!window.target.exists()) {
            return wording(Counts.appended(window.rowsIn(range).count()));
        }
        Difference difference = agreement().compare();
        return wording(difference.counts(Writes.ALL))
                + refusal(difference)
                        .map(reason -> "\nIt would stop: " + reason)
                        .orElse("");
    }

    private String wording(Counts counts) {
        return "%s would read %s, insert %s, update %s and delete %s."
                .formatted(
                        describe(),
                        Words.count(counts.read(), "row"),
                        Words.number(counts.inserted()),
                        Words.number(counts.updated()),
                        Words.number(counts.deleted()));
    }

    private Agreement agreement() {
        return window.agreement(range).movedAmong(window.rows);
    }

    private void guard(Difference found) {
        refusal(found).map(Failure::new).ifPresent(failure -> {
            throw failure;
        });
    }

    private Optional<String> refusal(Difference found) {
        if (allowShrink || found.extra() == 0) {
            return Optional.empty();
        }
        Optional<LocalDateTime> oldest = window.oldest();
        long purged = window.run
                .warehouse()
                .number("select count(*) from " + found.extraRows() + " where "
                        + window.inTarget(Window.between(null, oldest.orElse(null))));
        if (purged > 0) {
            return Optional.of("the reload would delete %s of %s in %s, and %s, as after a purge. %s"
                    .formatted(
                            Words.number(found.extra()),
                            Words.count(agreement().covered(window.inTarget(range)), "row"),
                            range.show(window.axis),
                            oldest.map(time ->
                                            Words.number(purged) + " of them are older than the source's oldest row ("
                                                    + window.axis.show(time) + ")")
                                    .orElse("the source has no stamped row at all"),
                            ShrinkGuard.CONSENT));
        }
        return new ShrinkGuard("the reload", range.show(window.axis), false)
                .refusal(found.missing(), found.extra(), () -> agreement().covered(window.inTarget(range)));
    }

    private boolean coversAllBelowTheMark() {
        return window.run
                .warehouse()
                .test("select not exists (select from %s where %s and not %s)"
                        .formatted(
                                window.target.sql(),
                                window.inTarget(
                                        Window.between(null, window.progress().mark())),
                                window.inTarget(range)));
    }
}
