package dev.tidemark.load.window;

import dev.tidemark.control.Counts;
import dev.tidemark.transfer.Difference;
import dev.tidemark.transfer.Writes;
import java.time.LocalDateTime;
import java.util.Optional;

/**
 * Brings in what changed below the mark, without deleting: the writing half of the audit and of repair.
 *
 * @param reload when nothing was written because rows could have been doubled, the command to type instead
 */
record Mending(Counts counts, long found, Optional<String> reload) {
    static Mending of(WindowRun window, Window range) {
        Difference difference =
                window.agreement(range).likelyEqual().overlookingAddedColumns().compare();
        long found = difference.missing() + difference.changed();
        if (window.isKeyless() && found > 0 && difference.extra() > 0) {
            // With no key, a row that changed looks like one missing and one extra. Rows that were purged do not count.
            LocalDateTime oldest = window.oldest().orElseThrow();
            if (window.run
                    .warehouse()
                    .test("select exists (select from " + difference.extraRows() + " where "
                            + window.inTarget(Window.between(oldest, null)) + ")")) {
                LocalDateTime from = range.from() == null || range.from().isBefore(oldest) ? oldest : range.from();
                return new Mending(
                        new Counts(difference.read(), 0, 0, 0),
                        found,
                        Optional.of(window.reloadCommand(from, range.before())));
            }
        }
        return new Mending(difference.write(Writes.UPSERT), found, Optional.empty());
    }
}
