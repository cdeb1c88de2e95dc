package dev.tidemark.load.window;

import java.time.LocalDateTime;
import org.jspecify.annotations.Nullable;

/**
 * The rows with {@code from <= time < before}, on a {@link TimeAxis}. A null edge is open.
 *
 * @param unstamped whether the rows whose time is NULL belong to it too
 */
record Window(@Nullable LocalDateTime from, @Nullable LocalDateTime before, boolean unstamped) {
    static Window between(@Nullable LocalDateTime from, @Nullable LocalDateTime before) {
        return new Window(from, before, false);
    }

    /** What a scheduled run reads. */
    static Window onwardFrom(@Nullable LocalDateTime from) {
        return new Window(from, null, true);
    }

    String show(TimeAxis axis) {
        if (from == null && before == null) {
            return "everything";
        }
        return "[" + (from == null ? "the start" : axis.show(from)) + ", "
                + (before == null ? "no end" : axis.show(before)) + ")";
    }
}
