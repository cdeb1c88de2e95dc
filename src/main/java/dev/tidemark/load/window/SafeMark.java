package dev.tidemark.load.window;

import dev.tidemark.Failure;
import dev.tidemark.database.Source.OpenTransaction;
import dev.tidemark.load.window.Progress.Pending;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * How far the mark may move after a read that has not begun yet.
 *
 * <p>A transaction stamps its rows no earlier than it began, but may commit much later. So this notes the newest stamp
 * that is a minute old, then the transactions that are open. Once those have ended, every row at or below that stamp
 * is visible to any later read. If they outlast a short wait, the note is kept and a later run tests it again.
 *
 * @param mark null when nothing new is safe yet
 */
record SafeMark(@Nullable LocalDateTime mark, Pending pending) {
    /** Allows for applications whose clocks, which they stamp by, run behind the database's. */
    private static final Duration SKEW = Duration.ofMinutes(1);

    private static final Duration POLL = Duration.ofMillis(20);
    private static final int MOST_POLLS = 10;

    /** Call it before the source begins a transaction: inside one, its view of other sessions stands still. */
    static SafeMark find(WindowRun window) {
        LocalDateTime settled = window.axis.settledBy(window.source.now().minus(SKEW));
        LocalDateTime mark = window.progress().mark();
        LocalDateTime from = mark == null ? window.start() : mark;
        LocalDateTime newest = window.stamps(Window.between(from, settled.plus(TimeAxis.TICK)))
                .after(window.rows.query(), 0, true, window.axis::read)
                .filter(stamp -> !stamp.equals(mark))
                .orElse(null);
        List<OpenTransaction> open = openTransactions(window);
        if (newest == null) {
            return new SafeMark(null, Pending.NONE);
        }
        List<String> noted = open.stream().map(OpenTransaction::id).toList();
        for (int poll = 0; poll < MOST_POLLS && !among(open, noted).isEmpty(); poll++) {
            LockSupport.parkNanos(POLL.toNanos());
            open = openTransactions(window);
        }
        if (among(open, noted).isEmpty()) {
            return new SafeMark(newest, Pending.NONE);
        }
        Pending earlier = window.progress().pending();
        if (earlier.mark() != null && !among(open, earlier.waitsFor()).isEmpty()) {
            return new SafeMark(null, waiting(earlier.mark(), among(open, earlier.waitsFor())));
        }
        return new SafeMark(earlier.mark(), waiting(newest, among(open, noted)));
    }

    /** None where they cannot be seen, in which case the load's lookback must cover them. */
    static List<OpenTransaction> openTransactions(WindowRun window) {
        Optional<List<OpenTransaction>> open = window.source.openTransactions(window.rows.query());
        if (open.isEmpty() && window.lookback().isEmpty()) {
            throw new Failure("the transactions that write this source cannot be seen from it (it is a standby, a"
                    + " subscriber, a foreign table or not PostgreSQL), so a late commit could lose rows. Nothing was"
                    + " changed. Give the load a 'lookback' longer than the longest of them, such as lookback: 1h.");
        }
        return open.orElse(List.of());
    }

    private static List<OpenTransaction> among(List<OpenTransaction> open, List<String> ids) {
        return open.stream()
                .filter(transaction -> transaction.id().isEmpty() || ids.contains(transaction.id()))
                .toList();
    }

    private static Pending waiting(LocalDateTime mark, List<OpenTransaction> holders) {
        return new Pending(
                mark,
                holders.stream().map(OpenTransaction::id).distinct().toList(),
                String.join(
                        ", ",
                        holders.stream()
                                .map(OpenTransaction::who)
                                .distinct()
                                .limit(3)
                                .toList()));
    }
}
