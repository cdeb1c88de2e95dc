package dev.tidemark.job;

import java.util.Objects;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** One of the threads of a {@code parallel} step. Lanes share a queue, so a slow step holds up only its own. */
public final class Lane {
    private final Queue<StepRun> waiting;
    private @Nullable StepRun current;

    Lane(Queue<StepRun> waiting) {
        this.waiting = waiting;
    }

    public boolean takesAnother() {
        current = waiting.poll();
        return current != null;
    }

    public StepRun step() {
        return Objects.requireNonNull(current);
    }
}
