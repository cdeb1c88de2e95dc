package dev.tidemark;

import org.jspecify.annotations.Nullable;

/**
 * Work that failed or was refused. The message is written for the operator and is shown without a stack trace: the
 * fault, the state of the data, and what to type next.
 */
public class Failure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public Failure(String message) {
        super(message);
    }

    public Failure(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    /** Whether the fault may pass by itself, so that trying again is worthwhile. */
    public boolean passes() {
        return false;
    }

    public int exitCode() {
        return 1;
    }
}
